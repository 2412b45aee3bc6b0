"""A variant laid out for play: whole batches of games, or one game a step at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from sim.engine.engine import Mode, engine_for, is_users_agent, needs_knowledge
from sim.engine.events import EventLog
from sim.engine.layout import agent_record, blank_record, encoded, fill
from sim.engine.learned import LEARNED
from sim.engine.planned import PLANNED
from sim.engine.stack import call_with_room
from sim.engine.steering import STEERED
from sim.engine.variant import Player, Variant
from sim.engine.watchdog import Watch, patience
from sim.kernel.interpreted import Array, Record
from sim.kernel.loop import Pace, Stepping
from sim.kernel.moves import action_room
from sim.kernel.streams import derive, start_stream
from sim.kernel.vectors import BY_ADDRESS
from sim.model.game import Rules, State

# Nobody finds these by a name.
LABS_OWN_AGENTS = (LEARNED, STEERED, PLANNED)


def unheard(*event: object) -> None:
    """A listener for games that the user did not ask for, in which a script neither prints nor stops."""


class Simulator:
    """Holds the working memory of one game at a time, so each thread needs its own."""

    def __init__(
        self,
        variant: Variant,
        seed: int = 0,
        mode: Mode = Mode.DEFAULT,
        listener: Any = None,
        prints: bool = False,
    ) -> None:
        """In plain Python, a script tells the `listener` what happens, and prints only with `prints`."""
        self.variant, self.seed, self.mode = variant, seed, mode
        self._engine = engine_for(variant.fitted_game, mode)
        self._watch = self._make_watch()
        self._rules = variant.rules_record()
        self._workspace = np.zeros(1, self._engine.layout.workspace)
        self._leaders = np.zeros(int(self._rules["max_length"][0]) + 1, np.int64)
        self._workspace["deal_key"] = derive(derive(seed, 0), 0)
        self._workspace["play_key"] = derive(derive(seed, 1), variant.replica)
        # Kernels hold only the addresses of agents' records, so they are kept alive here.
        self._agent_records: list[np.ndarray] = []
        players = self._seat_all()
        self._seating = Record(self._workspace["seating"][0, ...], players=players)
        self._point(self._seating, "leaders", self._leaders)
        self._arguments: tuple[Any, ...] = (self._workspace, self._rules)
        if not self._engine.is_compiled:
            self._arguments = ([Record(self._workspace[0, ...], seating=self._seating)], [self.rules])
            variant.game.adapter.listen(self._arguments[0][0].state, listener, prints or listener is None)

    def play(self, first: int, count: int) -> np.ndarray:
        """The rows of `count` games from number `first` on."""
        rows = np.empty(count, self._engine.layout.row)
        self.play_into(rows, first)
        return rows

    def play_into(self, rows: np.ndarray, first: int) -> int:
        play_games = self._engine.loop()
        rows = rows if self._engine.is_compiled else rows.view(Array)
        with self._tracking_only_if_needed():
            return call_with_room(self._watch, lambda: play_games(*self._arguments, rows, first))

    def play_noting(self, rows: np.ndarray, first: int, log: EventLog) -> int:
        """Play as many of the games as the log can hold, and return how many that is."""
        table = self.variant.game.adapter.notes_table
        notes = getattr(self.rules, table) if table else self.rules
        log.clear()
        self._point(notes, "_log", log.words)
        self._workspace["notes_events"] = True
        try:
            return self.play_into(rows, first)
        finally:
            self._workspace["notes_events"] = notes._is_noting = False

    def play_listed(self, games: np.ndarray) -> np.ndarray:
        """The rows of these games. Agents are told each one's place in the list, and not its number."""
        workspace = Record(self._workspace[0, ...]) if self._engine.is_compiled else self._arguments[0][0]
        self._point(workspace, "schedule", schedule := np.ascontiguousarray(games, np.int64))
        workspace.has_schedule = True
        try:
            return self.play(0, len(schedule))
        finally:
            workspace.has_schedule = False

    def follow(self, game: int) -> Iterator[int | None]:
        """Play a game, and yield None after its set-up and each action after it is played."""
        rows, pace = np.empty(1, self._engine.layout.row), Pace.SET_UP
        while pace == Pace.SET_UP or not self.state.ending:
            self._workspace["pace"] = pace
            try:
                self.play_into(rows, game)
            finally:
                self._workspace["pace"] = Pace.WHOLE_GAMES
            yield None if pace == Pace.SET_UP else int(self._workspace["last_action"][0])
            pace = Pace.ONE_MOVE

    def play_out(
        self,
        actions: Sequence[int],
        luck: np.random.Generator,
        agents_luck: np.random.Generator | None = None,
    ) -> np.ndarray:
        """A row for each action: how the game ends after it, in one guess of the seat to move.

        All get the same luck, which is not the game's own. The game is left as it stood.
        """
        workspace, memory = self._workspace, self._workspace.view(np.uint8)
        rows, truth = np.empty(len(actions), self._engine.layout.row), memory.copy()
        try:
            for streams, own in (
                (workspace["spare"], luck),
                (workspace["chance"], luck),
                (workspace["seating"]["streams"], agents_luck or luck),
            ):
                streams[...] = np.frombuffer(own.bytes(streams.nbytes), streams.dtype).reshape(streams.shape)
            self._step(Stepping.RESAMPLE, self.state.seat)
            workspace["pace"] = Pace.THE_REST
            guess = memory.copy()
            for place, action in enumerate(actions):
                memory[:] = guess
                self.advance(action)
                self.play_into(rows[place : place + 1], 0)
        finally:
            memory[:] = truth
        return rows

    @property
    def row(self) -> np.ndarray:
        """That of a game which has been stepped to its end, as an array of one."""
        row = np.zeros(1, self._engine.layout.row)
        for field in row.dtype.names or ():
            row[field] = self._workspace["state"][field]
        return row

    @property
    def agents_luck(self) -> list[tuple[int, int]]:
        """Where each seat's stream stands."""
        return self._workspace["seating"]["streams"][0].tolist()

    @agents_luck.setter
    def agents_luck(self, streams: Sequence[tuple[int, int]]) -> None:
        self._workspace["seating"]["streams"][0] = list(streams)

    def _point(self, record: Record, field: str, array: np.ndarray) -> None:
        """Compiled code finds the array by its address, and plain Python by its name."""
        if self._engine.is_compiled:
            setattr(record, field, array.ctypes.data)
        else:
            vars(record)[field] = array

    @contextmanager
    def _tracking_only_if_needed(self) -> Iterator[None]:
        """A game may track what each seat knows. In whole games, only agents can ask for that."""
        adapter = self._engine.game.adapter
        adapter.track_knowledge(self._rules, self.tracks_knowledge)
        try:
            yield
        finally:
            adapter.track_knowledge(self._rules, True)

    @cached_property
    def tracks_knowledge(self) -> bool:
        """Whether whole games follow what the seats know. It may be set, to have them do so anyway."""
        return any(needs_knowledge(self._engine.game, agent) for agent in set(self.variant.agents))

    @property
    def game_number(self) -> int:
        """The game that was begun last."""
        return int(self._workspace["game"][0])

    @cached_property
    def state(self) -> State:
        """The live state; `interpreted.snapshot` copies it."""
        return Record(self._workspace["state"][0, ...])

    @cached_property
    def rules(self) -> Rules:
        return Record(self._rules[0, ...], values=self.variant.values)

    def begin(self, game: int) -> None:
        self._step(Stepping.BEGIN, game)

    def copy_from(self, other: "Simulator") -> None:
        """Take over another's game as it stands, with the luck that is still to come."""
        self.restore(other._workspace)

    def saved(self) -> np.ndarray:
        """The game as it stands, for `restore`."""
        return self._workspace.view(np.uint8).copy().view(self._workspace.dtype)

    def restore(self, saved: np.ndarray) -> None:
        for field in ("state", "chance", "game"):
            self._workspace[field] = saved[field]
        for field in ("noted_length", "last_leader", "lead_entries", "noted_scores", "has_scored"):
            self._workspace["seating"][field] = saved["seating"][field]

    @cached_property
    def luck(self) -> Record:
        """The stream that the game's own chance comes from."""
        return Record(self._workspace["chance"][0, ...])

    def change_luck(self, key: int) -> None:
        start_stream(self.luck, derive(~key, 1))

    def legal_actions(self) -> list[int]:
        return self._actions[: self._step(Stepping.LIST_ACTIONS)].tolist()

    def decide(self, key: int | None = None) -> int:
        """The choice of the agent to move, from its own stream or from one started at `key`."""
        if key is not None:
            start_stream(self._seating.streams[self.state.seat], derive(key, 0))
        return self._step(Stepping.DECIDE)

    def random_action(self, key: int) -> int:
        start_stream(Record(self._workspace["spare"][0, ...]), derive(key, 0))
        return self._step(Stepping.DRAW_ACTION)

    def advance(self, action: int) -> None:
        self._step(Stepping.ADVANCE, action)

    def resample(self, seat: int, key: int) -> None:
        start_stream(Record(self._workspace["spare"][0, ...]), derive(key, 0))
        self._step(Stepping.RESAMPLE, seat)

    @cached_property
    def _actions(self) -> np.ndarray:
        actions = np.zeros(action_room(self._engine.game), np.int64)
        return actions if self._engine.is_compiled else actions.view(Array)

    def _step(self, step: Stepping, argument: int = 0) -> int:
        take_step = self._engine.stepper()
        arguments = (*self._arguments, self._actions, int(step), int(argument))
        return int(call_with_room(self._watch, lambda: take_step(*arguments)))

    def _make_watch(self) -> Watch:
        engine = self._engine
        has_users_agent = any(is_users_agent(agent) for agent in self.variant.agents)
        seconds = patience(is_long=has_users_agent or not engine.is_compiled)
        return Watch(
            engine.lines, seconds if engine.is_users or has_users_agent else None, engine.is_compiled
        )

    def _seat_all(self) -> list[Record]:
        """The slots hold a set of players for the seats, and then one set for each team's agent.

        Returns them as plain Python reads them, or nothing for compiled play.
        """
        variant, slots = self.variant, self._workspace["seating"]["players"][0]
        line_ups = [variant.line_up, *([player] * variant.players for player in variant.team_line_up)]
        seated = {
            slot: self._seat(player, slots[slot, ...])
            for player_set, line_up in enumerate(line_ups)
            for slot, player in enumerate(line_up, player_set * variant.game.players.high)
        }
        self._workspace["seating"]["is_all_random"] = (slots["noise"][list(seated)] >= 1).all()
        if not variant.team_line_up:
            self._workspace["seats_in_place"] = sum(int(slots["is_asked_in_place"][s]) << s for s in seated)
        self._workspace["follows_teams"] = bool(variant.team_line_up)
        if self._engine.is_compiled:
            return []
        return [Record(slots[slot, ...], **seated.get(slot, {})) for slot in range(len(slots))]

    def _seat(self, player: Player, slot: np.ndarray) -> dict[str, Any]:
        """Fill a PLAYER record. Returns the objects that plain Python needs in place of its addresses."""
        agent, game, is_compiled = player.agent, self._engine.game, self._engine.is_compiled
        # In plain Python a script returns at every decision, so that a debugger and a listener can follow it.
        slot["is_asked_in_place"] = is_compiled and all(map(game.adapter.can_ask, player.agents))
        if agent.choose is None:
            slot["noise"] = 1.0
            return {}
        me = blank_record(agent_record(game, agent))[0, ...]
        self._agent_records.append(me)
        # A user's agent may have tables of the same type, or a field of the same name.
        is_the_labs = agent in LABS_OWN_AGENTS
        is_told_its_game = is_the_labs and (agent is not LEARNED or "tape" in player.tables)
        shared = {
            name: table
            for name, table in player.tables.items()
            if is_the_labs and agent.tables.get(name) is BY_ADDRESS
        }
        addresses = {name: table.ctypes.data for name, table in shared.items()}
        fill(me, {**encoded(agent.options, player.options), **player.tables, **addresses})
        consulted = {name: self._seat(other, me[name]) for name, other in player.consulted.items()}
        choose = self._engine.chooser(agent)
        slot["noise"] = player.options["noise"]
        slot["needs_knowledge"] = any(needs_knowledge(game, own) for own in player.agents)
        slot["memory_bytes"] = me["actions"].ctypes.data - me.ctypes.data
        slot["game_number_at"] = me["game_number"].ctypes.data if is_told_its_game else 0
        if not is_compiled:
            others = {name: Record(me[name], **own) for name, own in consulted.items()}
            return {"choose": choose, "me": Record(me, **others, **shared)}
        from sim.engine.native import address_of

        slot["choose"], slot["me"] = address_of(choose), me.ctypes.data
        return {}

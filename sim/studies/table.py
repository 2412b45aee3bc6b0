"""A game in progress, at which any of the seats are people and the others agents."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sim.authoring.explain import describe_error, explaining
from sim.authoring.scripts.leaks.search import refuse_leaks
from sim.engine.engine import Mode, compiles
from sim.engine.simulator import Simulator
from sim.engine.variant import NOBODY, Variant
from sim.errors import ExplainedError, InputError
from sim.model.game import State
from sim.model.happenings import Happening
from sim.model.views import ONLOOKER, Outcome, View, Viewer
from sim.model.witness import DescriptionError


class Move(NamedTuple):
    seat: int
    action: int


class GameTable:
    """Game `number` of the seed, set up and ready. It has the luck that it would have in a run.

    It can be seen by its `viewers`, who unless given are the people and the onlooker.

    One simulator holds the game. If the game tells what happens, that one is plain Python, and compiled
    agents are asked on a copy of it, where they keep their own luck and memory.
    """

    def __init__(
        self,
        variant: Variant,
        seed: int,
        people: Collection[int] = (),
        *,
        viewers: Collection[Viewer] | None = None,
        number: int = 0,
        mode: Mode = Mode.DEFAULT,
    ) -> None:
        if people:
            refuse_leaks([variant], mode)
        self.variant, self.people, self._number = variant, frozenset(people), number
        witness, without_agents = variant.game.witness, variant.played_by(NOBODY)
        listener = self._hear if witness.listens else None
        if witness.listens and compiles(mode):
            self._game = Simulator(without_agents, seed, Mode.PYTHON, listener)
            self._agents = Simulator(variant, seed, mode)
        else:
            self._game = self._agents = Simulator(variant, seed, mode, listener, prints=True)
        # Agents alone play in the loop that their run has compiled, so that a replay compiles nothing.
        self._uses_loop = not people and compiles(mode)
        self._witnesses = {
            viewer: witness(self._game, viewer, lambda: Simulator(without_agents, seed, mode))
            for viewer in ((*people, ONLOOKER) if viewers is None else viewers)
        }
        # With the seed, these are the whole game.
        self.moves: list[Move] = []
        self._happenings: dict[Viewer, list[Happening]] = {viewer: [] for viewer in self._witnesses}
        # After the set-up and each move: the agents' luck, and how many happenings each viewer had.
        self._marks: list[tuple[list[tuple[int, int]], dict[Viewer, int]]] = []
        self._is_heard = True
        with self._explaining():
            self._begin()
            self._note()

    @property
    def state(self) -> State:
        """The whole truth, which is not for a seat's eyes."""
        return self._game.state

    @property
    def is_over(self) -> bool:
        return self.state.ending != 0

    @property
    def person_to_move(self) -> int | None:
        return None if self.is_over or self.state.seat not in self.people else self.state.seat

    def view(self, viewer: Viewer) -> View:
        witness = self._witnesses[viewer]
        with self._explaining():
            if self.is_over:
                return replace(witness.view(None), outcome=self._outcome())
            sees_decision = viewer in (ONLOOKER, self.state.seat)
            return witness.view(witness.decision(self.state.seat in self.people) if sees_decision else None)

    def happenings(self, viewer: Viewer, since: int = 0) -> list[Happening]:
        """All that the viewer has seen happen, after the first so many."""
        return self._happenings[viewer][since:]

    @property
    def agents_luck(self) -> list[tuple[int, int]]:
        """An agent whose moves are repeated for it needs this, to go on as it would have."""
        return self._agents.agents_luck

    @agents_luck.setter
    def agents_luck(self, streams: Sequence[tuple[int, int]]) -> None:
        self._agents.agents_luck = streams

    @property
    def row(self) -> np.ndarray:
        return self._game.row

    def saved(self) -> np.ndarray:
        """For another simulator of the variant to restore."""
        return self._game.saved()

    def take(self, seat: int, action: int) -> None:
        """Play a person's choice."""
        if seat != self.person_to_move:
            raise InputError(f"Seat {seat + 1} has no choice to make now.")
        self.repeat(action)

    def repeat(self, action: int) -> None:
        """Play an action that is known already, for whoever is to move."""
        with self._explaining():
            legal = [] if self.is_over else self._game.legal_actions()
        if action not in legal:
            raise InputError(f"Action {action!r:.40} is not one of seat {self.state.seat + 1}’s options now.")
        self._play(lambda: self._advance_with(action))

    def let_agent_move(self) -> None:
        """Play one decision, which must be an agent's."""
        assert not self.is_over and self.person_to_move is None
        self._play(self._advance_by_agent)

    def let_agents_play(self) -> None:
        """Up to a person's decision, or the end."""
        while not self.is_over and self.person_to_move is None:
            self.let_agent_move()

    def undo(self, seat: int) -> bool:
        """Take back a person's last choice and all that followed it. False if they have made none."""
        own = [place for place, move in enumerate(self.moves) if move.seat == seat]
        if own:
            self.rewind(own[-1])
        return bool(own)

    def rewind(self, count: int) -> None:
        """Go back to where so many moves had been made. That also mends what a failed move has spoilt."""
        del self.moves[count:], self._marks[count + 1 :]
        luck, told = self._marks[count]
        for viewer, witness in self._witnesses.items():
            # This drops what it has heard of a failed move.
            witness.happenings()
            del self._happenings[viewer][told[viewer] :]
        self._is_heard = False
        try:
            with self._explaining():
                self._begin()
                for move in self.moves:
                    self._advance_with(move.action)
        finally:
            self._is_heard = True
        self.agents_luck = luck

    def _begin(self) -> None:
        if self._uses_loop:
            self._loop = self._agents.follow(self._number)
            next(self._loop)
        else:
            self._agents.begin(self._number)
        if self._game is not self._agents:
            self._game.begin(self._number)

    def _play(self, advance: Callable[[], int]) -> None:
        before, seat = self._game.saved(), self.state.seat
        with self._explaining():
            self._note(before, action := advance())
        self.moves.append(Move(seat, action))

    def _advance_with(self, action: int) -> int:
        """An agent with a memory is asked all the same, so that it remembers what it would have."""
        if self.state.seat not in self.people and self.variant.line_up[self.state.seat].agent.memory:
            self._ask_agent()
        self._game.advance(action)
        return action

    def _advance_by_agent(self) -> int:
        action = self._ask_agent()
        # The loop plays an action as well as choosing it.
        if self._agents is not self._game or not self._uses_loop:
            self._game.advance(action)
        return action

    def _ask_agent(self) -> int:
        if self._agents is not self._game:
            self._agents.restore(self._game.saved())
        action = next(self._loop) if self._uses_loop else self._agents.decide()
        assert action is not None
        return action

    def _hear(self, event: int, *details: Any) -> None:
        for witness in self._witnesses.values() if self._is_heard else ():
            witness.hear(event, *details)

    def _note(self, before: Any = None, action: int = 0) -> None:
        for viewer, witness in self._witnesses.items():
            self._happenings[viewer] += witness.happenings(before, action)
        self._marks.append((self.agents_luck, {viewer: len(own) for viewer, own in self._happenings.items()}))

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        with explaining(self._agents):
            try:
                yield
            except DescriptionError as error:
                cause = describe_error(error.__cause__ or error)
                raise ExplainedError(
                    f"The game cannot describe a position: {cause} Run `evenhand check` on it."
                ) from error

    def _outcome(self) -> Outcome:
        state, game, scoring = self.state, self.variant.game, self.variant.scoring
        seats = range(self.variant.players)
        joint_result: Any = (
            "scored" if scoring.result_measure == "score" else "won" if state.winners else "lost"
        )
        share_a_score = not (scoring.has_rivals or scoring.adds_scores)
        return Outcome(
            winners=tuple(seat for seat in seats if state.winners >> seat & 1),
            joint_result=None if scoring.has_rivals else joint_result,
            ending=game.ending_names()[state.ending],
            length=state.length,
            length_unit=game.length_unit,
            scores=tuple(state.score[seat] for seat in (seats[:1] if share_a_score else seats)),
            score_unit=game.score_unit,
            teams=tuple(game.teams[state.final_team[seat]] for seat in seats) if scoring.teams else (),
            roles=tuple(game.roles[state.role[seat]] for seat in seats) if scoring.roles else (),
        )

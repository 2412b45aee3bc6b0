"""Runs the table: it starts games, does what visitors may ask, lets the agents move, and stores it all.

One thread does that, in `work`. The server's thread hands it commands, and reads the screens without waiting
for it, so a page still loads while a search is thinking.
"""

import queue
import secrets
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

# pyarrow would import it to store the first game, and so keep that game's last click waiting.
import pandas  # noqa: F401

from sim.engine.engine import Mode
from sim.engine.faults import AbandonedError
from sim.experiments.setting import Setting
from sim.inputs.syntax import Spec
from sim.runs.playtests import Playtest, Store, folder_for, rules_key
from sim.studies.balance.scenarios import at_each_count
from sim.studies.playing.step import seed_for
from sim.web.commands import Choose, Command, Help, Rename, Start, TakeBack
from sim.web.game import GameInPlay
from sim.web.links import Links, Visitor
from sim.web.offers import STRENGTHS, offered_agents
from sim.web.screens import Screen
from sim.web.table_file import Occupant, Sitting, TableFile

# Too many to try, should someone want the others' cards.
_SEEDS = 10**12
_WAKE_SECONDS = 0.2
_HIDDEN_MISTAKE = "The game has met a mistake. The table's own link shows it."


class RefusedError(Exception):
    """Nothing has changed. `status` is HTTP's."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class TableRequest:
    # Reads the game's files as they are now.
    load: Callable[[], Setting]
    # For the first game.
    seats: list[Occupant]
    seed: int | None
    open_cards: bool
    # The flags that gave those three, as text; empty if there were none.
    flags: str
    hints_by: Spec | None
    mode: Mode
    # Words an exception for the designer.
    describe: Callable[[Exception], str]


class Host:
    def __init__(self, request: TableRequest, file: TableFile, links: Links) -> None:
        self._request, self._file, self.links = request, file, links
        self._commands: queue.SimpleQueue[tuple[Visitor, Command, Future[None]]] = queue.SimpleQueue()
        self._is_needless = threading.Event()
        # When each turn was first sent to its seat.
        self._asked: dict[tuple[int, str], float] = {}
        # It rises whenever a page may have something new to show.
        self.changes = 0
        self.doing = self._mistake = ""
        self._is_halted = False
        setting = request.load()
        sitting = self._sitting_to_carry_on(setting) or self._first_sitting(setting)
        self._take_up(GameInPlay(setting, sitting, request.mode, request.hints_by))

    @property
    def home(self) -> Path:
        return self._file.path.parent

    @property
    def games_set_aside(self) -> int:
        return len(self._file.record.sittings) - 1

    def _sitting_to_carry_on(self, setting: Setting) -> Sitting | None:
        key, offered = rules_key(setting), {None, *offered_agents(setting)}
        fitting = (
            own
            for own in reversed(self._file.record.sittings)
            if own.rules == key and self._request.flags in ("", own.flags)
            if all(seat.agent in offered for seat in own.seats)
        )
        return next(fitting, None)

    def _first_sitting(self, setting: Setting) -> Sitting:
        request = self._request
        seed = secrets.randbelow(_SEEDS) if request.seed is None else request.seed
        names = {seat: "" for seat, own in enumerate(request.seats) if own.agent is None}
        playtest = Playtest(
            identifier=uuid.uuid4().hex, seed=seed, deal=0, open_cards=request.open_cards, names=names
        )
        return Sitting(rules=rules_key(setting), flags=request.flags, seats=request.seats, playtest=playtest)

    def _take_up(self, game: GameInPlay, in_place_of: Sitting | None = None) -> None:
        """A game that was begun under other rules or flags is kept, in case they come back."""
        record = self._file.record
        with self._file.lock:
            others = [own for own in record.sittings if own is not game.sitting and own is not in_place_of]
            unfinished = [own for own in others if own.stored_as is None and own.playtest.choices]
            record.sittings = [*unfinished, game.sitting]
            self._file.save()
        self.folder, self.game = folder_for(self.home, game.sitting.rules), game
        self._mistake, self._is_halted = "", False

    # What the server's thread may call.

    @property
    def names(self) -> dict[int, str]:
        """The people's, by their seats."""
        return dict(self.game.sitting.playtest.names)

    def seats_of(self, visitor: Visitor) -> list[int]:
        """Those that the visitor may see and play."""
        if visitor.seat is None:
            return [seat for seat in self.game.people if not self.links.is_claimed(seat)]
        return [seat for seat in self.game.people if seat == visitor.seat]

    def welcome(self, visitor: Visitor) -> None:
        if visitor.seat in self.game.people and not self.links.is_claimed(visitor.seat):
            self.links.claim(visitor.seat)
            self.changes += 1

    def screen(self, visitor: Visitor, seat: int) -> Screen:
        if seat not in self.seats_of(visitor) or not (screen := self.game.screens.get(seat)):
            raise RefusedError(403, f"This link does not play seat {seat + 1}.")
        return screen

    def note_sent(self, screen: Screen) -> None:
        if screen.view.decision:
            self._asked.setdefault((screen.seat, screen.turn), time.monotonic())

    def mistake_for(self, visitor: Visitor) -> str:
        """Its words may name a hidden card, or the seed."""
        return (
            self._mistake
            if visitor.seat is None or self.is_alone(visitor)
            else self._mistake and _HIDDEN_MISTAKE
        )

    def is_alone(self, visitor: Visitor) -> bool:
        return len(self.game.people) == 1 and bool(self.seats_of(visitor))

    def submit(self, visitor: Visitor, command: Command) -> Future[None]:
        """A command that cannot be done is refused at once, even while the game's thread is busy."""
        self._check(visitor, command)
        if isinstance(command, Start) or command.do == "undo":
            self._is_needless.set()
        self._commands.put((visitor, command, done := Future[None]()))
        return done

    def _check(self, visitor: Visitor, command: Command) -> None:
        match command:
            case Start():
                self._check_start(visitor, command)
            case TakeBack() if visitor.seat is not None:
                raise RefusedError(403, "Only the table's own link can take a seat back.")
            case Rename():
                self.screen(visitor, command.seat)
            case Choose() | Help():
                screen = self.screen(visitor, command.seat)
                if isinstance(command, Help) and not self.is_alone(visitor):
                    raise RefusedError(403, "Undos and hints are only for a person who plays alone.")
                if command.turn != screen.turn:
                    raise RefusedError(409, "The game has moved on since this page was drawn. Choose again.")
                if command.do != "undo":
                    self._check_choice(screen, command)

    def _check_choice(self, screen: Screen, command: Choose | Help) -> None:
        # A screen stays as it was while a rival is asked within the seat's own turn.
        made = sum(own.seat == screen.seat + 1 for own in self.game.sitting.playtest.choices)
        if not screen.view.decision or made > screen.choices:
            raise RefusedError(409, "It is not your turn.")
        if isinstance(command, Choose) and all(
            own.action != command.action for own in screen.view.decision.options
        ):
            raise RefusedError(422, "That is not one of your options now.")

    def _check_start(self, visitor: Visitor, command: Start) -> None:
        sitting, is_alone = self.game.sitting, self.is_alone(visitor)
        may_go_on = bool(self.seats_of(visitor)) and (is_alone or sitting.stored_as is not None)
        if visitor.seat is not None and (command.seats or not may_go_on):
            raise RefusedError(403, "Only the table's own link can change the seats, or give up a game.")
        if command.game != sitting.playtest.identifier:
            raise RefusedError(409, "Another game has begun already.")
        if command.seats and all(own.agent is not None for own in command.seats):
            raise RefusedError(
                422, "Give at least one seat to a person. `evenhand run` lets agents play alone."
            )
        if any(own.agent not in (None, *self.game.offered) for own in command.seats or ()):
            raise RefusedError(
                422, "That agent is not on offer. Name it in --agents when you start the table."
            )

    # The game's thread.

    def work(self, stop: threading.Event) -> None:
        while not stop.is_set():
            is_due = not self._is_halted and (self.game.awaits_an_agent or self._is_unstored)
            try:
                visitor, command, done = self._commands.get(not is_due, _WAKE_SECONDS)
            except queue.Empty:
                if is_due:
                    self._go_on(stop)
            else:
                self._answer(visitor, command, done)

    @property
    def _is_unstored(self) -> bool:
        return self.game.table.is_over and self.game.sitting.stored_as is None

    def _go_on(self, stop: threading.Event) -> None:
        try:
            with suppress(AbandonedError):
                if self.game.awaits_an_agent:
                    self.game.let_agent_move(lambda: self._is_needless.is_set() or stop.is_set())
            if self._is_unstored:
                self.changes += 1
                self._store()
        except Exception as error:
            self._mistake, self._is_halted = self._request.describe(error), True
        self.changes += 1

    def _store(self) -> None:
        game, sitting = self.game, self.game.sitting
        counts = at_each_count(
            game.setting.changed({"agents": ["random"], "players": game.variant.players}), {}
        )
        store = Store(self.folder, game.setting, sitting.rules, self._request.mode, counts)
        sitting.stored_as = store.add(sitting.playtest, game.variant, game.table.row)
        self._file.save()

    def _answer(self, visitor: Visitor, command: Command, done: Future[None]) -> None:
        self._is_needless.clear()
        try:
            self._check(visitor, command)
            self._do(command)
            self._file.save()
        except RefusedError as refusal:
            done.set_exception(refusal)
        except Exception as error:
            self._mistake = self._request.describe(error)
            done.set_exception(RefusedError(422, "That could not be done. The top of the page says why."))
        else:
            done.set_result(None)
        self.changes += 1

    def _do(self, command: Command) -> None:
        game = self.game
        match command:
            case Choose(seat=seat, turn=turn):
                now = time.monotonic()
                seconds = max(now - self._asked.get((seat, turn), now) - command.watched, 0.0)
                game.choose(seat, command.action, round(seconds, 3))
                self._mistake = ""
            case Help(do="undo", seat=seat):
                if not game.screens[seat].choices:
                    raise RefusedError(409, "You have made no choice yet.")
                game.undo(seat)
                self._mistake, self._is_halted = "", False
            case Help(seat=seat):
                with self._showing("Playing your options out. The first hint takes longest."):
                    game.hint(seat)
            case Rename(seat=seat, name=name):
                game.sitting.playtest.names[seat] = name
            case TakeBack(seat=seat):
                self.links.take_back(seat)
                is_over = game.sitting.stored_as is not None
                if seat in game.people and (is_over or not game.screens[seat].choices):
                    # What is played from now on is not its last holder's.
                    game.sitting.playtest.names[seat] = ""
            case Start():
                with self._showing("Setting up. A new agent or a changed script has to be compiled."):
                    self._start(command)

    def _start(self, command: Start) -> None:
        if self._is_unstored:
            self._store()
        setting, old, noises = self._request.load(), self.game.sitting, list(STRENGTHS.values())
        seats = [
            Occupant(agent=own.agent, noise=noises[own.strength]) for own in command.seats or ()
        ] or old.seats
        last = old.playtest
        playtest = Playtest(
            identifier=uuid.uuid4().hex,
            seed=last.seed if command.same_deal else seed_for(last.seed, "next"),
            # Where roles rotate, they go by this number.
            deal=last.deal + (not command.same_deal),
            open_cards=last.open_cards,
            names={seat: last.names.get(seat, "") for seat, own in enumerate(seats) if own.agent is None},
            undos=last.undos + 1 if command.same_deal else 0,
        )
        sitting = Sitting(rules=rules_key(setting), flags=old.flags, seats=seats, playtest=playtest)
        self._take_up(GameInPlay(setting, sitting, self._request.mode, self._request.hints_by), old)

    @contextmanager
    def _showing(self, doing: str) -> Iterator[None]:
        self.doing, self.changes = doing, self.changes + 1
        try:
            yield
        finally:
            self.doing = ""

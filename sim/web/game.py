"""One game at the table, with its record and each person's screen."""

import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from sim.engine.compile_progress import expecting
from sim.engine.engine import Mode
from sim.engine.watchdog import abandoned_when
from sim.experiments.setting import Setting
from sim.inputs.syntax import Spec
from sim.model.view_text import option_names
from sim.runs.playtests import Choice
from sim.studies.playing.step import seed_for
from sim.studies.playtests.hints import Hinter
from sim.studies.seating import people_in, seated, viewers_of
from sim.studies.table import GameTable
from sim.web.offers import line_up_of, offered_agents
from sim.web.screens import Follower, Screen
from sim.web.table_file import Sitting


class GameInPlay:
    """It plays the sitting's choices again, and from then on adds to them. Only one thread may call it.

    Any thread may read `screens`, which is replaced whole.
    """

    def __init__(self, setting: Setting, sitting: Sitting, mode: Mode, hints_by: Spec | None) -> None:
        self.setting, self.sitting, self._mode, self._hints_by = setting, sitting, mode, hints_by
        self.offered, self._playtest = offered_agents(setting), sitting.playtest
        line_up = line_up_of(sitting.seats, self.offered)
        self.variant, self.people = seated(setting, line_up), people_in(line_up)
        viewers, playtest = viewers_of(self.people, sitting.playtest.open_cards), sitting.playtest
        with expecting([self.variant]):
            self.table = GameTable(
                self.variant,
                playtest.seed,
                self.people,
                viewers=set(viewers.values()),
                number=playtest.deal,
                mode=mode,
            )
        self._followers = {seat: Follower(self.table, seat, viewer) for seat, viewer in viewers.items()}
        self.screens: dict[int, Screen] = {}
        self._follow(is_shown_anyway=True)
        for choice in playtest.choices:
            self._repeat(choice.action)
        if sitting.agents_luck:
            self.table.agents_luck = sitting.agents_luck
        self._show(self.people)

    @property
    def awaits_an_agent(self) -> bool:
        return not self.table.is_over and self.table.person_to_move is None

    def choose(self, seat: int, action: int, seconds: float) -> None:
        screen = self.screens[seat]
        decision = screen.view.decision
        assert decision
        option = option_names(decision)[action]
        with self._unharmed_by_a_mistake():
            self._repeat(action)
        self._note(
            Choice(
                seat=seat + 1,
                action=action,
                seconds=seconds,
                by_person=True,
                decision=decision.name,
                option=option,
                hinted=screen.hint is not None,
            )
        )

    def let_agent_move(self, is_needless: Callable[[], bool]) -> None:
        """A search is cut off once its move is needless."""
        began = time.monotonic()
        with self._unharmed_by_a_mistake():
            with abandoned_when(is_needless):
                self.table.let_agent_move()
            seconds = time.monotonic() - began
            self._follow()
        seat, action = self.table.moves[-1]
        self._note(Choice(seat=seat + 1, action=action, seconds=seconds))

    def undo(self, seat: int) -> None:
        self.table.undo(seat)
        del self._playtest.choices[len(self.table.moves) :]
        self._playtest.undos += 1
        self._playtest.identifier, self.sitting.stored_as = uuid.uuid4().hex, None
        self._go_back()

    def hint(self, seat: int) -> None:
        if self.screens[seat].hint is None:
            # Its luck must be other than the game's.
            seed = seed_for(self._playtest.seed, f"hint {len(self.table.moves)}")
            hint = self._hinter.hint(self.table.saved(), seed)
            self._playtest.hints += 1
            self.screens = self.screens | {seat: replace(self.screens[seat], hint=hint)}

    @cached_property
    def _hinter(self) -> Hinter:
        return Hinter(self.variant, self._mode, self._hints_by)

    def _repeat(self, action: int) -> None:
        seat = self.table.person_to_move
        self.table.repeat(action)
        if seat is not None:
            self._followers[seat].note_choice(self.screens[seat], action)
        self._follow()

    def _note(self, choice: Choice) -> None:
        self._playtest.choices.append(choice)
        self.sitting.agents_luck = self.table.agents_luck

    def _follow(self, is_shown_anyway: bool = False) -> None:
        """While agents move, a screen changes only with a moment. Who is asked meanwhile may be a secret."""
        changed = [seat for seat, follower in self._followers.items() if follower.follow()]
        self._show(changed if self.awaits_an_agent and not is_shown_anyway else self.people)

    def _show(self, seats: list[int]) -> None:
        self.screens = self.screens | {
            own: self._followers[own].screen(self._playtest.identifier) for own in seats
        }

    def _go_back(self) -> None:
        for follower in self._followers.values():
            follower.rewind()
        self.sitting.agents_luck = self.table.agents_luck
        self._show(self.people)

    @contextmanager
    def _unharmed_by_a_mistake(self) -> Iterator[None]:
        """A move that fails half-way is taken back."""
        try:
            yield
        except Exception:
            self.table.rewind(len(self._playtest.choices))
            self._go_back()
            raise

"""Follows a game for one person, and keeps all that their screen may show."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from sim.model.happenings import Happening, TurnBegun
from sim.model.views import View, Viewer
from sim.studies.playtests.hints import Hint
from sim.studies.seating import hides_nothing
from sim.studies.table import GameTable


@dataclass(frozen=True, eq=False)
class Moment:
    """A turn, or where a game marks no turns a choice; and the view after it. The first is the set-up."""

    happenings: tuple[Happening, ...]
    view: View


class LastChoice(NamedTuple):
    # The view that it was made from, and how many moments and later happenings there were then.
    view: View
    moments: int
    happenings: int
    # None until the seat has chosen.
    action: int | None


@dataclass(frozen=True)
class Screen:
    """It never changes, so any thread may read it."""

    seat: int
    # The playtest's identifier, and how many choices this seat has made in it. The count of all moves would
    # tell whether a rival was asked, which may give their hand away.
    game: str
    choices: int
    moments: tuple[Moment, ...]
    # What has happened since the last of them.
    happenings: tuple[Happening, ...]
    # It has a decision only if that is this seat's.
    view: View
    last_choice: LastChoice
    # Whose turn it is, as far as all can see.
    turn_of: int | None
    hint: Hint | None = None

    @property
    def turn(self) -> str:
        """A choice must come with this, so that one which was meant for another decision is refused."""
        return f"{self.game}-{self.choices}"

    @property
    def sealed_action(self) -> int | None:
        """The seat's last choice, for as long as nothing has come of it, as when all choose together."""
        last = self.last_choice
        is_sealed = (len(self.moments), len(self.happenings)) == (last.moments, last.happenings)
        return last.action if is_sealed and not self.view.decision else None


class Follower:
    def __init__(self, table: GameTable, seat: int, viewer: Viewer) -> None:
        self._table, self._seat, self._viewer = table, seat, viewer
        # Each with the number of moves that had been made.
        self._moments: list[tuple[int, Moment]] = []
        self._choices: list[tuple[int, LastChoice]] = []
        self._latest: tuple[int, View] | None = None

    def follow(self) -> bool:
        """After the set-up and each move. Returns whether there is a new moment."""
        happenings, untold = self._table.happenings(self._viewer), self._untold()
        end = len(untold)
        if not self._table.is_over and any(isinstance(own, TurnBegun) for own in happenings):
            end = max((place for place, own in enumerate(untold) if isinstance(own, TurnBegun)), default=0)
        if not end and self._moments:
            return False
        moment = Moment(tuple(untold[:end]), replace(self._view(), decision=None))
        self._moments.append((len(self._table.moves), moment))
        return True

    def note_choice(self, screen: Screen, action: int) -> None:
        """After the seat has chosen on this screen, and before that move is followed."""
        choice = LastChoice(screen.view, len(screen.moments), len(screen.happenings), action)
        self._choices.append((len(self._table.moves), choice))

    def rewind(self) -> None:
        """After the table has gone back."""
        count, self._latest = len(self._table.moves), None
        self._moments = [own for own in self._moments if own[0] <= count]
        self._choices = [own for own in self._choices if own[0] <= count]

    def screen(self, game: str) -> Screen:
        moments = tuple(moment for _, moment in self._moments)
        last = self._choices[-1][1] if self._choices else LastChoice(moments[0].view, 1, 0, None)
        untold, choices = tuple(self._untold()), len(self._choices)
        return Screen(self._seat, game, choices, moments, untold, self._view(), last, self._turn_of())

    def _untold(self) -> list[Happening]:
        return self._table.happenings(self._viewer, sum(len(own.happenings) for _, own in self._moments))

    def _view(self) -> View:
        count = len(self._table.moves)
        if self._latest is None or self._latest[0] != count:
            view = self._table.view(self._viewer)
            self._latest = (
                count,
                view if self._table.person_to_move == self._seat else replace(view, decision=None),
            )
        return self._latest[1]

    def _turn_of(self) -> int | None:
        game = self._table.variant.game
        if not game.witness.listens or hides_nothing(game):
            return self._table.state.seat
        turns = (own for own in reversed(self._table.happenings(self._viewer)) if isinstance(own, TurnBegun))
        return next((own.seat for own in turns), None)

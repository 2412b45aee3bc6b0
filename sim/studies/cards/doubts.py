"""What other players and further trials have shown, and how that changes the verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sim.analysis.estimates import Estimate
from sim.studies.cards.adapting import after_adapting
from sim.studies.cards.better_play import (
    has_tried_other_decks,
    owes_it_to_a_text,
    room_for_other_decks,
    until_settled,
    widened,
)
from sim.studies.cards.binding import Bindings, after_binding
from sim.studies.cards.collecting import after_collecting
from sim.studies.cards.crowding import Crowding
from sim.studies.cards.duds import after_blanks
from sim.studies.cards.exploring import after_exploring
from sim.studies.cards.pairs import Pair
from sim.studies.cards.players import Expert
from sim.studies.cards.trials import TrialResults
from sim.studies.cards.uses import Use, after_looking_for_a_use
from sim.studies.cards.verdicts import FLAGS, Judge, Judgement


@dataclass
class Doubts:
    """Subjects are known by their places."""

    expert: Expert
    judge: Judge
    in_line: set[int] = field(default_factory=set)
    useless: set[int] = field(default_factory=set)
    collected: set[int] = field(default_factory=set)
    changed_by_blanks: dict[int, bool] = field(default_factory=dict)
    uses: dict[int, Use] = field(default_factory=dict)
    bindings: Bindings = field(default_factory=Bindings)
    adapted: dict[int, Estimate] = field(default_factory=dict)
    crowding: dict[int, Crowding] = field(default_factory=dict)
    pairs: Sequence[Pair] = ()

    @cached_property
    def room(self) -> float:
        return room_for_other_decks(self.expert.league, self.judge)

    @cached_property
    def _span(self) -> float:
        return self.expert.variant().scoring.unit.span

    def _partners(self, place: int) -> list[str]:
        names = set(self.judge.subjects[place].names)
        return [
            name for pair in self.pairs if names & set(pair.cards) for name in pair.cards if name not in names
        ]

    def settled(self, trials: TrialResults) -> TrialResults:
        expert, judge = self.expert, self.judge
        found = {
            place: after_blanks(place, self.changed_by_blanks.get(place), trials, judge)
            for place in trials.judgements
        }
        found |= {place: after_exploring(place, trials) for place in self.useless}
        found |= {place: after_collecting(found[place]) for place in self.collected}
        for place in self.in_line:
            if found[place].reason == "big":
                found[place] = replace(found[place], verdict="fine", may_be=())
        league = expert.league
        # Better play may be a deck of the very cards that these players leave, or beat the plans for those.
        if league is None or league.is_settled:
            found |= self._after_binding(found, trials)
        for place, loss in self.adapted.items():
            # Where the sheet agrees with the games, one retraining is too little to outweigh both.
            if not judge.profiles[place].is_a_bargain:
                found[place] = after_adapting(found[place], loss, judge.margin)
        for place, own in found.items():
            # Making half of a combination cheaper would also strengthen the whole.
            if own.poor_flags and self._partners(place):
                found[place] = own.left_open("poor for this player", *own.poor_flags)
        if league and not league.is_settled:
            reach = judge.margin + max(league.room, self.room)
            for place in (own for own in found if owes_it_to_a_text(own, judge)):
                found[place] = until_settled(found[place], trials.figures[place], league, reach)
        for place, use in self.uses.items():
            found[place] = after_looking_for_a_use(place, found[place], use, judge)
        return replace(trials, judgements=found)

    def _after_binding(self, found: Mapping[int, Judgement], trials: TrialResults) -> dict[int, Judgement]:
        judge, league, judged = self.judge, self.expert.league, {}
        # One search does not show which other cards have a place in a deck that the players have missed.
        may_miss_a_deck = any(
            bound.leaves_room_for_a_deck(trials.figures[place].worth, judge.margin)
            for place, bound in self.bindings.by_place.items()
            if not judge.subjects[place].is_handed_out
        )
        for place, bound in self.bindings.by_place.items():
            subject, worth = judge.subjects[place], trials.figures[place].worth
            # Such a card may lead to decisions of its own, and one search can miss their answers.
            needs_two_searches = subject.is_singled_out and not subject.numbers
            is_thorough = bound.is_thorough and (has_tried_other_decks(league) or not needs_two_searches)
            is_thorough &= subject.is_handed_out or not may_miss_a_deck
            judged[place] = after_binding(
                found[place],
                replace(bound, is_thorough=is_thorough),
                worth if league and self.expert.file else None,
                judge.margin,
            )
        return judged

    def depends_on_the_deck(self, place: int, found: Judgement) -> bool:
        """A flag has passed `until_settled`, or rests on the sheet's own numbers."""
        is_chosen = self.judge.subjects[place].method == "choice"
        return bool(self.room) and is_chosen and found.verdict not in FLAGS

    def _widened(self, figure: Estimate | None, place: int, found: Judgement) -> Estimate | None:
        return widened(figure, self.room, self._span) if self.depends_on_the_deck(place, found) else figure

    def as_reported(self, trials: TrialResults) -> TrialResults:
        """With intervals that allow for other decks too."""
        figures = list(trials.figures)
        for place, found in trials.judgements.items():
            own = figures[place]
            worth, loss = (self._widened(figure, place, found) for figure in (own.worth, own.barred_loss))
            figures[place] = replace(own, worth=worth, barred_loss=loss)
        return replace(trials, figures=figures)

    def fields(self, place: int, found: Judgement) -> dict[str, Any]:
        """Those of the subject's rows."""
        bound = self.bindings.by_place.get(place)
        # The other cards of a plan that loses are mostly there by chance.
        in_its_plan = bound.best_with if bound and bound.loss.high < self.judge.margin else []
        return {
            "adapted_loss": self._widened(self.adapted.get(place), place, found),
            "bound_loss": bound and bound.loss,
            "plans_gain": self.uses[place].gain if place in self.uses else None,
            "best_with": self._partners(place) or in_its_plan,
            "crowding": self.crowding.get(place) if found.verdict == "dead" else None,
        }

"""What other players and further trials have shown, and how that changes the verdicts."""

from dataclasses import dataclass, field, replace
from typing import Any

from sim.analysis.estimates import Estimate
from sim.studies.cards.adapting import after_adapting
from sim.studies.cards.binding import Bindings, after_binding
from sim.studies.cards.exploring import after_exploring
from sim.studies.cards.players import Expert
from sim.studies.cards.trials import TrialResults
from sim.studies.cards.verdicts import Judge

# A league that is unsettled after fewer games has not tried the decks that need all of their cards. Assumed.
GAMES_FOR_OTHER_DECKS = 800_000


@dataclass
class Doubts:
    """Each is by the subjects' places."""

    in_line: set[int]
    useless: set[int]
    bindings: Bindings = field(default_factory=Bindings)
    adapted: dict[int, Estimate] = field(default_factory=dict)

    def settled(self, trials: TrialResults, judge: Judge, expert: Expert) -> TrialResults:
        found = trials.judgements | {place: after_exploring(place, trials) for place in self.useless}
        for place in self.in_line:
            if found[place].reason == "big":
                found[place] = replace(found[place], verdict="fine", may_be=())
        for place, bound in self.bindings.by_place.items():
            worth = trials.figures[place].worth if expert.league and expert.file else None
            found[place] = after_binding(found[place], judge.subjects[place], bound, worth, judge.margin)
        for place, loss in self.adapted.items():
            found[place] = after_adapting(found[place], loss, judge.margin)
        league = expert.league
        if league and not league.is_settled and league.games < GAMES_FOR_OTHER_DECKS:
            for place, own in found.items():
                if own.verdict == "strong" and _may_have_an_answer(place, judge):
                    found[place] = own.left_open("unsettled", "strong")
        return replace(trials, judgements=found)

    def fields(self, place: int) -> dict[str, Any]:
        """Those of the subject's rows."""
        bound = self.bindings.by_place.get(place)
        of_plan = (
            {"bound_loss": bound.loss, "best_with": bound.best_with if bound.are_plans_level else []}
            if bound
            else {}
        )
        return {"adapted_loss": self.adapted.get(place), **of_plan}


def _may_have_an_answer(place: int, judge: Judge) -> bool:
    """Whether it is chosen, and owes its worth to a text that another way of playing might overcome."""
    subject = judge.subjects[place]
    is_by_text = subject.is_singled_out and subject.needs_playing and not judge.profiles[place].is_a_bargain
    return subject.method == "choice" and not subject.is_an_action and is_by_text

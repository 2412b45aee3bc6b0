"""From a subject's figures, and those of its peers, to its verdict. docs/cards.md states the rules."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from statistics import fmean
from typing import Literal

import numpy as np

from sim.analysis.estimates import ZERO, Estimate, around
from sim.studies.cards.peers import HARDLY_TAKEN, Company
from sim.studies.cards.subjects import Subject
from sim.studies.cards.tallies import Tally

CardVerdict = Literal["strong", "weak", "dead", "fine", "undecided"]
# Why a verdict is not simply that of the card's worth.
Reason = Literal[
    "", "staple", "alone", "useful later", "never met", "too rare", "no experiment", "not random", "adapted"
]
FLAGS = ("strong", "dead", "weak")

# These are assumed. A card that is turned up is flagged if it swings its rounds by so many times more, or
# less, than the usual one of its kind; and is dead if nobody answers it this often.
SWING_RATIO, MOSTLY_UNANSWERED = 1.5, 0.5
# A card is out of reach if so many games never offer it, while its median peer is offered so many times.
ENOUGH_GAMES, ENOUGH_OFFERS = 500, 30
# A check of the shuffle must hardly ever fail by chance.
_SHUFFLE_ALPHA = 1e-6


@dataclass(frozen=True)
class Figures:
    """A subject's estimates. Those of worth hold for all subjects at once."""

    # Its swing, for a card that is turned up.
    worth: Estimate | None
    barred_loss: Estimate | None
    taken: Estimate | None
    # Whether players take it at its first offer more than hardly ever.
    is_taken_at_once: bool
    unanswered: Estimate | None
    meetings: float
    # False for a dealt card if the rules seem to look at it before they deal it.
    is_random: bool


@dataclass(frozen=True)
class Judgement:
    verdict: CardVerdict
    reason: Reason = ""
    # The median worth of its peers, and their median loss when barred.
    typical: Estimate | None = None
    typical_loss: Estimate | None = None
    # For one that is undecided, the flags that the games could not rule out.
    may_be: tuple[CardVerdict, ...] = ()


def figures_of(tally: Tally, subjects: Sequence[Subject], span: float, alpha: float) -> list[Figures]:
    def figures(place: int, subject: Subject) -> Figures:
        if subject.method == "turn-up":
            # A swing has no known range, so one that is thrice the mean is taken to be possible unseen.
            worth = tally["swing"].mean(place, 3 * (tally["swing"].value(place) or 1), alpha)
        else:
            worth = tally["worth"].mean(place, span, alpha)
        surplus = tally["surplus"].mean(place, 1, _SHUFFLE_ALPHA)
        return Figures(
            worth=worth,
            barred_loss=tally["barred loss"].mean(place, span, alpha),
            taken=tally["taken"].share(place, alpha),
            is_taken_at_once=(tally["taken at once"].value(place) or 0) >= HARDLY_TAKEN,
            unanswered=tally["unanswered"].share(place, alpha),
            meetings=float(tally["met"].numerators[place]) / len(subject.targets),
            is_random=surplus is None or surplus.low <= 0 <= surplus.high,
        )

    return [figures(place, subject) for place, subject in enumerate(subjects)]


def middle(estimates: Iterable[Estimate | None]) -> Estimate | None:
    """The median, which varies no more than the estimates in the middle do."""
    ranked = sorted(filter(None, estimates), key=lambda own: own.value)
    if not ranked:
        return None
    central = ranked[(len(ranked) - 1) // 2 : len(ranked) // 2 + 1]
    return around(fmean(own.value for own in central), fmean(own.half_width for own in central))


def beyond(estimate: Estimate, base: Estimate) -> Estimate:
    """The difference, with the two errors taken as independent."""
    return around(estimate.value - base.value, math.hypot(estimate.half_width, base.half_width))


def excess(estimate: Estimate, typical: Estimate | None) -> Estimate:
    """A card is not strong merely because its peers do harm, so they count as 0 at least."""
    ends = astuple(typical or ZERO)
    return beyond(estimate, Estimate(*(max(end, 0.0) for end in ends)))


class Judge:
    def __init__(self, subjects: Sequence[Subject], companies: Sequence[Company], margin: float) -> None:
        self.subjects, self.companies, self.margin = subjects, companies, margin

    def judgement(self, place: int, figures: Sequence[Figures], games: int) -> Judgement:
        subject, company, own = self.subjects[place], self.companies[place], figures[place]
        peers = [figures[peer] for peer in company.peers]
        if subject.method is None:
            return Judgement("undecided", "no experiment")
        if not own.meetings:
            usual = np.median([peer.meetings for peer in peers] or [0])
            is_too_dear = subject.method == "choice" and subject.cost and games >= ENOUGH_GAMES
            return Judgement("dead" if is_too_dear and usual >= ENOUGH_OFFERS else "undecided", "never met")
        if not own.is_random:
            return Judgement("undecided", "not random")
        typical = middle(peer.worth for peer in peers)
        found = Judgement("undecided", "", typical, middle(peer.barred_loss for peer in peers))
        if company.is_staple:
            return replace(found, verdict="fine", reason="staple")
        if subject.method == "turn-up" and own.unanswered and own.unanswered.low > MOSTLY_UNANSWERED:
            return replace(found, verdict="dead")
        if own.worth is None:
            return replace(found, reason="too rare")
        if subject.method == "turn-up":
            return replace(found, verdict=_of_swing(own, typical))
        rivals = [figures[rival].worth for rival in company.rivals]
        is_dead = _is_dead(own, peers, rivals, self.margin) if subject.method == "choice" else False
        if is_dead:
            return replace(found, verdict="dead")
        may_be_dead = is_dead is None
        if not (company.peers or may_be_dead):
            return replace(found, verdict="fine", reason="alone")
        if typical is None:
            return replace(found, reason="" if may_be_dead else "too rare")
        return self._by_worth(own, found, may_be_dead)

    def _by_worth(self, own: Figures, found: Judgement, may_be_dead: bool) -> Judgement:
        assert own.worth is not None and found.typical is not None
        margin, loss = self.margin, own.barred_loss
        above = [excess(own.worth, found.typical), *([excess(loss, found.typical_loss)] if loss else [])]
        if any(estimate.low > margin for estimate in above):
            return replace(found, verdict="strong")
        shortfall = beyond(own.worth, found.typical)
        if shortfall.high < -margin and (loss is None or loss.high < margin / 2):
            return replace(found, verdict="weak")
        # It may be poor at its first offer, and yet be clearly missed by players who are barred from it.
        may_be_poor, is_missed = shortfall.low <= -margin, loss is not None and loss.low > margin / 2
        is_open: dict[CardVerdict, bool] = {
            "strong": any(estimate.high >= margin for estimate in above),
            "weak": may_be_poor and not is_missed,
            "dead": may_be_dead,
        }
        if may_be := tuple(flag for flag in is_open if is_open[flag]):
            return replace(found, may_be=may_be)
        return replace(found, verdict="fine", reason="useful later" if may_be_poor else "")


def _is_dead(
    own: Figures, peers: Sequence[Figures], rivals: Sequence[Estimate | None], margin: float
) -> bool | None:
    """Players hardly take it, and are right not to. None while that is open."""
    assert own.worth is not None and own.taken is not None
    if own.taken.low >= HARDLY_TAKEN or own.worth.low > 0:
        return False
    # Among equal cards a player may have favourites, so those that it takes must be clearly better.
    leads = [beyond(peer.worth, own.worth) for peer in peers if peer.is_taken_at_once and peer.worth]
    has_a_better = not rivals or any(rival and rival.low > own.worth.high for rival in rivals)
    if (
        own.taken.high < HARDLY_TAKEN
        and own.worth.high < 0
        and has_a_better
        and all(lead.low > 0 for lead in leads)
    ):
        return True
    is_nearly_harmless = own.worth.low > -margin / 2
    is_near_a_favourite = any(lead.high < margin for lead in leads)
    return False if is_nearly_harmless or is_near_a_favourite else None


def _of_swing(own: Figures, typical: Estimate | None) -> CardVerdict:
    assert own.worth is not None
    above, below = (
        beyond(own.worth, (typical or own.worth).scaled(f)) for f in (SWING_RATIO, 1 / SWING_RATIO)
    )
    if above.low > 0:
        return "strong"
    if below.high < 0:
        return "weak"
    is_answered = own.unanswered is None or own.unanswered.high <= MOSTLY_UNANSWERED
    return "fine" if is_answered and (typical is None or above.high < 0 < below.low) else "undecided"

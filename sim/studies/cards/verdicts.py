"""From a subject's figures, and those of its peers, to its verdict. docs/cards.md states the rules."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from statistics import fmean
from typing import Literal

import numpy as np

from sim.analysis.estimates import ZERO, Estimate, around
from sim.analysis.stalls import allowing_for
from sim.studies.cards.face_value import IN_LINE, is_explained_by
from sim.studies.cards.peers import FEWEST_PEERS, HARDLY_TAKEN, Company
from sim.studies.cards.subjects import Subject
from sim.studies.cards.tallies import Tally

CardVerdict = Literal["strong", "weak", "dead", "fine", "undecided"]
# Why a verdict is not simply that of the card's worth.
Reason = Literal[
    "", "staple", "dearer", "alone", "useful later", "poor for this player", "never better", "never met",
    "too rare", "no experiment", "not random", "adapted", "always drawn", "one-sided", "stalls",
    "common", "scarce", "players differ",
]  # fmt: skip
# What is wrong with the games themselves, if that keeps a card from showing what it does.
Flaw = Literal["", "one-sided", "stalls"]
FLAGS = ("strong", "dead", "weak")

# These are assumed. A card that is turned up is flagged if it swings its rounds by so many times more, or
# less, than the usual one of its kind; and is dead if nobody answers it this often.
SWING_RATIO, MOSTLY_UNANSWERED = 1.5, 0.5
# A card is out of reach if so many games never offer it, while its median peer is offered so many times.
ENOUGH_GAMES, ENOUGH_OFFERS = 500, 30
# A card is always drawn if a lucky draw adds less than this part of a copy to all that a player gets.
ALWAYS_DRAWN = 0.2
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
    # For a dealt card: whether luck decides only when a player gets it, and not whether.
    is_always_drawn: bool = False
    # As supply.py describes it.
    swap_gain: Estimate | None = None

    def despite(self, stalls: Estimate, span: float) -> "Figures":
        """Each is a difference of two results, either of which a stall may have turned."""
        differences = self.worth, self.barred_loss, self.swap_gain
        worth, loss, swap_gain = (own and allowing_for(stalls, own, 2 * span) for own in differences)
        return replace(self, worth=worth, barred_loss=loss, swap_gain=swap_gain)


@dataclass(frozen=True)
class Judgement:
    verdict: CardVerdict
    reason: Reason = ""
    # The median worth of its peers, and their median loss when barred.
    typical: Estimate | None = None
    typical_loss: Estimate | None = None
    # For one that is undecided, the flags that the games could not rule out.
    may_be: tuple[CardVerdict, ...] = ()
    # The subjects that it was compared with, where those are not its company's peers.
    equals: tuple[int, ...] = ()

    def left_open(self, reason: Reason, *may_be: CardVerdict) -> "Judgement":
        return replace(self, verdict="undecided", reason=reason, may_be=may_be)


def figures_of(tally: Tally, subjects: Sequence[Subject], span: float, alpha: float) -> list[Figures]:
    def figures(place: int, subject: Subject) -> Figures:
        if subject.method == "turn-up":
            # A swing has no known range, so one that is thrice the mean is taken to be possible unseen.
            worth = tally["swing"].mean(place, 3 * (tally["swing"].value(place) or 1), alpha)
        else:
            worth = tally["worth"].mean(place, span, alpha)
        surplus = tally["surplus"].mean(place, 1, _SHUFFLE_ALPHA)
        extra = tally["extra"].mean(place, 2)
        return Figures(
            worth=worth,
            barred_loss=tally["barred loss"].mean(place, span, alpha),
            taken=tally["taken"].share(place, alpha),
            is_taken_at_once=(tally["taken at once"].value(place) or 0) >= HARDLY_TAKEN,
            unanswered=tally["unanswered"].share(place, alpha),
            meetings=float(tally["met"].numerators[place]) / len(subject.targets),
            is_random=surplus is None or surplus.low <= 0 <= surplus.high,
            is_always_drawn=extra is not None and extra.value < ALWAYS_DRAWN,
            swap_gain=tally["swap gain"].mean(place, span, alpha),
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
    """The difference, with the two errors taken as independent. An interval may reach further to one side."""
    value = estimate.value - base.value
    below = math.hypot(estimate.value - estimate.low, base.high - base.value)
    above = math.hypot(estimate.high - estimate.value, base.value - base.low)
    return Estimate(value, value - below, value + above)


def excess(estimate: Estimate, typical: Estimate | None) -> Estimate:
    """A card is not strong merely because its peers do harm, so they count as 0 at least."""
    ends = astuple(typical or ZERO)
    return beyond(estimate, Estimate(*(max(end, 0.0) for end in ends)))


@dataclass(frozen=True)
class Judge:
    subjects: Sequence[Subject]
    companies: Sequence[Company]
    margin: float
    flaw: Flaw = ""

    def judgement(self, place: int, figures: Sequence[Figures], games: int) -> Judgement:
        found = self._for_this_player(place, figures, games)
        if found.verdict in ("weak", "dead") and self._may_need_skill(place, figures):
            return found.left_open(found.reason or "poor for this player", found.verdict)
        flaw: Reason = self.flaw or ("always drawn" if figures[place].is_always_drawn else "")
        if flaw and (found.verdict == "fine" or (found.may_be and not found.reason)):
            return found.left_open(flaw, *found.may_be)
        return found

    def _for_this_player(self, place: int, figures: Sequence[Figures], games: int) -> Judgement:
        subject, company, own = self.subjects[place], self.companies[place], figures[place]
        peers = [figures[peer] for peer in company.peers]
        if subject.method is None:
            return Judgement("undecided", "no experiment")
        if not games:
            return Judgement("undecided", "too rare")
        if not own.meetings:
            is_priced_out = games >= ENOUGH_GAMES and self._is_priced_out(place, figures)
            return Judgement("dead" if is_priced_out else "undecided", "never met")
        if not own.is_random:
            return Judgement("undecided", "not random")
        typical = middle(peer.worth for peer in peers)
        found = Judgement("undecided", "", typical, middle(peer.barred_loss for peer in peers))
        if subject.method == "turn-up" and own.unanswered and own.unanswered.low > MOSTLY_UNANSWERED:
            return replace(found, verdict="dead")
        if own.worth is None:
            return replace(found, reason="too rare")
        if subject.method == "turn-up":
            return replace(found, verdict=_of_swing(own, typical)) if typical else found.left_open("alone")
        rivals = [figures[rival].worth for rival in company.rivals]
        is_dead = _is_dead(own, peers, rivals, self.margin) if subject.method == "choice" else False
        if is_dead:
            return replace(found, verdict="dead")
        if peers and typical is None:
            return replace(found, reason="too rare")
        if equals := self._usual_equals(place, figures):
            worths, losses = zip(*((figures[e].worth, figures[e].barred_loss) for e in equals), strict=True)
            found = Judgement("undecided", "", middle(worths), middle(losses), equals=equals)
        return self._by_worth(place, figures, found, may_be_dead=is_dead is None)

    def _usual_equals(self, place: int, figures: Sequence[Figures]) -> tuple[int, ...]:
        """The cards that are level with it, if with it they are most of all the cards, and its peers are not.

        Such a card is the usual one, and it is the others that stand out.
        """
        company, own = self.companies[place], figures[place]

        def is_level(other: Figures) -> bool:
            pairs = (own.worth, other.worth), (own.barred_loss or ZERO, other.barred_loss or ZERO)
            return all(one and two and abs(one.value - two.value) <= self.margin for one, two in pairs)

        equals = tuple(other for other in company.alike if is_level(figures[other]))
        is_usual = bool(equals) and 2 * (len(equals) + 1) > company.field_size
        return equals if is_usual and 2 * len(set(equals) & set(company.peers)) <= len(company.peers) else ()

    def _is_priced_out(self, place: int, figures: Sequence[Figures]) -> bool:
        """It costs more than any card that comes up, and a player who saved for it would get poor value."""
        subject, company = self.subjects[place], self.companies[place]
        costs = [self.subjects[rival].cost or 0 for rival in company.rivals if figures[rival].meetings]
        is_dearest = (subject.cost or 0) > max(costs, default=math.inf)
        usual = np.median([figures[peer].meetings for peer in company.peers] or [0])
        gives_less = company.value_for_price < 1 if company.value_for_price else not subject.numbers
        return bool(is_dearest and gives_less and usual >= ENOUGH_OFFERS)

    def _may_need_skill(self, place: int, figures: Sequence[Figures]) -> bool:
        """Whether it does something that this player has not been seen to make use of in any other card."""
        subject, own = self.subjects[place], figures[place]
        alike = [
            pair for pair in zip(self.subjects, figures, strict=True) if pair[0].method == subject.method
        ]
        if subject.method == "choice":
            used = [other for other, its in alike if other is not subject and _is_put_to_use(its)]
        elif subject.method == "deal" and not _is_played(own):
            # In a game whose cards are only held, there is no skill in playing one.
            if not (used := [other for other, its in alike if _is_played(its)]):
                return False
        else:
            return False
        # More of a thing may take a skill of its own, unless the card is simply held and is poor value too.
        is_good_value = (self.companies[place].value_for_price or 0) > IN_LINE
        return not is_explained_by(subject, used, is_size_telling=subject.needs_playing or is_good_value)

    def _by_worth(
        self, place: int, figures: Sequence[Figures], found: Judgement, may_be_dead: bool
    ) -> Judgement:
        own, margin = figures[place], self.margin
        assert own.worth is not None
        loss, above = own.barred_loss, self._leads(place, figures, found)
        is_ahead = any(estimate.low > margin for estimate in above)
        may_be_ahead = any(estimate.high >= margin for estimate in above)
        excuse = self._reason_to_be_ahead(place, own) if may_be_ahead else ""
        if is_ahead and not excuse:
            return replace(found, verdict="strong")
        is_cleared = bool(excuse) and self._is_in_proportion(place, figures, excuse)
        if is_ahead and not is_cleared:
            return found.left_open(excuse, "strong")
        standard = found.typical if found.equals else self._standard(place, figures)
        shortfall = beyond(own.worth, standard or ZERO)
        is_scarce, lead = self.companies[place].supply_explains("weak"), self.lead_by_swaps(place, own)
        may_be_poor = shortfall.low <= -margin
        if may_be_poor and is_scarce and lead and lead.low > -margin:
            may_be_poor, excuse = False, excuse or "scarce"
        elif shortfall.high < -margin and (loss is None or loss.high < margin / 2):
            if is_scarce and not (lead and lead.high < -margin):
                return found.left_open("scarce", "weak")
            return replace(found, verdict="weak", typical=standard)
        # It may be poor at its first offer, and yet be clearly missed by players who are barred from it.
        is_missed = loss is not None and loss.low > margin / 2
        is_open: dict[CardVerdict, bool] = {
            "strong": may_be_ahead and not is_cleared,
            "weak": may_be_poor and not is_missed,
            "dead": may_be_dead,
        }
        if may_be := tuple(flag for flag in is_open if is_open[flag]):
            return replace(found, may_be=may_be)
        if self.companies[place].is_staple:
            excuse = "staple" if is_missed else ""
        return replace(found, verdict="fine", reason=excuse or ("useful later" if may_be_poor else ""))

    def _leads(self, place: int, figures: Sequence[Figures], found: Judgement) -> list[Estimate]:
        """How far it is above its peers, by each measure."""
        worth, loss = figures[place].worth or ZERO, figures[place].barred_loss
        leads = [excess(worth, found.typical), *([excess(loss, found.typical_loss)] if loss else [])]
        if self.companies[place].has_stand_ins and found.typical and worth.high >= 0:
            # Its stand-ins hide its worth, which shows instead in the harm of taking anything else.
            leads.append(beyond(worth, found.typical))
        return leads

    def lead_by_swaps(self, place: int, own: Figures) -> Estimate | None:
        """For a card with an uneven supply, how far it is above its peers by its swap gain alone."""
        supply = self.companies[place].supply
        return own.swap_gain.scaled(supply.takings) if supply and own.swap_gain else None

    def _reason_to_be_ahead(self, place: int, own: Figures) -> Reason:
        """Why being worth more than its peers would not show that it is too strong."""
        company = self.companies[place]
        if not company.peers:
            return "alone"
        if company.is_staple:
            return "staple"
        if company.is_a_bargain:
            return ""
        if company.is_dearer:
            return "dearer"
        lead = self.lead_by_swaps(place, own)
        is_better_by_swaps = lead is not None and lead.low > self.margin
        return "common" if company.supply_explains("strong") and not is_better_by_swaps else ""

    def _is_in_proportion(self, place: int, figures: Sequence[Figures], excuse: Reason) -> bool:
        """A card is, if its price is in line. An action is, if players are right to use the next one too."""
        company = self.companies[place]
        if excuse == "common":
            lead = self.lead_by_swaps(place, figures[place])
            return lead is not None and lead.high < self.margin
        if not self.subjects[place].is_an_action:
            return company.is_in_line
        losses = [figures[peer].barred_loss for peer in company.peers]
        return any(loss and loss.low > -self.margin for loss in losses)

    def _standard(self, place: int, figures: Sequence[Figures]) -> Estimate | None:
        """The worth that it should not fall far below. None stands for 0, which is the next best option's."""
        company = self.companies[place]
        worths = [worth for peer in company.peers if (worth := figures[peer].worth)]
        if len(worths) < FEWEST_PEERS:
            # Among so few, one card that is too strong would make an ordinary one seem weak.
            usual = middle([*worths, figures[place].worth])
            worths = [worth for worth in worths if excess(worth, usual).value <= self.margin]
        standard = middle(worths)
        return None if company.is_staple and standard and standard.value > 0 else standard


def _is_played(own: Figures) -> bool:
    return own.taken is not None and own.taken.value >= HARDLY_TAKEN


def _is_put_to_use(own: Figures) -> bool:
    """Players would miss it, or they like it and it is not shown to do them harm."""
    is_missed = own.barred_loss is not None and own.barred_loss.low > 0
    return is_missed or (own.is_taken_at_once and (own.worth is None or own.worth.high >= 0))


def _is_dead(
    own: Figures, peers: Sequence[Figures], rivals: Sequence[Estimate | None], margin: float
) -> bool | None:
    """Players hardly take it, and are right not to. None while that is open."""
    assert own.worth is not None and own.taken is not None
    if own.taken.low >= HARDLY_TAKEN or own.worth.low > 0:
        return False
    # Among equal cards a player may have favourites, so those that it takes must be clearly better.
    # But one that players would clearly do better without is no standard.
    sound = [peer for peer in peers if (peer.barred_loss or ZERO).high >= 0]
    leads = [beyond(peer.worth, own.worth) for peer in sound if peer.is_taken_at_once and peer.worth]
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


def _of_swing(own: Figures, typical: Estimate) -> CardVerdict:
    assert own.worth is not None
    above, below = (beyond(own.worth, typical.scaled(f)) for f in (SWING_RATIO, 1 / SWING_RATIO))
    if above.low > 0:
        return "strong"
    if below.high < 0:
        return "weak"
    is_answered = own.unanswered is None or own.unanswered.high <= MOSTLY_UNANSWERED
    return "fine" if is_answered and above.high < 0 < below.low else "undecided"

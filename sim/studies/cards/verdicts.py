"""From a subject's figures, and its fair line, to its verdict. docs/cards.md states the rules."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cache
from statistics import median
from typing import Literal

from sim.analysis.estimates import ZERO, Estimate, around
from sim.studies.cards.face_value import BARGAIN, IN_LINE, is_explained_by
from sim.studies.cards.figures import HARDLY_TAKEN, Figures
from sim.studies.cards.printed import expected_swings
from sim.studies.cards.standards import FairLine, Profile, fair_line, may_outshine_the_dear, without_bargains
from sim.studies.cards.subjects import Subject

CardVerdict = Literal["strong", "weak", "dead", "fine", "undecided"]
# Why a verdict is not simply that of the card's worth. Only stored studies have "staple" and "dearer".
Reason = Literal[
    "", "big", "alone", "useful later", "poor for this player", "never better", "never met", "too rare",
    "no experiment", "not random", "adapted", "always drawn", "one-sided", "stalls", "common", "scarce",
    "players differ", "needs skill", "no plan", "unsettled", "unused", "used by a plan", "no use", "printed",
    "early", "like a blank", "no effect shown", "collected",
    "staple", "dearer",
]  # fmt: skip
# What is wrong with the games themselves, if that keeps a card from showing what it does.
Flaw = Literal["", "one-sided", "stalls"]
FLAGS = ("strong", "dead", "weak")

# These are assumed. A card that is turned up is flagged if it swings its rounds by so many times more, or
# less, than the usual one of its kind; and is dead if nobody answers it this often.
SWING_RATIO, MOSTLY_UNANSWERED = 1.5, 0.5
# A card is out of reach if so many games never offer it, while the usual card is offered so many times.
ENOUGH_GAMES, ENOUGH_OFFERS = 500, 30
# A card has its place in the game if this share of the players take it, though hardly any at once.
OFTEN_TAKEN = 0.25
# In margins, and assumed: how far above the line a dealt card may be when it comes early, and how much more
# than at any time it must then be worth to count as better early.
EARLY_MARGINS, BETTER_EARLY = 2, 0.2
# The likely interval of a fair line, as a part of the one that holds for all cards.
_LIKELY_PART = 0.5


@dataclass(frozen=True)
class Judgement:
    verdict: CardVerdict
    reason: Reason = ""
    # The fair line at its cost, and that of the loss when barred.
    typical: Estimate | None = None
    typical_loss: Estimate | None = None
    # For one that is undecided, the flags that the games could not rule out.
    may_be: tuple[CardVerdict, ...] = ()
    line: FairLine | None = None
    loss_line: FairLine | None = None
    # For a card that is dealt: the usual worth of one of its cost that comes early, and the line of that.
    typical_early: Estimate | None = None
    early_line: FairLine | None = None

    @property
    def poor_flags(self) -> list[CardVerdict]:
        """Which of weak and dead it is, or may be."""
        return [flag for flag in (self.verdict, *self.may_be) if flag in ("weak", "dead")]

    @property
    def is_strong_for_these_players(self) -> bool:
        """Even if a retrained player has put that in doubt."""
        return self.verdict == "strong" or self.reason == "adapted"

    def left_open(self, reason: Reason, *may_be: CardVerdict) -> "Judgement":
        return replace(self, verdict="undecided", reason=reason, may_be=may_be)


def is_poor(verdict: CardVerdict, reason: Reason) -> bool:
    """Whether these players do badly with the card or never meet it, even if that is no flag."""
    return verdict in ("weak", "dead") or reason in ("poor for this player", "never met")


def beyond(estimate: Estimate, base: Estimate) -> Estimate:
    """The difference, with the two errors taken as independent. An interval may reach further to one side."""
    value = estimate.value - base.value
    below = math.hypot(estimate.value - estimate.low, base.high - base.value)
    above = math.hypot(estimate.high - estimate.value, base.value - base.low)
    return Estimate(value, value - below, value + above)


def excess(estimate: Estimate, typical: Estimate | None) -> Estimate:
    """A card is not strong merely because others do harm, so they count as 0 at least."""
    ends = astuple(typical or ZERO)
    return beyond(estimate, Estimate(*(max(end, 0.0) for end in ends)))


@dataclass(frozen=True)
class Judge:
    subjects: Sequence[Subject]
    profiles: Sequence[Profile]
    margin: float
    flaw: Flaw = ""
    # Where only a few subjects are tried again, each is held against the lines of its earlier judgement.
    earlier: Mapping[int, Judgement] = field(default_factory=dict)

    def judgements(
        self, places: Sequence[int], figures: Sequence[Figures], games: int
    ) -> dict[int, Judgement]:
        @cache
        def line_of(drawn_from: tuple[int, ...], measure: str) -> FairLine | None:
            places = without_bargains(drawn_from, self.subjects, self.profiles, figures, self.margin)
            return fair_line(places, self.subjects, figures, measure)

        def unjudged(place: int) -> Judgement:
            drawn_from, cost = self.profiles[place].line, self.subjects[place].cost
            if earlier := self.earlier.get(place):
                line, loss_line, early_line = earlier.line, earlier.loss_line, earlier.early_line
            elif len(self.profiles[place].field) == 1:
                return Judgement("undecided")
            else:
                measures = ("worth", "barred_loss", "early_worth")
                line, loss_line, early_line = (line_of(drawn_from, measure) for measure in measures)
            return Judgement(
                "undecided",
                typical=line.at(cost) if line else None,
                typical_loss=loss_line.at(cost) if loss_line else None,
                typical_early=early_line.at(cost) if early_line else None,
                line=line,
                loss_line=loss_line,
                early_line=early_line,
            )

        return {place: self._judgement(place, figures, games, unjudged(place)) for place in places}

    def _judgement(
        self, place: int, figures: Sequence[Figures], games: int, unjudged: Judgement
    ) -> Judgement:
        if self.subjects[place].is_a_place:
            # A board's places are meant to differ, so one is tried only until its worth is known.
            worth = figures[place].worth
            is_known = worth and worth.half_width < self.margin / 2
            return (
                replace(unjudged, verdict="fine")
                if is_known
                else replace(unjudged, may_be=("strong", "weak"))
            )
        found = self._for_this_player(place, figures, games, unjudged)
        if found.verdict in ("weak", "dead") and self._may_need_skill(place, figures):
            return found.left_open(found.reason or "poor for this player", found.verdict)
        flaw: Reason = self.flaw or ("always drawn" if figures[place].is_always_drawn else "")
        if flaw and (found.verdict == "fine" or (found.may_be and not found.reason)):
            return found.left_open(flaw, *found.may_be)
        return found

    def _for_this_player(
        self, place: int, figures: Sequence[Figures], games: int, found: Judgement
    ) -> Judgement:
        subject, own = self.subjects[place], figures[place]
        if subject.method is None:
            return Judgement("undecided", "no experiment")
        if not games:
            return Judgement("undecided", "too rare")
        if not own.meetings:
            is_priced_out = games >= ENOUGH_GAMES and self._is_priced_out(place, figures)
            return replace(found, verdict="dead" if is_priced_out else "undecided", reason="never met")
        if not own.is_random:
            return Judgement("undecided", "not random")
        if subject.method == "turn-up" and own.unanswered and own.unanswered.low > MOSTLY_UNANSWERED:
            return replace(found, verdict="dead")
        if own.worth is None:
            return replace(found, reason="too rare")
        if subject.method == "turn-up":
            return self._by_swing(place, figures, found)
        is_dead = self._is_dead(place, figures) if subject.method == "choice" else False
        if is_dead:
            return replace(found, verdict="dead")
        if len(self.profiles[place].field) > 1 and found.typical is None:
            return replace(found, reason="too rare")
        found = self._by_worth(place, figures, found, may_be_dead=is_dead is None)
        return found if found.verdict in FLAGS else self._by_early_worth(place, own, found)

    def _by_early_worth(self, place: int, own: Figures, found: Judgement) -> Judgement:
        """A dealt card's worth is the mean over all the moments at which it comes, which may hide a fault."""
        if not (own.worth and own.early_worth and found.typical_early):
            return found
        lead, limit = excess(own.early_worth, found.typical_early), EARLY_MARGINS * self.margin
        if lead.low > limit:
            return replace(found, verdict="strong", reason="early", may_be=())
        if found.verdict != "fine":
            return found
        # Any cheap card is better early than late, so a smaller lead counts only if the sheet agrees.
        is_good_value = (self.profiles[place].value_for_price or 0) > IN_LINE
        is_better_early = own.early_worth.value - own.worth.value > BETTER_EARLY * self.margin
        if is_good_value and is_better_early and lead.value > self.margin / 2:
            return found.left_open("early", "strong")
        likely_lead = excess(own.likely_early or own.early_worth, _likely(found.typical_early))
        return found.left_open("", "strong") if likely_lead.high >= limit else found

    def _by_swing(self, place: int, figures: Sequence[Figures], found: Judgement) -> Judgement:
        """Against the usual swing of its kind, unless its printed number says that it should differ."""
        own, usual = figures[place], found.typical
        if usual is None:
            return found.left_open("alone")
        assert own.worth is not None
        if (verdict := _of_swing(own, usual)) == "fine":
            return replace(found, verdict=verdict)
        swings = {other: swing for other in self.profiles[place].field if (swing := figures[other].worth)}
        by_numbers = {
            _of_swing(own, expected)
            for expected in expected_swings(place, self.subjects, swings)
            # A number that moves the line only a little must not just stretch the limit.
            if abs(own.worth.value - expected.value) < abs(expected.value - usual.value)
        }
        if "fine" in by_numbers:
            return replace(found, verdict="fine", reason="printed")
        return replace(found, verdict="undecided" if "undecided" in by_numbers else verdict)

    def _others(self, place: int) -> list[int]:
        return [other for other in self.profiles[place].field if other != place]

    def _is_dead(self, place: int, figures: Sequence[Figures]) -> bool | None:
        """Players hardly take it, and one who is bound to clearly loses. None while that is open."""
        own = figures[place]
        assert own.worth is not None and own.taken is not None
        likely = own.likely_worth or own.worth
        if own.taken.low >= HARDLY_TAKEN or likely.low > -self.margin:
            return False
        # Among equal cards a player may have favourites, so those that it takes must be clearly better.
        # But one that players would clearly do better without is no standard.
        favourites = [figures[other] for other in self._others(place) if figures[other].is_taken_at_once]
        leads = [
            beyond(other.worth, own.worth)
            for other in favourites
            if other.worth and (other.barred_loss or ZERO).high >= 0
        ]
        if (
            own.taken.high < HARDLY_TAKEN
            and own.worth.high < -self.margin / 2
            and all(lead.low > 0 for lead in leads)
        ):
            return True
        return False if any(lead.high < self.margin for lead in leads) else None

    def _is_priced_out(self, place: int, figures: Sequence[Figures]) -> bool:
        """It costs more than any card that comes up, and a player who saved for it would get poor value."""
        subject, value, others = (
            self.subjects[place],
            self.profiles[place].value_for_price,
            self._others(place),
        )
        costs = [self.subjects[other].cost or 0 for other in others if figures[other].meetings]
        is_dearest = subject.method == "choice" and (subject.cost or 0) > max(costs, default=math.inf)
        usual = median([figures[other].meetings for other in others if figures[other].meetings] or [0])
        return is_dearest and (value < 1 if value else not subject.numbers) and usual >= ENOUGH_OFFERS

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
        is_good_value = (self.profiles[place].value_for_price or 0) > IN_LINE
        return not is_explained_by(subject, used, is_size_telling=subject.needs_playing or is_good_value)

    def _by_worth(
        self, place: int, figures: Sequence[Figures], found: Judgement, may_be_dead: bool
    ) -> Judgement:
        """A flag must hold by the intervals for all cards. The likely ones are enough to rule one out."""
        own, margin = figures[place], self.margin
        assert own.worth is not None
        worth, loss = own.likely_worth or own.worth, own.likely_loss or own.barred_loss
        typical, typical_loss = (_likely(line) for line in (found.typical, found.typical_loss))
        leads = self._leads(place, own.worth, own.barred_loss, found.typical, found.typical_loss)
        is_ahead = any(lead.low > margin for lead in leads)
        may_be_ahead = any(
            lead.high >= margin for lead in self._leads(place, worth, loss, typical, typical_loss)
        )
        excuse = self._reason_to_be_ahead(place, figures) if may_be_ahead else ""
        if is_ahead and not excuse:
            return replace(found, verdict="strong")
        is_cleared = bool(excuse) and self._is_in_proportion(place, figures, excuse)
        if is_ahead and not is_cleared:
            return found.left_open(excuse, "strong")
        # It may be poor at its first offer, and yet have its moment.
        is_useful_later = (loss is not None and loss.low > margin / 2) or self._is_kept_for_later(place, own)
        is_scarce, lead = self.profiles[place].supply_explains("weak"), self.lead_by_swaps(place, own)
        may_be_poor = beyond(worth, typical or ZERO).low <= -margin
        if may_be_poor and is_scarce and lead and lead.low > -margin:
            may_be_poor, excuse = False, excuse or "scarce"
        elif beyond(own.worth, found.typical or ZERO).high < -margin and not is_useful_later:
            if loss is not None and loss.high >= margin / 2:
                return found.left_open("", "weak")
            if is_scarce and not (lead and lead.high < -margin):
                return found.left_open("scarce", "weak")
            return replace(found, verdict="weak")
        is_open: dict[CardVerdict, bool] = {
            "strong": may_be_ahead and not is_cleared,
            "weak": may_be_poor and not is_useful_later,
            "dead": may_be_dead,
        }
        if may_be := tuple(flag for flag in is_open if is_open[flag]):
            return replace(found, may_be=may_be, reason=excuse if may_be == ("strong",) else "")
        if excuse == "common" and excess(own.worth, found.typical).low <= 0:
            # Its worth was never shown to be above the line, so there is nothing to excuse.
            excuse = ""
        return replace(found, verdict="fine", reason=excuse or ("useful later" if may_be_poor else ""))

    def _is_kept_for_later(self, place: int, own: Figures) -> bool:
        """Many players wait for it, lose nothing by that, and get some value for its price."""
        is_wanted = own.taken is not None and own.taken.low >= OFTEN_TAKEN and not own.is_taken_at_once
        loss = own.barred_loss
        is_harmless = loss is not None and loss.high >= 0 and loss.low > -self.margin
        return is_wanted and is_harmless and self.gives_some_value(place)

    def gives_some_value(self, place: int) -> bool:
        """Half the usual for its price, or more. One that the rules hand out may be meant to give less."""
        return (
            self.subjects[place].is_handed_out or (self.profiles[place].value_for_price or 1) * BARGAIN >= 1
        )

    def _leads(
        self,
        place: int,
        worth: Estimate,
        loss: Estimate | None,
        typical: Estimate | None,
        typical_loss: Estimate | None,
    ) -> list[Estimate]:
        """How far it is above the fair line, by each measure."""
        leads = [excess(worth, typical), *([excess(loss, typical_loss)] if loss else [])]
        if self.has_stand_ins(place) and typical and worth.high >= 0:
            # Its stand-ins hide its worth, which shows instead in the harm of taking anything else.
            leads.append(beyond(worth, typical))
        return leads

    def has_stand_ins(self, place: int) -> bool:
        """Whether it is one of several like bargains. A player who is barred from it just takes another."""
        subject = self.subjects[place]
        if not self.profiles[place].is_a_bargain or subject.is_singled_out:
            return False
        bargains = (self.subjects[own] for own in self._others(place) if self.profiles[own].is_a_bargain)
        return len(subject.targets) > 1 or any(
            own.numbers.keys() == subject.numbers.keys() for own in bargains
        )

    def lead_by_swaps(self, place: int, own: Figures) -> Estimate | None:
        """For a card with an uneven supply, how far it is above the others by its swap gain alone."""
        supply = self.profiles[place].supply
        return own.swap_gain.scaled(supply.takings) if supply and own.swap_gain else None

    def _reason_to_be_ahead(self, place: int, figures: Sequence[Figures]) -> Reason:
        """Why being above the fair line would not show that it is too strong."""
        profile, subject = self.profiles[place], self.subjects[place]
        if len(profile.field) == 1:
            return "alone"
        if profile.is_a_bargain and not subject.is_an_action:
            return ""
        # A card whose numbers are too small for its price owes its worth to its text, if it has one.
        is_plain = profile.is_explained and bool(subject.numbers)
        may_owe_it_to_numbers = is_plain or (profile.value_for_price or 0) * IN_LINE >= 1
        is_big = profile.is_big and not may_outshine_the_dear(
            place, self.subjects, profile.line, figures, self.margin
        )
        if is_big and (subject.is_an_action or profile.is_dearest or may_owe_it_to_numbers):
            return "big"
        lead = self.lead_by_swaps(place, figures[place])
        is_better_by_swaps = lead is not None and lead.low > self.margin
        return "common" if profile.supply_explains("strong") and not is_better_by_swaps else ""

    def _is_in_proportion(self, place: int, figures: Sequence[Figures], excuse: Reason) -> bool:
        """A card is, if its price is in line. An action is, if players are right to use the next one too."""
        if excuse == "common":
            lead = self.lead_by_swaps(place, figures[place])
            return lead is not None and lead.high < self.margin
        if not self.subjects[place].is_an_action:
            return self.profiles[place].is_in_line
        used = [figures[other] for other in self._others(place) if _is_played(figures[other])]
        return any(own.barred_loss and own.barred_loss.low > -self.margin for own in used)


def _likely(typical: Estimate | None) -> Estimate | None:
    return typical and around(typical.value, _LIKELY_PART * typical.half_width)


def _is_played(own: Figures) -> bool:
    return own.taken is not None and own.taken.value >= HARDLY_TAKEN


def _is_put_to_use(own: Figures) -> bool:
    """Players would miss it, or they like it and it is not shown to do them harm."""
    is_missed = own.barred_loss is not None and own.barred_loss.low > 0
    return is_missed or (own.is_taken_at_once and (own.worth is None or own.worth.high >= 0))


def _of_swing(own: Figures, typical: Estimate) -> CardVerdict:
    assert own.worth is not None
    above, below = (beyond(own.worth, typical.scaled(f)) for f in (SWING_RATIO, 1 / SWING_RATIO))
    if above.low > 0:
        return "strong"
    if below.high < 0:
        return "weak"
    is_answered = own.unanswered is None or own.unanswered.high <= MOSTLY_UNANSWERED
    return "fine" if is_answered and above.high < 0 < below.low else "undecided"

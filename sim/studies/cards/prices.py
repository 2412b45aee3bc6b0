"""What each card should cost, and what the sheet's columns are worth in that coin.

In a sound sheet a card's cost follows its numbers, so the cards alone cannot show what a cost is worth. Their
costs are therefore moved, all at once, and the same players try them again.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sim.analysis.estimates import ALPHA, ZERO, Estimate, around, critical_z, mean_of
from sim.analysis.fits import robust_fit
from sim.errors import InputError
from sim.studies.cards.figures import Figures, sheet_terms
from sim.studies.cards.listing import Columns, card_set_of, settable_columns, settings_for
from sim.studies.cards.players import Expert
from sim.studies.cards.survey import Survey
from sim.studies.cards.trials import TrialResults, run_trials
from sim.studies.cards.verdicts import FLAGS, Judge, beyond, excess
from sim.studies.playing.step import Step

# The part of the step that finds what a cost is worth. The rest follows the flagged cards along their price.
RATE_SHARE, SEARCH_ROUNDS = 0.45, 2
# A cost is moved by about this part of the usual one, and by one step at least.
NUDGE = 0.2
FEWEST_PRICED = 4
# Where a change of so many steps is enough, this part of it is tried too.
LARGE_CHANGE, SMALLER_CHANGE = 3, 2 / 3
# A trial at another cost counts only if its interval reaches no further than this part of the first gap.
TELLING = 1 / 3
# In margins, from the fair line.
NEAR_THE_LIMIT = 0.7
# A price list needs so many cards for each of its terms.
CARDS_A_TERM = 2
# In place of a column's name: the rate for each column that a cost is spread over.
COST_PARTS = "parts of the cost"
_Z = critical_z(ALPHA)
# Where a verdict has one of these reasons, the card's worth says little about its cost.
_OTHER_CAUSES = (
    "big",
    "common",
    "scarce",
    "useful later",
    "needs skill",
    "poor for this player",
    "unused",
    "used by a plan",
    "collected",
    "early",
)


@dataclass(frozen=True)
class Rate:
    column: str
    # What one more of it adds to the fair cost; or to the worth, where costs are not known to matter.
    value: Estimate


@dataclass(frozen=True)
class PriceList:
    # How much nearer to the fair line one more of cost brings a card. None where that was not shown.
    worth_of_a_cost: Estimate | None
    rates: list[Rate]
    # How far the list's guess at a card typically misses, in the unit of the rates; and the share of the
    # differences between the cards that it explains.
    usual_miss: float
    explained: float


@dataclass(frozen=True)
class Prices:
    """The cards of one field that have a cost."""

    places: Sequence[int] = ()
    # What a card's worth loses by one more of cost.
    rate: Estimate | None = None
    # For each round of the search, by place: another cost that a card was tried at, and its worth there.
    tried: Sequence[Mapping[int, tuple[float, Estimate]]] = ()
    # By place: the cost and worth of a flagged card's counterpart. Such a card needs no search.
    counterparts: Mapping[int, tuple[float, Estimate]] = field(default_factory=dict)


@dataclass(frozen=True)
class Pricer:
    expert: Expert
    columns: Columns
    surveyed: Survey
    judge: Judge
    trials: TrialResults

    def prices(self, step: Step) -> Prices:
        subjects, variant = self.judge.subjects, self.trials.variant
        places = [
            place
            for place in _largest_field(self.judge, self.trials)
            if self.columns.costs
            and set(self.columns.costs) <= set(settable_columns(variant, subjects[place].cards))
        ]
        if len(places) < FEWEST_PRICED:
            return Prices(places)
        # Two costs in several columns may have the same sum, and yet not be as easy to pay.
        known = counterparts(places, self.judge, self.trials) if len(self.columns.costs) == 1 else {}
        prices = Prices(places, self._rate(places, step.step("rate", RATE_SHARE)), counterparts=known)
        for number in range(SEARCH_ROUNDS):
            prices = self._followed(prices, step.step(f"search {number}", 1 / (SEARCH_ROUNDS - number)))
        return prices

    @property
    def _least_step(self) -> float:
        cells = [
            cell
            for name in self.columns.costs
            for cell in card_set_of(self.trials.variant).cells_in(name).values()
        ]
        return math.gcd(*cells) or 1 if all(isinstance(cell, int) for cell in cells) else 0.1

    def _rounded(self, cost: float) -> float:
        return round(round(cost / self._least_step) * self._least_step, 6)

    def _worths_at(self, costs: Mapping[int, float], step: Step) -> dict[int, Figures]:
        """Where a cost has several columns, the largest cell takes the change, as far as it can."""
        subjects, variant, settings = self.judge.subjects, self.trials.variant, dict[str, float]()
        for place, cost in costs.items():
            cells, change = (
                card_set_of(variant).cards[subjects[place].cards[0]].cells,
                cost - (subjects[place].cost or 0),
            )
            for column in sorted(self.columns.costs, key=lambda name: -cells[name]):
                new = type(cells[column])(round(max(cells[column] + change, 0), 6))
                change -= new - cells[column]
                if new != cells[column]:
                    settings |= settings_for(variant, subjects[place].cards, column, new)
        try:
            with step.budget.paused():
                changed = self.expert.variant(settings)
            found = run_trials(changed, self.surveyed, self.judge, step, list(costs), looks=())
        except InputError:
            return {}
        return {place: found.figures[place] for place in costs if found.figures[place].error}

    def _rate(self, places: Sequence[int], step: Step) -> Estimate | None:
        """Half of the cards are made dearer and half cheaper, and then the other way round."""
        costs = np.array([self.judge.subjects[place].cost or 0 for place in places])
        nudge = max(self._rounded(NUDGE * float(np.median(costs))), self._least_step)
        signs = np.empty(len(places))
        signs[np.argsort(costs, kind="stable")] = (-1.0) ** np.arange(len(places))
        sheets = [
            dict(zip(places, np.maximum(costs + way * signs * nudge, 0).tolist(), strict=True))
            for way in (1, -1)
        ]
        first = self._worths_at(sheets[0], step.step("sheets", 0.5))
        second = self._worths_at(sheets[1], step.step("sheets"))
        if len(both := [place for place in first if place in second]) < FEWEST_PRICED:
            return None
        changes = np.array([sheets[0][own] - sheets[1][own] for own in both])
        losses = np.array([second[own].own_worth - first[own].own_worth for own in both])
        errors = np.array([math.hypot(first[own].error, second[own].error) for own in both])
        fit = robust_fit(changes[:, None], losses, errors)
        return around(float(fit.rates[0]), _Z * math.sqrt(fit.covariance[0, 0]))

    def _followed(self, prices: Prices, step: Step) -> Prices:
        """A card that is far from the fair line may not move towards it evenly, so it is tried nearer."""
        guesses = {
            place: self._next_cost(place, fair, prices)
            for place, fair in fair_costs(prices, self.judge, self.trials).items()
            if is_off_the_line(place, self.trials, self.judge.margin) and place not in prices.counterparts
        }
        moved = {place: cost for place, cost in guesses.items() if cost != self.judge.subjects[place].cost}
        found = self._worths_at(moved, step) if moved else {}
        tried = {place: (moved[place], around(own.own_worth, _Z * own.error)) for place, own in found.items()}
        return replace(prices, tried=[*prices.tried, tried])

    def _next_cost(self, place: int, fair: Estimate, prices: Prices) -> float:
        cost = self.judge.subjects[place].cost or 0
        for tried, gap in _gaps_when_tried(place, prices, self.trials):
            if _is_enough(tried - cost, gap) and abs(tried - cost) >= LARGE_CHANGE * self._least_step:
                return self._rounded(cost + SMALLER_CHANGE * (tried - cost))
        dearest = 1.5 * max(self.judge.subjects[own].cost or 0 for own in prices.places)
        return self._rounded(min(fair.value, dearest))


def counterparts(
    places: Sequence[int], judge: Judge, trials: TrialResults
) -> dict[int, tuple[float, Estimate]]:
    """A *counterpart* is a fine card that differs from a flagged one only by its cost.

    It shows that card at another cost, in far more games than a search can afford.
    """
    subjects, judged, found = judge.subjects, trials.judgements, {}
    fine = [
        (subjects[own], worth)
        for own in places
        if judged[own].verdict == "fine"
        and judged[own].reason not in _OTHER_CAUSES
        and (worth := trials.figures[own].worth)
    ]
    for place in (own for own in places if judged[own].verdict in FLAGS):
        cost, way = subjects[place].cost or 0, 1 if judged[place].verdict == "strong" else -1
        alike = [(own.cost or 0, worth) for own, worth in fine if own.is_like_but_for_cost(subjects[place])]
        if cures := [own for own in alike if way * (own[0] - cost) > 0]:
            found[place] = min(cures, key=lambda own: way * own[0])
    return found


def _distance(place: int, trials: TrialResults) -> Estimate:
    """From its line, to either side. For a card above it, a line below zero counts as zero."""
    typical, worth = trials.judgements[place].typical, trials.figures[place].worth
    if not (worth and typical):
        return ZERO
    return max(excess(worth, typical), beyond(typical, worth), key=lambda own: own.value)


def is_near_a_limit(place: int, trials: TrialResults, margin: float) -> bool:
    """Whether it is undecided, and more games may well flag it."""
    found = trials.judgements[place]
    is_open = found.verdict == "undecided" and found.reason in ("", "players differ")
    return is_open and _distance(place, trials).value > NEAR_THE_LIMIT * margin


def is_off_the_line(place: int, trials: TrialResults, margin: float) -> bool:
    """Whether it is flagged; or is near a limit, and clearly not on its line."""
    is_clear = is_near_a_limit(place, trials, margin) and _distance(place, trials).low > 0
    return is_clear or trials.judgements[place].verdict in FLAGS


def _gaps_when_tried(place: int, prices: Prices, trials: TrialResults) -> list[tuple[float, Estimate]]:
    """The other costs that it was tried at, each with how far it then lay above its line."""
    line = trials.judgements[place].line
    tried = (own[place] for own in (prices.counterparts, *prices.tried) if place in own)
    return [(cost, beyond(worth, line.at(cost))) for cost, worth in tried] if line else []


def _is_enough(change: float, gap: Estimate) -> bool:
    """Whether a card may have reached its line by this change of its cost."""
    return gap.low <= 0 if change > 0 else gap.high >= 0


def _largest_field(judge: Judge, trials: TrialResults) -> list[int]:
    """Of the cards that have a worth."""
    fields: dict[int, list[int]] = {}
    for place, subject in enumerate(judge.subjects):
        if subject.cards and not subject.is_a_group and trials.figures[place].error:
            fields.setdefault(judge.profiles[place].field[0], []).append(place)
    return max(fields.values(), key=len, default=[])


def _pull(prices: Prices, trials: TrialResults, place: int) -> Estimate | None:
    """One more of cost takes from a card's worth, and may also raise the line that it is held against."""
    line = trials.judgements[place].line
    pull = prices.rate and line and prices.rate.shifted(line.slope)
    return pull if pull and pull.low > 0 else None


def fair_costs(prices: Prices, judge: Judge, trials: TrialResults) -> dict[int, Estimate]:
    """Those at which the cards would lie on their lines. A card has none if its worth has another cause."""
    found = {}
    for place in prices.places:
        judgement, own, cost = (
            trials.judgements[place],
            trials.figures[place],
            judge.subjects[place].cost or 0,
        )
        if not ((pull := _pull(prices, trials, place)) and judgement.line and own.likely_worth):
            continue
        if judgement.reason in _OTHER_CAUSES:
            continue
        gap = beyond(own.likely_worth, judgement.line.at(cost))
        fair = fair_cost(cost, gap, pull, _gaps_when_tried(place, prices, trials))
        # Where most cards are dead the line runs through them, and lying on it does not revive a card.
        if fair.high < cost or judgement.verdict != "dead":
            found[place] = fair
    return found


def fair_cost(
    cost: float, gap: Estimate, pull: Estimate, tried: Sequence[tuple[float, Estimate]]
) -> Estimate:
    """A dear card's worth levels off, so a cost beyond the first that is enough would only mislead."""
    # In a long list a card is seldom met, and a short trial of it says less than the rate of all cards.
    tried = [(own, nearer) for own, nearer in tried if nearer.half_width < TELLING * abs(gap.value)]
    enough = min(
        (abs(own - cost) for own, nearer in tried if _is_enough(own - cost, nearer)), default=math.inf
    )
    guesses = []
    for other_cost, nearer in tried:
        if abs(other_cost - cost) <= enough:
            own_pull = (gap.value - nearer.value) / (other_cost - cost)
            guesses.append(_closing(other_cost, nearer, pull.scaled(max(own_pull / pull.value, 0.5))))
    return mean_of(guesses or [_closing(cost, gap, pull)])


def _closing(cost: float, gap: Estimate, pull: Estimate) -> Estimate:
    """The cost that would close the gap that there is at this one."""
    ends = [end / rate for end in (gap.low, gap.high) for rate in (pull.low, pull.high)]
    return Estimate(*(max(cost + change, 0.0) for change in (gap.value / pull.value, min(ends), max(ends))))


def price_list(prices: Prices, judge: Judge, trials: TrialResults) -> PriceList | None:
    """In costs where most cards have a fair one, and otherwise in worth."""
    fair, places = fair_costs(prices, judge, trials), _largest_field(judge, trials)
    if is_in_costs := 2 * len(fair) > len(places):
        places = list(fair)
        values, errors = np.array([(own.value, own.half_width / _Z) for own in fair.values()]).T
    else:
        values, errors = (
            np.array([(trials.figures[p].own_worth, trials.figures[p].error) for p in places])
            .reshape(-1, 2)
            .T
        )
    subjects = [judge.subjects[place] for place in places]
    columns, terms = sheet_terms(subjects)
    if not columns or len(places) < CARDS_A_TERM * (terms.shape[1] + 1) or not values.var():
        return None
    if max(parts := [own.cost_parts for own in subjects]) > 1:
        # Six gems of one colour are harder to pay than two each of three. Without this term, that would be
        # put down to whatever such cards have more of, and could make points seem a drawback.
        columns, terms = [COST_PARTS, *columns], np.column_stack([parts, terms])
    if not is_in_costs:
        terms = np.column_stack([terms, [own.cost or 0 for own in subjects]])
    # Dropping the terms that seem to add nothing would make the others look surer than they are.
    varying = np.flatnonzero(terms.std(axis=0)).tolist()
    fit = robust_fit(terms[:, varying], values, errors)
    rates = [
        Rate(columns[term], rate)
        for term, rate in zip(varying, fit.rate_estimates(), strict=True)
        if term < len(columns)
    ]
    misses = values - fit.expected
    return PriceList(
        _pull(prices, trials, places[0]) if is_in_costs else None,
        rates,
        float(np.median(abs(misses))),
        max(1 - float(misses.var() / values.var()), 0.0),
    )

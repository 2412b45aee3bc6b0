"""What each card is held against: the fair line of its field, and what the sheet says of its price."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from sim.analysis.estimates import Estimate, around
from sim.analysis.fits import median_line
from sim.studies.cards.face_value import BARGAIN, IN_LINE, is_explained_by, values_for_price
from sim.studies.cards.figures import HARDLY_TAKEN, Figures
from sim.studies.cards.subjects import Subject, fields_of
from sim.studies.cards.supply import UnevenSupply, uneven_supplies
from sim.studies.cards.tallies import Tally

# These are assumed. A line slopes only among so many cards, with so many different costs.
FEWEST_FOR_A_SLOPE, FEWEST_COSTS = 5, 3
# A kind with so many families has a line of its own.
FEWEST_OF_A_KIND = 15
# A card is taken in bulk if those who take it have so many in a game.
IN_BULK = 1.5
# A share of all players.
NEARLY_EVERYONE = 0.8
# A named option that is picked this often leaves no real choice.
NEARLY_ALWAYS = 0.75
# So many cards that cost as much or more show what a big card may be worth. Assumed.
FEWEST_AS_DEAR = 8
# The median of a sample varies so many times as much as its mean.
_MEDIANS_ERROR = 1.25


@dataclass(frozen=True)
class Profile:
    """What the sheet and ordinary games say of a subject, before any trial."""

    # The places of all that are measured in its way; and of those that its fair line is drawn from.
    field: Sequence[int]
    line: tuple[int, ...]
    # As `values_for_price` gives it.
    value_for_price: float | None = None
    # Whether it does nothing that the sheet does not show on other cards too.
    is_explained: bool = False
    # Whether it is meant to count for more than most: it is dearer, or taken many times a game, or needed
    # by nearly everyone though it gives no more than usual.
    is_big: bool = False
    is_dearest: bool = False
    supply: UnevenSupply | None = None

    @property
    def is_a_bargain(self) -> bool:
        return (self.value_for_price or 0) > BARGAIN

    @property
    def is_in_line(self) -> bool:
        return self.is_explained and self.value_for_price is not None and self.value_for_price <= IN_LINE

    @property
    def yardsticks(self) -> frozenset[int]:
        """Those over which its swap gain is measured. Only a card with an uneven supply has any."""
        return self.supply.yardsticks if self.supply else frozenset()

    def supply_explains(self, verdict: str) -> bool:
        """Whether its number of copies alone could make it seem so."""
        kind = self.supply and self.supply.kind
        return (kind, verdict) in (("common", "strong"), ("scarce", "weak"))


@dataclass(frozen=True)
class FairLine:
    """The usual figure for a card of each cost."""

    slope: float
    intercept: float
    # How far it may be off at the usual cost, and how far from that cost it is about twice as far off.
    half_width: float
    usual_cost: float = 0.0
    spread_of_costs: float = np.inf
    # The subjects that it is drawn from.
    places: Sequence[int] = ()

    def at(self, cost: float | None) -> Estimate:
        distance = ((cost or 0) - self.usual_cost) / self.spread_of_costs
        return around(
            self.intercept + self.slope * (cost or 0), self.half_width * float(np.hypot(1, distance))
        )


def profiles_of(subjects: Sequence[Subject], survey: Tally) -> list[Profile]:
    profiles: dict[int, Profile] = {}
    for field in fields_of(subjects):
        own = [subjects[place] for place in field]
        values = dict(zip(field, values_for_price(own), strict=True))
        kinds = Counter(kind for kind, _ in {(subject.kind, subject.family) for subject in own})
        everyone = tuple(field)
        lines = {
            kind: tuple(place for place in field if subjects[place].kind == kind)
            for kind, families in kinds.items()
            if families >= FEWEST_OF_A_KIND
        }
        for place in field:
            profiles[place] = Profile(field, lines.get(subjects[place].kind, everyone), values[place])
        if own[0].method == "choice":
            profiles |= _of_choices({place: profiles[place] for place in field}, subjects, survey)
    return [profiles[place] for place in range(len(subjects))]


def _of_choices(
    profiles: dict[int, Profile], subjects: Sequence[Subject], survey: Tally
) -> dict[int, Profile]:
    costs, supplies = (
        [subjects[place].cost or 0 for place in profiles],
        uneven_supplies(list(profiles), subjects, survey),
    )
    usual_cost, picked, taken = median(costs), survey["picked"], survey["taken"]
    dearest = max(
        (cost for own, cost in zip(profiles, costs, strict=True) if taken.numerators[own]), default=0
    )

    def is_big(place: int, subject: Subject) -> bool:
        if subject.is_an_action:
            return (taken.value(place) or 0) >= HARDLY_TAKEN and (picked.value(place) or 0) < NEARLY_ALWAYS
        is_in_bulk = picked.numerators[place] > IN_BULK * taken.numerators[place] and place not in supplies
        if any(_outdoes(subject, subjects[other]) for other in profiles):
            return False
        is_needed = (survey["met"].value(place) or 0) * (taken.value(place) or 0) >= NEARLY_EVERYONE
        is_modest = 0 < (profiles[place].value_for_price or 0) <= 1 and not subject.has_a_text_to_play
        return subject.cost is not None and bool(
            subject.cost > usual_cost or is_in_bulk or (is_needed and is_modest)
        )

    return {
        place: replace(
            profile,
            is_explained=is_explained_by(
                subjects[place], (subjects[own] for own in profiles if own != place)
            ),
            is_big=is_big(place, subjects[place]),
            is_dearest=(subjects[place].cost or 0) >= dearest > usual_cost,
            supply=supplies.get(place),
        )
        for place, profile in profiles.items()
    }


def _outdoes(card: Subject, other: Subject) -> bool:
    """Whether it is the other card with better numbers, for no more."""
    if card.marks != other.marks or card.numbers == other.numbers:
        return False
    return (card.cost or 0) <= (other.cost or 0) and card.has_numbers_as_good_as(other)


def may_outshine_the_dear(
    place: int, subjects: Sequence[Subject], line: Sequence[int], figures: Sequence[Figures], margin: float
) -> bool:
    """For a card in the dearer half: whether it may be a margin above most that cost no less."""
    cost, own = subjects[place].cost or 0, figures[place].likely_worth or figures[place].worth
    as_dear = [other for other in line if other != place and (subjects[other].cost or 0) >= cost]
    worths = [worth.value for other in as_dear if (worth := figures[other].worth)]
    if not own or not FEWEST_AS_DEAR <= len(worths) < len(line) / 2:
        return False
    return bool(own.high > np.quantile(worths, 0.75) + margin)


def without_bargains(
    places: Sequence[int],
    subjects: Sequence[Subject],
    profiles: Sequence[Profile],
    figures: Sequence[Figures],
    margin: float,
) -> list[int]:
    """Overpowered cards must not set the standard for each other.

    A bargain may have a catch in its text, so it stays if it is level with a card of its cost.
    """
    worths = {place: worth.value for place in places if (worth := figures[place].worth)}
    ordinary = [place for place in worths if not profiles[place].is_a_bargain]

    def is_level(place: int) -> bool:
        alike = (other for other in ordinary if subjects[other].cost == subjects[place].cost)
        return any(abs(worths[other] - worths[place]) <= margin / 2 for other in alike)

    return [place for place in worths if not (profiles[place].is_a_bargain and ordinary) or is_level(place)]


def fair_line(
    places: Sequence[int], subjects: Sequence[Subject], figures: Sequence[Figures], measure: str
) -> FairLine | None:
    """`measure` names one of the figures. Identical cards are one subject, and so count once."""
    points = [
        (subjects[place].cost or 0, own.value, own.half_width)
        for place in places
        if (own := getattr(figures[place], measure)) and figures[place].is_random
    ]
    if not points:
        return None
    costs, values, widths = np.array(points).T
    has_slope = len(costs) >= FEWEST_FOR_A_SLOPE and len(set(costs)) >= FEWEST_COSTS
    half_width = float(np.median(widths)) * min(_MEDIANS_ERROR / len(costs) ** 0.5, 1)
    spread = float(costs.std()) if has_slope else np.inf
    return FairLine(*median_line(costs, values, has_slope), half_width, float(costs.mean()), spread, places)

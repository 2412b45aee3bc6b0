"""How a variant differs from its baseline."""

import math
from dataclasses import dataclass, field, fields, replace

from sim.analysis.differences import Comparison
from sim.analysis.estimates import ZERO, Estimate
from sim.results.outcomes import Averaged, Outcomes

# Rivals are compared on the first side, the gap, length, ties and stalls; others on no more measures.
MEASURES = 5


@dataclass(frozen=True)
class Difference:
    """The variant less the baseline. A measure is None unless both have it."""

    paired: bool
    games: int
    # How far seat 1, or the first team, is above the average of the sides.
    first_seat: Estimate | None
    gap: Estimate | None
    length: Estimate
    ties: Estimate
    stalls: Estimate
    role_gap: Estimate | None = None
    # For seats that play together.
    win_rate: Estimate | None = None
    score: Estimate | None = None
    columns: dict[str, Estimate] = field(default_factory=dict)

    def measure(self, name: str) -> Estimate | None:
        """The change in what a goal names, where that is measured."""
        own = {"gap": self.gap, "roles": self.role_gap, "win": self.win_rate, "score": self.score}
        own |= {"length": self.length, "ties": self.ties, "stalls": self.stalls}
        return own.get(name) or self.columns.get(name)


def difference(base: Outcomes, variant: Outcomes, averaged: Averaged, alpha: float) -> Difference:
    """`alpha` is for all of the usual measures together, and again for all of the game's own columns."""
    comparison = variant.paired or Comparison.unpaired(base.moments, variant.moments)
    both, records = (base, variant), (base.record, variant.record)
    spans = (records[0].scoring.unit.span, records[1].scoring.unit.span)
    has_role_gap = all(record.scoring.rotates_roles for record in records)
    each = alpha / (MEASURES + 1 if has_role_gap else MEASURES)

    def of_share(family: str, name: str, level: float = each) -> Estimate:
        before, after = ({side.places[family][name]: 1.0} for side in both)
        return comparison.bounded(before, after, 1.0, level)

    def of_gap(among: str) -> Estimate | None:
        before, after = (list(side.present(f"payoffs of {among}").values()) for side in both)
        is_met = comparison.joint.fewest_present([*before, *(comparison.base_size + p for p in after)] or [0])
        return (
            comparison.gap(before, after, spans, each)
            if is_met and min(len(before), len(after)) > 1
            else None
        )

    def of_column(name: str) -> Estimate:
        level, kind = alpha / len(averaged), averaged[name][0].type
        if kind == "bool":
            return of_share("columns", name, level)
        before, after = (side.places["columns"][name] for side in both)
        return comparison.average(before, after, math.inf, level, kind != "double")

    longest = max(record.max_length for record in records)
    change = Difference(
        paired=variant.paired is not None,
        games=variant.paired_games or variant.games,
        first_seat=None,
        gap=None,
        length=comparison.average(base.place("length"), variant.place("length"), longest, each, True),
        ties=of_share("game", "ties"),
        stalls=of_share("game", "stalls"),
        role_gap=of_gap("roles"),
        columns={name: of_column(name) for name in averaged if name not in base.unusable | variant.unusable},
    )
    if not any(record.scoring.has_rivals for record in records):
        change = replace(
            change, win_rate=of_share("wins of seats", "1"), score=_of_score(comparison, *both, each)
        )
    elif records[0].scoring.sides == records[1].scoring.sides:
        sides = records[0].scoring.sides
        if gap := of_gap(sides):
            change = replace(change, gap=gap, first_seat=_of_first_side(comparison, *both, each))
    is_the_same = variant.paired and variant.is_as_baseline and variant.record.plays_like(base.record)
    return _as_nothing(change) if is_the_same else change


def _of_first_side(comparison: Comparison, base: Outcomes, variant: Outcomes, alpha: float) -> Estimate:
    def above_average(side: Outcomes) -> dict[int, float]:
        scoring = side.record.scoring
        places = list(side.present(f"payoffs of {scoring.sides}").values())
        return {place: scoring.unit.span * ((place == places[0]) - 1 / len(places)) for place in places}

    scorings = [side.record.scoring for side in (base, variant)]
    # Where one win is always shared out, the average is fixed, and the change has half the room.
    is_fixed = all(scoring.shares_out_one_win for scoring in scorings)
    bound = max(scoring.unit.span for scoring in scorings) * (1 if is_fixed else 2)
    return comparison.bounded(above_average(base), above_average(variant), bound, alpha)


def _of_score(comparison: Comparison, base: Outcomes, variant: Outcomes, alpha: float) -> Estimate:
    before, after = base.place("score"), variant.place("score")
    ends = [end for side in (base, variant) for end in side.record.scoring.score_range or ()]
    if not ends:
        return comparison.average(before, after, math.inf, alpha, False)
    return comparison.bounded({before: 1.0}, {after: 1.0}, max(ends) - min(ends), alpha)


def _as_nothing(change: Difference) -> Difference:
    """For variants that are the same in everything but name."""
    measured = [own.name for own in fields(change) if isinstance(getattr(change, own.name), Estimate)]
    return replace(change, **dict.fromkeys(measured, ZERO), columns=dict.fromkeys(change.columns, ZERO))  # type: ignore[arg-type]

"""The measures that a goal or a limit may name, and how near a variant comes to each."""

from collections.abc import Iterable, Sequence

from sim.analysis.estimates import Estimate
from sim.errors import InputError, blamed_on, unknown
from sim.experiments.aims import GAPS, Aims, Goal, Limit
from sim.experiments.tolerances import check_margin_in
from sim.model.scoring import Scoring
from sim.runs.manifest import ColumnRecord

BUILT_IN = ("win", "length", "ties", "stalls", *GAPS)
# Comparisons measure this many of the game's own columns, and any others that a goal or a limit names.
MOST_OWN_COLUMNS = 60
_EVERY_RUNS = ("game", "variant", "players", "winner", "length", "ending", "halfway_leader")
# Even a game of fixed length has an interval, which must not break a limit of just that length.
LENGTH_SLACK = 0.01


def averageable(columns: Sequence[ColumnRecord]) -> dict[str, list[ColumnRecord]]:
    """Each numeric column by its name; and under a name without the seat's number, those of all seats."""
    found: dict[str, list[ColumnRecord]] = {}
    numeric = [c for c in columns if c.type != "string" and c.family not in _EVERY_RUNS]
    for column in numeric:
        if column.seat:
            found.setdefault(column.name.rpartition("_")[0], []).append(column)
    found |= {column.name: [column] for column in numeric}
    return {name: stored for name, stored in found.items() if name not in BUILT_IN}


def own_columns(columns: Sequence[ColumnRecord]) -> list[str]:
    """Those that the game has declared. Where seats would make too many, their mean stands for them."""
    own = [c for c in columns if c.family not in ("win", "score", "lead_changes")]
    names = [name for name, stored in averageable(own).items() if stored[0].name == name]
    if len(names) > MOST_OWN_COLUMNS:
        names = [
            name for name, stored in averageable(own).items() if stored[0].name != name or not stored[0].seat
        ]
    return names[:MOST_OWN_COLUMNS]


def is_a_share(measure: str, scoring: Scoring, columns: Sequence[ColumnRecord]) -> bool:
    if measure in BUILT_IN:
        return measure != "length" and (measure not in GAPS or scoring.unit.is_share)
    return any(c.type == "bool" or c.family == "win" for c in averageable(columns).get(measure, ()))


def usual_goal(scorings: Sequence[Scoring], aims: Aims) -> Goal | None:
    """None for games against the game without a target, since nothing says how hard those should be."""
    if aims.goal:
        return aims.goal
    if aims.target:
        return Goal(scorings[0].result_measure, sum(aims.target) / 2)
    if not any(scoring.has_rivals for scoring in scorings):
        return None
    return Goal("roles" if all(scoring.rotates_roles for scoring in scorings) else "gap")


def check_aims(aims: Aims, scorings: Sequence[Scoring], columns: Sequence[ColumnRecord], game: str) -> None:
    """Refuse what these variants cannot measure."""
    unit = scorings[0].unit
    check_margin_in(unit, aims.margin)
    if aims.target:
        if all(scoring.has_rivals for scoring in scorings):
            raise InputError(
                f"A target is the win rate wanted of a solo or co-operative game, and in {game} the players "
                "are rivals. To aim at seat 1's or the first team's win share, give a goal such as win=0.6.",
                key="target",
            )
        low, high = sorted((unit.worst, unit.best))
        if not low <= aims.target[0] < aims.target[1] <= high:
            example = "0.5..0.7 is 50% to 70%" if unit.is_share else f"it is counted in {unit.name}"
            raise InputError(f"The target must lie within {low:g}..{high:g}: {example}.", key="target")
    named = [("limits", limit.measure, limit.bound) for limit in aims.limits]
    for key, measure, value in named + ([("goal", aims.goal.measure, aims.goal.aim)] if aims.goal else []):
        with blamed_on(key):
            _check_measure(measure, scorings, columns, game)
            is_allowed = isinstance(value, str) or (0 < value < 1 if key == "limits" else 0 <= value <= 1)
            if is_a_share(measure, scorings[0], columns) and not is_allowed:
                raise InputError(
                    f"A {key.rstrip('s')} on {measure} is a share above 0 and below 1 (0.01 is one game in "
                    f"100), not {value:g}."
                )


def _check_measure(
    measure: str, scorings: Sequence[Scoring], columns: Sequence[ColumnRecord], game: str
) -> None:
    has_rivals = any(scoring.has_rivals for scoring in scorings)
    lacks = {
        "roles": (any(s.rotates_roles for s in scorings), "no roles that rotate through the seats"),
        "teams": (any(s.teams for s in scorings), "no teams"),
        **dict.fromkeys(("gap", "seats", "ties"), (has_rivals, "no rivals")),
    }
    known = [name for name in (*BUILT_IN, *averageable(columns)) if lacks.get(name, (True,))[0]]
    if measure in lacks and measure not in known:
        raise InputError(
            f"As it is played here, {game} has {lacks[measure][1]}. Choose from: {', '.join(known[:30])}."
        )
    if measure not in known:
        raise unknown("measure", measure, known, f"for {game}")


def named_columns(goal: Goal | None, limits: Iterable[Limit]) -> list[str]:
    return [aim.measure for aim in (goal, *limits) if aim and aim.measure not in BUILT_IN]


def miss(goal: Goal, estimate: Estimate) -> Estimate:
    """How far a measure is from its goal, so that less is better. For `max` that is its negative."""
    if isinstance(goal.aim, str):
        return estimate if goal.aim == "min" else estimate.scaled(-1)
    away = estimate.shifted(-goal.aim)
    return Estimate(abs(away.value), max(away.low, -away.high, 0.0), max(away.high, -away.low))


def excess(limit: Limit, estimate: Estimate | None) -> float:
    """How far beyond the limit the estimate is, as a share of it; 0 within it."""
    if estimate is None:
        return 1.0
    over = (estimate.value - limit.bound) * (1 if limit.is_ceiling else -1)
    return max(over, 0.0) / max(abs(limit.bound), 0.01)


def holds(limit: Limit, estimate: Estimate | None) -> bool:
    """Whether the whole interval keeps the limit."""
    if estimate is None or excess(limit, estimate):
        return False
    beyond = estimate.high - limit.bound if limit.is_ceiling else limit.bound - estimate.low
    return beyond <= (LENGTH_SLACK if limit.measure == "length" else 0)

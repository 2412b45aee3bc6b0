"""How a game goes, round by round."""

from sim.model.scoring import Scoring
from sim.report import words
from sim.report.page import Bands, Figure, Grid
from sim.report.wording import wording_of
from sim.results.charts import Profile
from sim.results.curves import DECIDED, Curve, Deciding


def progression_figures(profile: Profile, scoring: Scoring) -> list[Figure]:
    if not (found := profile.progression):
        return []
    figures = [_curve_figure(curve, found.games, profile.score_unit, scoring) for curve in found.curves]
    return figures[:1] + ([_deciding_figure(found.deciding)] if found.deciding else []) + figures[1:]


def _curve_figure(curve: Curve, games: int, score_unit: str, scoring: Scoring) -> Figure:
    winners, rest, everybody = wording_of(scoring).curve_names
    names = winners, everybody if curve.is_shared else rest
    series = {name: own for name, own in zip(names, (curve.winners, curve.others), strict=True) if own}
    subject = words.capital(curve.name.replace("_", " "))
    rows = [
        [f"{number:g}", name, *(f"{value:g}" for value in (own.value, own.low, own.high))]
        for name, points in series.items()
        for number, own in points
    ]
    title = f"{subject} by round"
    if len(series) > 1:
        title += f": {names[0].lower()} against {names[1].lower()}"
    return Figure(
        title,
        Bands(dict(series), "After round", f"Score ({score_unit})" if curve.name == "score" else subject),
        Grid(["Round", "", "Median", "Lower quartile", "Upper quartile"], rows),
        f"Each line is the median, and its band holds the middle half. Of the first {games:,} games, each "
        "round counts those that were still going.",
    )


def _deciding_figure(deciding: Deciding) -> Figure:
    stage, often = deciding.decided_at, f"{DECIDED * 10:g} games in 10"
    title = f"The game stays open to its end: just before it, the leader still wins under {often}"
    if stage is not None:
        when = f"about round {max(round(stage * deciding.usual_rounds), 1)} of {deciding.usual_rounds:.0f}"
        title = (
            f"In effect decided {stage:.0%} of the way through, {when}: from then on the leader wins {often} "
            "or more"
        )
    points = [(100 * own, chance) for own, chance in deciding.chances]
    marks = [(DECIDED, "Decided"), (deciding.even, "Even")]
    return Figure(
        title,
        Bands(
            {"The leader": points},
            "How far the game has come (%)",
            "The leader goes on to win (%)",
            marks,
            100,
        ),
        Grid(
            ["Game played", "The leader wins"],
            [[f"{own:.0f}%", words.percent(chance)] for own, chance in points],
        ),
        f"From {deciding.games:,} games that one side won. Sides that share the lead count in equal parts.",
    )

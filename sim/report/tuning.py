"""A search's outcome in words. Every figure is from the confirming run."""

from collections.abc import Sequence

from sim.report import comparison, words
from sim.report.figures import shares_figure
from sim.report.page import Block, Callout, Grid
from sim.studies.tuning.goals import TunedAgent, TunedRules
from sim.studies.tuning.space import Limit


def rules_lead(tuned: TunedRules, limits: Sequence[Limit], margin: float) -> list[Block]:
    base, winner = tuned.confirmed[0], tuned.winner
    who, gap = words.who_played(base), words.points(base.gap)
    if winner is None:
        callout = Callout(
            "no winner",
            "undecided",
            f"No finalist clearly keeps {words.listed([*map(str, limits)])}.",
            _method(tuned),
        )
    elif winner is base:
        among = f" that keep {words.listed([*map(str, limits)])}" if limits else ""
        text = f"Keep the rules as they stand: with {who}, the best and worst seats are {gap} apart. "
        if len(tuned.confirmed) > 1:
            text += f"Of the search’s best changes{among}, none is clearly fairer."
        text = text.strip()
        callout = Callout(base.verdict, base.verdict, text, _method(tuned))
    else:
        text = f"Use {winner.name}: with {who}, the best and worst seats are "
        text += f"{words.points(winner.gap)} apart, against {gap} now."
        if broken := [str(limit) for limit in limits if not limit.holds(base)]:
            text += f" The rules as they stand do not clearly keep {words.listed(broken)}."
        callout = Callout(winner.verdict, winner.verdict, text, _method(tuned))
    tables = comparison.lead(tuned.confirmed, margin, tuned.run.manifest.game.length_unit)
    return [callout, *(block for block in tables if isinstance(block, Grid))]


def agent_lead(tuned: TunedAgent) -> list[Block]:
    (start, before), after = next(iter(tuned.confirmed.items())), tuned.confirmed[tuned.winner]
    even = 1 / tuned.run.manifest.variants[0].players
    title = f"Of the finalists, {tuned.winner} won most against {tuned.opponent}"
    text = f"{title}: {words.percent(after)} over all seats, where {words.plain_percent(even)} is even."
    if tuned.winner != start:
        text += f" Untuned, {start} wins {words.percent(before)}."
    else:
        text = f"No setting that was tried beat the starting one. {text}"
    if rivals := sum(share.high >= after.low for share in tuned.confirmed.values()) - 1:
        text += f" The winner’s interval overlaps those of {words.counted(rivals, 'other finalist')}."
    figure = shares_figure(title, list(tuned.confirmed.items()), "Win share (%)", [(even, "Even")])
    return [Callout("tuned", "", text, _method(tuned)), figure.numbers, figure]


def _method(tuned: TunedRules | TunedAgent) -> str:
    search, games = tuned.search, tuned.run.counts[0]
    scope = "every valid one in the ranges" if search.is_exhaustive else "not every one in the ranges"
    return (
        f"The search tried {words.counted(len(search.candidates), 'candidate')}, {scope}. "
        f"The figures are from {words.counted(games, 'fresh deal')} of the best few."
    )

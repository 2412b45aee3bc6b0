"""A search's outcome in words. Every figure is from the confirming run."""

from dataclasses import asdict, replace
from typing import Any

from sim.report import comparison, words
from sim.report.figures import shares_figure
from sim.report.page import Block, Callout, Grid
from sim.results.tuning import TunedAgent, TunedRules


def tuning_lead(tuned: TunedRules | TunedAgent, margin: float, length_unit: str) -> list[Block]:
    return _rules_lead(tuned, margin, length_unit) if isinstance(tuned, TunedRules) else _agent_lead(tuned)


def tuning_data(tuned: TunedRules | TunedAgent, confirming_seed: int) -> dict[str, Any]:
    search = tuned.search
    data = {"search_seed": search.seed, "confirming_seed": confirming_seed, "tried": search.tried}
    if isinstance(tuned, TunedAgent):
        shares = {label: asdict(share) for label, share in tuned.confirmed.items()}
        found: dict[str, Any] = {"winner": tuned.winner, "opponent": search.opponent, "confirmed": shares}
    else:
        found = {"winner": tuned.winning_variant, "changes": tuned.changes, "limits": search.limits}
        found["confirmed"] = [asdict(summary) for summary in tuned.confirmed]
    return found | data | {"exhaustive": search.is_exhaustive}


def _rules_lead(tuned: TunedRules, margin: float, length_unit: str) -> list[Block]:
    base, winner, limits = tuned.confirmed[0], tuned.winner, tuned.limits
    who, gap = words.who_played(base), words.points(base.gap)
    stalling = words.stalling_sentence(tuned.confirmed, "finalist")
    if winner is None:
        text = "No finalist can be advised."
        if not all(summary.mostly_stalls for summary in tuned.confirmed):
            other = " other" if stalling else ""
            text = f"No{other} finalist clearly keeps {words.listed([*map(str, limits)])}."
        callout = Callout("no winner", "undecided", text, _method(tuned))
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
    callout = replace(callout, text=f"{stalling} {callout.text}".strip())
    tables = comparison.lead(tuned.confirmed, margin, length_unit)
    return [callout, *(block for block in tables if isinstance(block, Grid))]


def _agent_lead(tuned: TunedAgent) -> list[Block]:
    (start, before), after = next(iter(tuned.confirmed.items())), tuned.confirmed[tuned.winner]
    even = 1 / tuned.players
    title = f"Of the finalists, {tuned.winner} won most against {tuned.search.opponent}"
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
    search, games = tuned.search, tuned.deals
    scope = "every valid one in the ranges" if search.is_exhaustive else "not every one in the ranges"
    return (
        f"The search tried {words.counted(search.tried, 'candidate')}, {scope}. "
        f"The figures are from {words.counted(games, 'fresh deal')} of the best few."
    )

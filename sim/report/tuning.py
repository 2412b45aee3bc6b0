"""A search's outcome in words. Every figure is from the confirming run."""

from dataclasses import asdict
from typing import Any

from sim.report import comparison, words
from sim.report.endings import stalling_sentence
from sim.report.figures import shares_figure
from sim.report.page import Block, Callout
from sim.report.terms import Terms, even_marks, own_result_term
from sim.report.wording import wording_of
from sim.results.measures import holds
from sim.results.tuning import TunedAgent, TunedRules


def tuning_lead(tuned: TunedRules | TunedAgent, terms: Terms) -> list[Block]:
    return _rules_lead(tuned, terms) if isinstance(tuned, TunedRules) else _agent_lead(tuned)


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


def _rules_lead(tuned: TunedRules, terms: Terms) -> list[Block]:
    base, winner, limits, goal = tuned.confirmed[0], tuned.winner, tuned.limits, tuned.goal
    who, is_fairness = words.who_played(base), goal.is_fairness
    aim = "" if is_fairness else f" The goal is {goal}."
    stalling = stalling_sentence(tuned.confirmed, "finalist")
    if winner is None:
        text = "No finalist can be advised."
        if limits and not all(
            summary.stalls_too_often or summary.undeclared_teams for summary in tuned.confirmed
        ):
            none = "No other finalist" if stalling else "No finalist"
            text = f"{none} clearly keeps {words.listed([*map(str, limits)])}."
    elif winner is base:
        among = f" that keep {words.listed([*map(str, limits)])}" if limits else ""
        if tuned.drawn or tuned.stalling:
            among += " that were not passed over" if not limits else " and were not passed over"
        text = f"Keep the rules as they stand: with {who}, {comparison.goal_sentence(base, terms)}.{aim}"
        if len(tuned.confirmed) > 1:
            text += (
                f" Of the search’s best changes{among}, none is clearly "
                f"{'fairer' if is_fairness else 'better'}."
            )
    else:
        now = base.measure(goal.measure)
        text = f"Use {winner.name}: with {who}, {comparison.goal_sentence(winner, terms)}"
        text += (f", against {terms.of(goal.measure).value(now)} now." if now else ".") + aim
        if any(
            other.rank < winner.rank and other.name not in (*tuned.drawn, *tuned.stalling)
            for other in tuned.confirmed
        ):
            text += " It is the smallest change that is not clearly worse than the best."
        if broken := [str(limit) for limit in limits if not holds(limit, base.measure(limit.measure))]:
            text += f" The rules as they stand do not clearly keep {words.listed(broken)}."
    if tuned.stalling:
        text += " Those that stall were passed over. To allow them, give a limit such as 'stalls<=0.05'."
    if tuned.drawn:
        text += (
            f" Passed over for too many games that nobody wins alone: {words.few_of(tuned.drawn)}. To allow "
            "those, give your own limit, as in --limit 'ties<=0.5'."
        )
    verdict = winner.verdict_on(goal.measure) if winner else "undecided"
    badge = "no winner" if winner is None else verdict if is_fairness and verdict else "tuned"
    callout = Callout(badge, verdict or "", f"{stalling} {text}".strip(), _method(tuned))
    return [callout, *comparison.tables(tuned.confirmed, terms)]


def _agent_lead(tuned: TunedAgent) -> list[Block]:
    (start, before), after = next(iter(tuned.confirmed.items())), tuned.confirmed[tuned.winner]
    yardstick, term = tuned.yardstick, own_result_term(tuned.yardstick)
    wording = wording_of(yardstick.scoring)
    title = wording.tuned_title.format(winner=tuned.winner, opponent=tuned.search.opponent)
    text = wording.tuned.format(
        title=title,
        subject=term.subject,
        result=term.value(after),
        sides=yardstick.scoring.sides,
        even=term.plain(yardstick.even),
    )
    if tuned.winner != start:
        text += f" Untuned, {start} {wording.fares.format(result=term.value(before))}."
    else:
        text = f"No setting that was tried beat the starting one. {text}"
    if rivals := sum(own.high >= after.low and own.low <= after.high for own in tuned.confirmed.values()) - 1:
        text += f" The winner’s interval overlaps those of {words.counted(rivals, 'other finalist')}."
    figure = shares_figure(
        title, list(tuned.confirmed.items()), term.axis, even_marks(yardstick), scale=term.scale
    )
    return [Callout("tuned", "", text, _method(tuned)), figure.numbers, figure]


def _method(tuned: TunedRules | TunedAgent) -> str:
    search, games = tuned.search, tuned.deals
    scope = "every valid one in the ranges" if search.is_exhaustive else "not every one in the ranges"
    return (
        f"The search tried {words.counted(search.tried, 'candidate')}, {scope}. "
        f"The figures are from {words.counted(games, 'fresh deal')} of the best few."
    )

"""The usual games in the report: their length, their endings and the game's own charts."""

from dataclasses import asdict
from typing import Any

from sim.report import figures, words
from sim.report.balance.part import Part, level_name
from sim.report.curves import progression_figures
from sim.report.endings import has_ties
from sim.report.page import Block, Grid
from sim.studies.balance.questions import endings
from sim.studies.balance.study import BalanceStudy


def blocks(answer: endings.EndingsAnswer, study: BalanceStudy) -> list[Block]:
    summary, profile = study.usual.summary, answer.profile
    text = f"These games are played by {words.who_played(summary)}."
    if answer.choices_a_decision:
        text += f" A decision offers {words.amount(answer.choices_a_decision, 'legal actions')} on average."
    for column, share in profile.flags:
        text += f" {column.about.rstrip('.') or column.name}: yes in {words.percent(share)} of them."
    shown = [*figures.length_figures(profile), figures.endings_figure(summary)]
    if answer.winning_lead:
        shown.append(
            figures.histogram_figure("The winner’s lead in score", answer.winning_lead, study.game.score_unit)
        )
    rows = [
        [
            str(s.summary.players),
            level_name(s),
            words.figure(s.summary.length),
            *([words.percent(s.summary.ties)] if has_ties(summary) else []),
            words.percent(s.summary.stalls),
        ]
        for s in study.scenarios
    ]
    header = [
        "Players",
        "Play",
        f"Length ({profile.length_unit})",
        *(["Shared wins"] if has_ties(summary) else []),
        "Stalls",
    ]
    shown += [*progression_figures(profile, summary.scoring), *figures.game_figures(profile)]
    return [text, Grid(header, rows, "Every scenario", folded=True), *shown]


def data(answer: endings.EndingsAnswer | None) -> dict[str, Any]:
    choices = answer.choices_a_decision if answer else None
    return {"choices_a_decision": asdict(choices) if choices else None}


PART = Part(question=endings.QUESTION, title="Does it end well?", blocks=blocks, data=data)

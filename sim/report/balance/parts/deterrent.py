"""The advice against unwanted tactics in the report."""

from dataclasses import asdict
from typing import Any

from sim.report import figures, words
from sim.report.balance.meetings import meeting_axis, meeting_words, rough_result_words
from sim.report.balance.part import Part
from sim.report.balance.price import price
from sim.report.page import Block, Command
from sim.report.statement import Statement
from sim.report.titles import change_as_flags, change_in_words
from sim.studies.balance.findings import Answer
from sim.studies.balance.questions import deterrent
from sim.studies.balance.study import BalanceStudy


def state(finding: deterrent.Deterrent, study: BalanceStudy) -> Statement:
    advised, axis = finding.advised, meeting_axis(finding.unchanged.measure)
    tried = words.counted(len(finding.tried), "small rule change")
    if not advised:
        gist = f"of {tried} tried, none was shown to stop it without more ties or stalls"
        claim = "No cure for the unwanted tactic was found"
        return Statement(None, claim, f"{words.capital(gist)}.", gists=[gist], badge="advice", axis=axis)
    costs, rough_costs = price(finding.unchanged.summary, advised.summary, study.game.length_unit)
    return Statement(
        None,
        change_in_words(advised.changes, finding.parameters),
        f"No unwanted tactic then pays. The best is this: {meeting_words(advised.measure)}. {costs} "
        f"It is the first of {tried} tried that is enough. Study the game again with it, for other tactics.",
        nameless_claim=f"Change {words.counted(len(advised.changes), 'rule')}, as the details say",
        aside=f"The best unwanted tactic then {rough_result_words(advised.measure)}. {rough_costs}",
        badge="advice",
        axis=axis,
    )


def blocks(answer: Answer, study: BalanceStudy) -> list[Block]:
    return [
        block for own in answer.findings if isinstance(own, deterrent.Deterrent) for block in _evidence(own)
    ]


def _evidence(finding: deterrent.Deterrent) -> list[Block]:
    was = finding.unchanged.measure
    rows = [("The rules as they are", was.estimate)]
    rows += [(change_as_flags(own.changes), own.measure.estimate) for own in finding.tried]
    title, marks = "What the best unwanted tactic gains under each change", [(was.limit, "Margin")]
    figure = figures.shares_figure(title, rows, meeting_axis(was), marks, scale=words.scale_of(was.unit))
    return [Command(change_as_flags(finding.advised.changes)), figure] if finding.advised else [figure]


def finding_data(finding: deterrent.Deterrent) -> dict[str, Any]:
    return {
        "rules": finding.advised and dict(finding.advised.changes),
        "tried": [
            {"rules": dict(own.changes), "gain": asdict(own.measure.estimate)} for own in finding.tried
        ],
    }


PART = Part(
    question=deterrent.QUESTION,
    title="What would stop an unwanted tactic?",
    state=state,
    blocks=blocks,
    joins="unwanted",
    finding_data=finding_data,
)

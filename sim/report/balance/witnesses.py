"""What the league's other best players add to a finding, or take from it."""

from dataclasses import replace

from sim.report import figures, words
from sim.report.statement import UNCLEAR, Statement
from sim.studies.balance.claims import Claim, Measure
from sim.studies.balance.findings import Finding


def with_testimony(statement: Statement, finding: Finding, subject: str) -> Statement:
    """`statement` is the one for the finding's own players."""
    claim, doubt = finding.claim, finding.doubt
    across = _across_players(claim, statement.axis) if claim else ""
    # A statement that is undecided by itself has allowed for the doubt.
    if not doubt or statement.verdict == "undecided":
        return replace(statement, evidence=f"{statement.evidence} {across}".strip())
    own = f"For the usual players alone, the finding is this. {statement.long}"
    if doubt.reason == "not settled":
        text = f"Better play might change the verdict on {subject}, and the best play is not settled"
        return Statement(
            "undecided", text, f"{own} {across}".strip(), badge="not settled", axis=statement.axis
        )
    assert claim and claim.testimony
    rows = [(name, measure.estimate) for name, measure in claim.testimony.by_player.items()]
    text, unit = f"{UNCLEAR} the verdict on {subject} holds for all the best players", claim.measure.unit
    if max(own.low for _, own in rows) > min(own.high for _, own in rows):
        text = f"The verdict on {subject} depends on which of the best players plays"
    marks = [(claim.measure.limit, "Limit")]
    figure = figures.shares_figure(text, rows, statement.axis, marks, scale=words.scale_of(unit))
    return Statement(
        "undecided",
        text,
        f"{across} {own}",
        where=statement.where,
        badge="other players",
        figure=figure,
        axis=statement.axis,
    )


def _across_players(claim: Claim[Measure], axis: str) -> str:
    if not claim.testimony:
        return ""
    # An axis is a name, and then its unit in brackets.
    name, _, unit = axis.removesuffix(")").rpartition(" (")
    scale, count = words.scale_of(claim.measure.unit), len(claim.testimony.by_player)
    figure = words.figure(claim.testimony.estimate, scale, unit if unit == "%" else f" {unit}")
    across = f"Across {count} of the best players, allowing for the luck of training"
    return f"{across}, “{name.lower()}” is {figure}."

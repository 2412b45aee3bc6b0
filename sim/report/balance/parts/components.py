"""The audit of the components in the report."""

from dataclasses import asdict

from sim.report import words
from sim.report.assumptions import audit_grid
from sim.report.balance.part import Part
from sim.report.statement import Statement
from sim.studies.balance.questions import components
from sim.studies.balance.study import BalanceStudy


def state(finding: components.ComponentFinding, study: BalanceStudy) -> Statement:
    checks = [check for check in finding.checks if not check.what_if]
    failed, total = [check for check in checks if check.agrees is False], words.counted(len(checks), "check")
    if finding.verdict == "unfair":
        return Statement(
            "unfair",
            f"The stated components do not add up in {len(failed)} of {total}",
            f"One is “{failed[0].claim.rstrip('.')}”. What was computed: {failed[0].computed.rstrip('.')}.",
        )
    if finding.verdict == "undecided":
        return Statement(
            "undecided", "It is not clear whether the components add up", "No check could be settled."
        )
    agreed = sum(bool(check.agrees) for check in checks)
    unknown = "; the rest cannot be told from what is known" if agreed < len(checks) else ""
    evidence = f"As played, they do in {agreed} of {total}{unknown}."
    if others := [check for check in finding.checks if check.what_if and check.agrees is False]:
        evidence += f" What-if claims that fail: {len(others)}, such as “{others[0].claim.rstrip('.')}”."
    return Statement("fair", "The components add up, as far as can be checked", evidence)


PART = Part(
    question=components.QUESTION,
    title="Do the components add up?",
    state=state,
    blocks=lambda answer, study: [audit_grid(finding.checks) for finding in answer.findings],
    not_asked="The game declares no checks.",
    finding_data=lambda finding: {"checks": [asdict(check) for check in finding.checks]},
)

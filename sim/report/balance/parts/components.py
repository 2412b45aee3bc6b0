"""The audit of the components in the report."""

from dataclasses import asdict

from sim.report import words
from sim.report.assumptions import audit_grid
from sim.report.balance.headlines import by_verdict
from sim.report.balance.part import Part
from sim.studies.balance.questions import components
from sim.studies.balance.study import BalanceStudy


def sentence(finding: components.ComponentFinding) -> str:
    checks = [check for check in finding.checks if not check.what_if]
    failed = [check for check in checks if check.agrees is False]
    if failed:
        return (
            f"The stated components disagree in {len(failed)} of {words.counted(len(checks), 'check')}. "
            f"One is “{failed[0].claim.rstrip('.')}”. What was computed: {failed[0].computed.rstrip('.')}."
        )
    agreed = sum(bool(check.agrees) for check in checks)
    if not agreed:
        return "It is undecided whether the components add up: no check could be settled."
    unknown = "; the rest cannot be told from what is known" if agreed < len(checks) else ""
    text = f"As played, the components add up in {agreed} of {words.counted(len(checks), 'check')}{unknown}."
    if others := [check for check in finding.checks if check.what_if and check.agrees is False]:
        text += f" What-if claims that fail: {len(others)}, such as “{others[0].claim.rstrip('.')}”."
    return text


def headline(finding: components.ComponentFinding, study: BalanceStudy) -> str:
    checks = [check for check in finding.checks if not check.what_if]
    failed = f"{sum(check.agrees is False for check in checks)} of {words.counted(len(checks), 'check')}"
    return by_verdict(
        finding,
        "The components add up, as far as can be checked.",
        f"The stated components do not add up in {failed}.",
        "It is not clear whether the components add up.",
    )


PART = Part(
    question=components.QUESTION,
    title="Do the components add up?",
    sentence=sentence,
    headline=headline,
    blocks=lambda answer, study: [audit_grid(finding.checks) for finding in answer.findings],
    not_asked="The game declares no checks.",
    finding_data=lambda finding: {"checks": [asdict(check) for check in finding.checks]},
)

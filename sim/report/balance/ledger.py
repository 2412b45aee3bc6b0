"""The assumption ledger on the page."""

from sim.analysis.estimates import Estimate
from sim.report import words
from sim.report.balance.parts import PARTS
from sim.report.page import Block, Figure, Grid, Intervals, Section
from sim.studies.balance.claims import Claim, Ledger, Measure
from sim.studies.balance.findings import Finding
from sim.studies.balance.study import BalanceStudy

MOST_DRAWN = 9
OWN = "As studied"


def ledger_section(study: BalanceStudy) -> Section:
    retested = [(f, f.claim.ledger) for f in study.findings if f.claim and f.claim.ledger]
    blocks: list[Block] = [
        "Nothing was retested: no assumed value has another reading, or the games were too few."
    ]
    if retested:
        blocks = [
            "Each finding was measured again on fresh deals, under every other reading of each assumed "
            "value, one at a time. It depends on a value if some reading of it clearly gives another "
            "verdict, and is robust if all clearly give the same.",
            *lookup_blocks(study),
            *(_figure(finding, ledger) for finding, ledger in retested if ledger.own),
        ]
    return Section("The assumption ledger", blocks, "ledger")


def lookup_blocks(study: BalanceStudy) -> list[Block]:
    blocks: list[Block] = []
    for is_trait, caption in (
        (False, "Check these first, in the real box or at the table"),
        (True, "Check these in a playtest"),
    ):
        rows = [
            [
                lookup.parameter,
                " ".join(PARTS[question].title for question in lookup.overturns) or "None",
                f"{lookup.shift * 100:.2g} points" if lookup.shift else "",
                lookup.about,
            ]
            for lookup in study.lookups
            if lookup.is_trait == is_trait
        ]
        if rows:
            blocks.append(
                Grid(
                    ["Assumed value", "Answers it overturns", "Moves one by at least", "Meaning"],
                    rows,
                    caption,
                )
            )
    return blocks or ["No assumed value overturned a finding, or clearly moved one by half a point."]


def _figure(finding: Finding, ledger: Ledger) -> Figure:
    assert ledger.own is not None
    own, axis = ledger.own.estimate, PARTS[finding.question].axis
    named = {f"{retest.parameter}={retest.reading}": retest.measure for retest in ledger.retests}
    measured: list[tuple[str, Estimate]] = [(name, m.estimate) for name, m in named.items() if m]
    furthest = sorted(measured, key=lambda row: -abs(row[1].value - own.value))[:MOST_DRAWN]
    rows = sorted([(OWN, own), *furthest], key=lambda row: row[1].value)
    numbers = [
        [name, words.figure(measure.estimate, 100), measure.verdict]
        if measure
        else [name, "not tried here", ""]
        for name, measure in {OWN: ledger.own, **named}.items()
    ]
    note = f"With {finding.about}."
    if len(furthest) < len(measured):
        note += f" The {len(furthest)} readings that move it most are drawn; the table has all."
    title = f"{PARTS[finding.question].title} {standing_sentence(finding.claim)}"
    plot = Intervals(rows, axis, 100, [(ledger.own.limit, "Limit")], [OWN])
    return Figure(title, plot, Grid(["Reading", axis, "Verdict"], numbers), note)


def standing_sentence(claim: Claim[Measure] | None) -> str:
    if not (claim and (ledger := claim.ledger)):
        return ""
    verdicts = [retest.measure.verdict for retest in ledger.retests if retest.measure]
    readings = words.counted(len(verdicts), "other reading")
    if ledger.standing == "depends":
        return f"Depends on {words.listed(ledger.depends_on)}."
    if ledger.standing == "robust":
        unused = len(ledger.retests) - len(verdicts)
        return f"Robust under {readings}" + (f"; {unused} more could not be tried here." if unused else ".")
    if claim.verdict == "undecided":
        good, bad = verdicts.count("fair"), verdicts.count("unfair")
        if not good and not bad:
            return f"Undecided under {readings} too."
        return f"Of {readings}, this measure is clearly sound under {good}, and a problem under {bad}."
    if open_readings := verdicts.count("undecided"):
        return f"Not settled: {readings} tried, {open_readings} of them undecided. A longer study may tell."
    return "Not settled: fresh deals gave another answer. Run a longer study."

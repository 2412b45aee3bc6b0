"""The assumption ledger on the page."""

from sim.model.scoring import Unit
from sim.report import words
from sim.report.balance.part import SideClaim
from sim.report.balance.parts import PARTS, statement_of
from sim.report.page import Block, Figure, Grid, Intervals, Section
from sim.studies.balance.claims import Claim, Ledger, Measure, Retest
from sim.studies.balance.findings import Finding
from sim.studies.balance.lookups import Lookup
from sim.studies.balance.meetings import MeetingMeasure, describe_meeting
from sim.studies.balance.study import BalanceStudy

MOST_DRAWN = 9
OWN = "As studied"
_NO_DOUBTS = "no rule is marked as assumed with another value to try"


def ledger_section(study: BalanceStudy) -> Section:
    retested = [
        (finding, name, claim)
        for finding in study.findings
        for name, claim in finding.claims.items()
        if claim.ledger
    ]
    cause = "no finding could be, in the games that there were" if study.has_readings else _NO_DOUBTS
    blocks: list[Block] = [f"Nothing was retested: {cause}."]
    if retested:
        blocks = [
            "Some values in the rules and the player models are doubtful, and have other plausible "
            "readings. Each finding was measured again under each of those, one at a time, on fresh deals. "
            "A finding depends on a value if another reading of it clearly changes the verdict. It is robust "
            "if every reading clearly leaves the verdict as it is. A reading that changed no game does not "
            "count.",
            *lookup_blocks(study),
            *(figure for claim in retested if (figure := _figure(*claim, study))),
        ]
    if study.lacks_retests:
        blocks.insert(0, "Time ran out before every finding was retested, which takes a longer --budget.")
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
                _shift(lookup),
                lookup.about,
            ]
            for lookup in study.lookups
            if lookup.is_trait == is_trait
        ]
        if rows:
            blocks.append(
                Grid(
                    ["Value", "Answers it overturns", "Moves one by at least", "Meaning"],
                    rows,
                    caption,
                )
            )
    return blocks or ["No other reading overturned a finding, or clearly moved one by half a point."]


def _shift(lookup: Lookup) -> str:
    return words.plain_distance(float(f"{lookup.shift:.2g}"), Unit(lookup.unit)) if lookup.shift else ""


def _figure(finding: Finding, name: str, claim: Claim[Measure], study: BalanceStudy) -> Figure | None:
    if not ((ledger := claim.ledger) and ledger.own):
        return None
    statement, own = statement_of(finding, study), ledger.own.estimate
    side = PARTS[finding.question].side_claims.get(name)
    axis, scale = (side and side.axis) or statement.axis, words.scale_of(ledger.own.unit)
    named = {f"{retest.parameter}={retest.reading}": retest for retest in ledger.retests}
    measured = [(label, r.measure.estimate) for label, r in named.items() if r.measure and r.changes_games]
    furthest = sorted(measured, key=lambda row: -abs(row[1].value - own.value))[:MOST_DRAWN]
    rows = sorted([(OWN, own), *furthest], key=lambda row: row[1].value)
    numbers = [[OWN, words.figure(own, scale), ledger.own.verdict]]
    numbers += [[label, *_retest_cells(retest)] for label, retest in named.items()]
    about = describe_meeting(claim.measure) if isinstance(claim.measure, MeetingMeasure) else finding.about
    note = f"With {about}."
    if len(furthest) < len(measured):
        note += f" The {len(furthest)} readings that move it most are drawn; the table has all."
    standing = standing_sentence(claim)
    title = _side_standing(side, standing) if side else f"{statement.claim}. {standing}"
    plot = Intervals(rows, axis, scale, [(ledger.own.limit, "Limit")], [OWN])
    return Figure(title, plot, Grid(["Reading", axis, "Verdict"], numbers), note)


def _retest_cells(retest: Retest) -> list[str]:
    if not retest.measure:
        return ["not tried here", ""]
    if not retest.changes_games:
        return ["changed no game", ""]
    return [
        words.figure(retest.measure.estimate, words.scale_of(retest.measure.unit)),
        retest.measure.verdict,
    ]


def standings(finding: Finding) -> str:
    """The standing of each of its claims, so that none is taken to cover another."""
    main = standing_sentence(finding.claim)
    sides = {name: standing_sentence(claim) for name, claim in finding.side_claims.items()}
    if not sides or not (main or any(sides.values())):
        return main
    titles = PARTS[finding.question].side_claims
    named = [(SideClaim("The main claim"), main), *((titles[name], text) for name, text in sides.items())]
    return " ".join(_side_standing(claim, text or "Not retested.") for claim, text in named)


def _side_standing(claim: SideClaim, standing: str) -> str:
    return f"{claim.title}: {standing[0].lower()}{standing[1:]}"


def standing_sentence(claim: Claim[Measure] | None) -> str:
    if not (claim and (ledger := claim.ledger)):
        return ""
    verdicts = [measure.verdict for measure in ledger.telling]
    readings = words.counted(len(verdicts), "other reading")
    if ledger.standing == "depends":
        return f"It depends on what is assumed for {words.listed(ledger.depends_on)}."
    if ledger.standing == "untested":
        return "Untested: no other reading changed any of these games."
    if ledger.standing == "robust":
        return f"Robust: it holds under {readings} of the rules{_uncounted(ledger)}."
    if claim.verdict == "undecided":
        good, bad = verdicts.count("fair"), verdicts.count("unfair")
        if not good and not bad:
            return f"Undecided under {readings} too."
        return f"Of {readings}, this measure is clearly sound under {good}, and a problem under {bad}."
    own = ledger.own
    if own and own.verdict != "undecided" and claim.measure.contradicts(own):
        return "Not settled: fresh deals gave another answer. Run a longer study."
    text = f"Not settled: {readings} tried, {verdicts.count('undecided')} of them undecided."
    may_tell = any(measure.is_short_of_games for measure in ledger.telling)
    return f"{text} {'A longer study may tell.' if may_tell else 'More games would not decide them.'}"


def _uncounted(ledger: Ledger) -> str:
    inert = sum(bool(retest.measure) and not retest.changes_games for retest in ledger.retests)
    untried = sum(not retest.measure for retest in ledger.retests)
    counts = {"changed no game": inert, "could not be tried here": untried}
    clauses = [f"{count} more {clause}" for clause, count in counts.items() if count]
    return f"; {words.listed(clauses)}" if clauses else ""

"""A balance study's findings as sentences, each made from its data."""

from collections.abc import Callable

from sim.report import words
from sim.studies.balance.findings import Finding, Question
from sim.studies.balance.probes import Measure

QUESTIONS: dict[Question, str] = {
    "seats": "Is a seat favoured?",
    "skill": "Does skill or luck decide?",
    "set_up": "Does the set-up decide?",
    "strategy": "Is there a dominant strategy?",
    "leader": "Does the leader run away?",
    "stalls": "Do games stall?",
    "ties": "Are wins often shared?",
    "components": "Do the components add up?",
    "change": "What should change?",
}
AXES: dict[Question, str] = {
    "seats": "Best seat less worst (points)",
    "skill": "Win share above even (points)",
    "set_up": "Gain from knowing the deal (points)",
    "strategy": "Win share above even (points)",
    "leader": "Half-way leader’s win share (%)",
    "stalls": "Games that stall (%)",
    "ties": "Games with a shared win (%)",
    "change": "Best seat less worst (points)",
}


def badge(finding: Finding) -> str:
    if finding.question == "change":
        return "advice"
    plain = {"fair": "sound", "unfair": "problem"}
    return finding.verdict if finding.question == "seats" else plain.get(finding.verdict, finding.verdict)


def sentence(finding: Finding) -> str:
    if finding.question == "components":
        return _components(finding)
    if finding.measure is None:
        gap = words.points(finding.facts["baseline"].gap)
        tried = words.counted(finding.facts["tried"], "small rule change")
        return (
            f"Of {tried} tried, none clearly narrows the gap of {gap} between the seats of {finding.about}."
        )
    return _SENTENCES[finding.question](finding, finding.measure)


def ledger_sentence(finding: Finding) -> str:
    if not (ledger := finding.ledger):
        return ""
    measures = [retest.measure for retest in ledger.retests if retest.measure]
    readings = words.counted(len(measures), "other reading")
    if ledger.standing == "depends":
        return f"Depends on {words.listed(ledger.depends_on)}."
    if ledger.standing == "robust":
        return f"Robust under {readings}."
    if finding.verdict == "undecided":
        good, bad = (sum(measure.verdict == side for measure in measures) for side in ("fair", "unfair"))
        if not good and not bad:
            return f"Undecided under all {readings} too."
        return f"Of {readings}, it is clearly within the limit under {good}, and beyond it under {bad}."
    open_readings = sum(measure.verdict == "undecided" for measure in measures)
    return f"Not settled: of {readings}, none overturns it, but {open_readings} need more games."


def _opening(finding: Finding, fair: str, unfair: str, whether: str) -> str:
    return {"fair": fair, "unfair": unfair, "undecided": f"It is undecided whether {whether}"}[
        finding.verdict
    ]


def _seats(finding: Finding, measure: Measure) -> str:
    return words.seat_sentence(finding.facts["cell"].summary, measure.limit)


def _edge(finding: Finding, measure: Measure) -> str:
    others = finding.facts["others"][measure.facts["nearest"]]
    return (
        f"{finding.about} wins {words.percent(measure.facts['share'])} against {others}, "
        f"{words.points(measure.estimate, signed=True)} from an even share"
    )


def _skill(finding: Finding, measure: Measure) -> str:
    opening = _opening(finding, "Skill counts", "Luck decides, not skill", "skill counts")
    return f"{opening}: {_edge(finding, measure)}; the margin is {measure.limit * 100:g}."


def _strategy(finding: Finding, measure: Measure) -> str:
    facts = finding.facts
    if facts.get("is_challenge"):
        best = facts["others"][0]
        return f"No simple strategy dominates. The best, {best}, can be beaten: {_edge(finding, measure)}."
    dominates = f"{facts['lone']} dominates the strategies tried"
    opening = _opening(finding, "No simple strategy dominates", dominates, dominates)
    rivals = words.counted(len(facts["others"]), "rival")
    text = f"{opening}. The best is {facts['lone']}; against the hardest of its {rivals}, "
    text += f"{_edge(finding, measure)}."
    if challenge := facts.get("challenge"):
        text += f" Against it, {facts['challenger']} wins {words.percent(challenge.facts['share'])}."
    return text


def _set_up(finding: Finding, measure: Measure) -> str:
    opening = _opening(
        finding, "The set-up leaves the game open", "The set-up decides too much", "the set-up decides"
    )
    return (
        f"{opening}: with {finding.about}, knowing the deal picks the winner of "
        f"{words.percent(measure.facts['informed'])} of held-out games, against "
        f"{words.percent(measure.facts['blind'])} from the seat alone; "
        f"the limit is a gain of {measure.limit * 100:.3g} points."
    )


def _leader(finding: Finding, measure: Measure) -> str:
    opening = _opening(finding, "The leader can be caught", "The leader runs away", "the leader runs away")
    return (
        f"{opening}: with {finding.about}, whoever leads alone at half-way wins "
        f"{words.percent(measure.estimate)}; the limit is {words.plain_percent(measure.limit)}."
    )


def _stalls(finding: Finding, measure: Measure) -> str:
    opening = _opening(finding, "Games reach their end", "Games stall too often", "games stall too often")
    limit = words.plain_percent(measure.limit)
    return f"{opening}: with {finding.about}, {words.percent(measure.estimate)} stall; the limit is {limit}."


def _ties(finding: Finding, measure: Measure) -> str:
    opening = _opening(
        finding, "Most games have one winner", "Too many wins are shared", "too many wins are shared"
    )
    limit = words.plain_percent(measure.limit)
    return (
        f"{opening}: with {finding.about}, {words.percent(measure.estimate)} end level; the limit is {limit}."
    )


def _change(finding: Finding, measure: Measure) -> str:
    facts = finding.facts
    rest = {"fair": "within", "unfair": "still beyond", "undecided": "near"}[finding.verdict]
    return (
        f"Try {facts['best'].name}: with {finding.about}, it narrows the gap between the seats from "
        f"{words.points(facts['baseline'].gap)} to {words.points(measure.estimate)}, {rest} the margin. "
        f"Changes tried: {facts['tried']}."
    )


def _components(finding: Finding) -> str:
    checks = finding.facts["checks"]
    failed = [check for check in checks if check.agrees is False]
    if failed:
        return (
            f"The stated components disagree in {len(failed)} of {words.counted(len(checks), 'check')}. "
            f"The first: “{failed[0].claim.rstrip('.')}”; computed: {failed[0].computed.rstrip('.')}."
        )
    agreed = sum(bool(check.agrees) for check in checks)
    unknown = f"; {len(checks) - agreed} cannot be told" if agreed < len(checks) else ""
    return f"The components add up: {agreed} of {words.counted(len(checks), 'check')} agree{unknown}."


_SENTENCES: dict[Question, Callable[[Finding, Measure], str]] = {
    "seats": _seats,
    "skill": _skill,
    "set_up": _set_up,
    "strategy": _strategy,
    "leader": _leader,
    "stalls": _stalls,
    "ties": _ties,
    "change": _change,
}

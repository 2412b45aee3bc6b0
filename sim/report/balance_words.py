"""A balance study's findings as sentences, each made from its data."""

import re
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
        unless = ", except by more draws or stalls" if finding.facts["any_narrows"] else ""
        return (
            f"No cure was found: with {finding.about}, the best and worst seats are {gap} apart. "
            f"Of {tried} tried, none clearly narrows that{unless}."
        )
    return _SENTENCES[finding.question](finding, finding.measure)


def ledger_sentence(finding: Finding) -> str:
    if not (ledger := finding.ledger):
        return ""
    verdicts = [retest.measure.verdict for retest in ledger.retests if retest.measure]
    readings = words.counted(len(verdicts), "other reading")
    if ledger.standing == "depends":
        return f"Depends on {words.listed(ledger.depends_on)}."
    if ledger.standing == "robust":
        unused = len(ledger.retests) - len(verdicts)
        return f"Robust under {readings}" + (f"; {unused} more could not be tried here." if unused else ".")
    if finding.verdict == "undecided":
        good, bad = verdicts.count("fair"), verdicts.count("unfair")
        if not good and not bad:
            return f"Undecided under {readings} too."
        return f"Of {readings}, this measure is clearly sound under {good}, and a problem under {bad}."
    if open_readings := verdicts.count("undecided"):
        return f"Not settled: {readings} tried, {open_readings} of them undecided. A longer study may tell."
    return "Not settled: fresh deals gave another answer. Run a longer study."


def _opening(finding: Finding, fair: str, unfair: str, whether: str) -> str:
    return {"fair": fair, "unfair": unfair, "undecided": f"It is undecided whether {whether}"}[
        finding.verdict
    ]


def _seats(finding: Finding, measure: Measure) -> str:
    return words.seat_sentence(finding.facts["cell"].summary, measure.limit)


def _player(label: str) -> str:
    habit = re.fullmatch(r"habit:action=(-?\d+)(.*)", label)
    return f"“always take action {habit[1]}”{habit[2]}" if habit else label


def _meeting(finding: Finding, measure: Measure, rival: str) -> str:
    seats = finding.facts["seats"]
    rivals = _player(rival) if seats == 2 else f"{seats - 1} {_player(rival)} players"
    return (
        f"{_player(finding.facts['lone'])} wins {words.percent(measure.facts['share'])} against {rivals}, "
        f"where {words.plain_percent(1 / seats)} is even and the margin is {measure.limit * 100:g} points"
    )


def _skill(finding: Finding, measure: Measure) -> str:
    opening = _opening(
        finding, "Skill counts", "Skill barely counts, so luck or the seat decides", "skill counts"
    )
    return f"{opening}: {_meeting(finding, measure, finding.facts['field'])}."


def _strategy(finding: Finding, measure: Measure) -> str:
    facts = finding.facts
    if "field" in facts:
        return f"The best simple strategy can be beaten: {_meeting(finding, measure, facts['field'])}."
    dominates = "a simple strategy dominates"
    opening = _opening(finding, "No simple strategy tried dominates", dominates.capitalize(), dominates)
    rival = facts["labels"][measure.facts["hardest"]]
    count = len(facts["labels"]) - bool(facts["strongest"])
    text = (
        f"{opening}. Take the best of {count} against its hardest rival: {_meeting(finding, measure, rival)}."
    )
    if exploit := facts.get("exploit"):
        name, share = exploit
        text += (
            f" Among the usual players one deviation does pay: {_player(name)} wins {words.percent(share)}."
        )
    if challenge := facts.get("challenge"):
        share = words.percent(challenge.facts["share"])
        text += f" The ladder’s top agent, {facts['challenger']}, wins {share} against it."
    return text


def _set_up(finding: Finding, measure: Measure) -> str:
    opening = _opening(
        finding, "The set-up leaves the game open", "The set-up decides too much", "the set-up decides"
    )
    if measure.facts["is_repeated"]:
        return (
            f"{opening}: with {finding.about}, each deal always has the same winner, but that may only be "
            "because they never vary their play. Give the agent some noise, as in noise=0.1."
        )
    return (
        f"{opening}: with {finding.about}, knowing the deal picks the winner of "
        f"{words.percent(measure.facts['informed'])} of held-out games, against "
        f"{words.percent(measure.facts['blind'])} from the seat alone. That is a gain of "
        f"{words.points(measure.estimate)}; we count over {measure.limit * 100:.3g} as too much."
    )


def _leader(finding: Finding, measure: Measure) -> str:
    opening = _opening(finding, "The leader can be caught", "The leader runs away", "the leader runs away")
    return (
        f"{opening}: with {finding.about}, whoever leads alone at half-way wins "
        f"{words.percent(measure.estimate)}; we count over {words.plain_percent(measure.limit)} as too often."
    )


def _stalls(finding: Finding, measure: Measure) -> str:
    opening = _opening(finding, "Games reach their end", "Games stall too often", "games stall too often")
    limit = words.plain_percent(measure.limit)
    return f"{opening}: with {finding.about}, {words.percent(measure.estimate)} stall; the limit is {limit}."


def _ties(finding: Finding, measure: Measure) -> str:
    opening = _opening(
        finding, "Most games have one winner", "Too many games end level", "too many games end level"
    )
    limit = words.plain_percent(measure.limit)
    shared = f"the win is shared in {words.percent(measure.estimate)} of games"
    return f"{opening}: with {finding.about}, {shared}; the limit is {limit}."


def _change(finding: Finding, measure: Measure) -> str:
    facts = finding.facts
    rest = {"fair": "within", "unfair": "still beyond", "undecided": "which may or may not be within"}[
        finding.verdict
    ]
    return (
        f"Try {facts['best'].name}: with {finding.about}, it narrows the gap between the seats from "
        f"{words.points(facts['baseline'].gap)} to {words.points(measure.estimate)}, {rest} the margin. "
        f"It was chosen from {words.counted(facts['tried'], 'change')} tried."
    )


def _components(finding: Finding) -> str:
    checks = [check for check in finding.facts["checks"] if not check.what_if]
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
    if others := [check for check in finding.facts["checks"] if check.what_if and check.agrees is False]:
        text += f" What-if claims that fail: {len(others)}, such as “{others[0].claim.rstrip('.')}”."
    return text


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

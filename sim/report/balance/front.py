"""The first screen of a balance report, which is also what the terminal shows."""

from dataclasses import replace

from sim.report import words
from sim.report.balance.part import depends_on
from sim.report.balance.parts import PARTS, statement_of
from sim.report.balance.scope import LEVELS
from sim.report.input_notes import around_notes
from sim.report.league import top_sentence, unsettled_warning
from sim.report.page import Block, Callout, Checklist, Figure, Heading, Spotlight, figures_among
from sim.report.players import described
from sim.report.statement import Statement
from sim.report.titles import spaced
from sim.studies.balance.findings import Finding
from sim.studies.balance.study import BalanceStudy

MOST_SPOTLIGHTS = 3
NO_TIME = "There was no time to ask: that takes a longer --budget."
_PLAIN_VERDICTS = {"fair": "sound", "unfair": "problem", "undecided": "undecided"}


def front_blocks(study: BalanceStudy) -> list[Block]:
    findings = _one_a_question(study)
    lines = {name: _line(finding, study) for name, finding in findings.items()}
    lines = _left_open_in_one_line(lines, findings, study)
    for part in (PARTS[name] for name in study.unasked):
        lines[part.question.name] = Callout(
            "undecided", "undecided", f"{part.title} {NO_TIME}", "", part.anchor
        )
    # A miscount in the rulebook matters less than anything in play, and in play a small edge matters least.
    mattering = sorted(
        (name for name, line in lines.items() if line.tone in ("unfair", "notable")),
        key=lambda name: (
            name == "components",
            lines[name].tone != "unfair",
            lines[name].badge == "small edge",
        ),
    )[:MOST_SPOTLIGHTS]
    blocks: list[Block] = _warnings(study)
    blocks += [Spotlight(lines[name], _picture(findings[name], study)) for name in mattering]
    if not mattering:
        is_open = any(line.tone == "undecided" for line in lines.values())
        caveat = ", but not every question could be decided" if is_open else ""
        blocks.append(f"No problem was found{caveat}.")
    for finding in (own for own in study.findings if own.is_advice):
        advice, anchor = statement_of(finding, study), PARTS[finding.question].anchor
        blocks.append(Callout("what to change", "", advice.short, advice.aside, anchor, is_headline=True))
    if others := [replace(line, detail="") for name, line in lines.items() if name not in mattering]:
        blocks += [Heading("The other questions" if mattering else "The questions"), Checklist(others)]
    return around_notes(
        study.input_notes,
        [
            *blocks,
            *_minutes(study),
            Heading("Who played"),
            *_who_played(study),
            *_the_top(study),
            *_left_out(study),
        ],
    )


def _one_a_question(study: BalanceStudy) -> dict[str, Finding]:
    """The worst of each, which says where it holds. The ranking of the players is told further on."""
    worst: dict[str, Finding] = {}
    for finding in study.findings:
        if not finding.is_advice and finding.question != "players":
            worst.setdefault(finding.question, finding)
    return worst


def mark_of(statement: Statement, study: BalanceStudy) -> tuple[str, str]:
    """The badge and the tone. Nothing is called sound by players who are no better than random."""
    if statement.verdict == "fair" and not study.beats_random:
        return "with these players", ""
    tone = statement.verdict or ""
    return statement.badge or _PLAIN_VERDICTS[tone], tone


def _line(finding: Finding, study: BalanceStudy) -> Callout:
    statement = statement_of(finding, study)
    # The first screen has the same few badges for every question.
    badge, tone = mark_of(replace(statement, badge=""), study)
    if statement.notable:
        badge, tone = statement.notable, "notable"
    named = [f"“{spaced(name)}”" for name in depends_on(finding, statement)]
    shown = [*named[:2], f"{len(named) - 2} more"] if len(named) > 3 else named
    is_said = all(name in statement.short for name in named)
    detail = "" if is_said else f"Another reading of {words.listed(shown, 'or')} overturns it."
    return Callout(badge, tone, statement.short, detail, PARTS[finding.question].anchor)


def _left_open_in_one_line(
    lines: dict[str, Callout], findings: dict[str, Finding], study: BalanceStudy
) -> dict[str, Callout]:
    """Stalls that leave several questions open are one fault, and so they are told once."""
    hidden = [
        name for name, own in findings.items() if name != "stalls" and statement_of(own, study).is_left_open
    ]
    if len(hidden) < 2:
        return lines
    text = f"Too many games stall to judge these: {words.listed([PARTS[name].topic for name in hidden])}."
    merged = lines | {hidden[0]: replace(lines[hidden[0]], text=text)}
    return {name: line for name, line in merged.items() if name not in hidden[1:]}


def _picture(finding: Finding, study: BalanceStudy) -> Figure | None:
    part = PARTS[finding.question]
    evidence = figures_among(part.blocks(study.answers[part.question], study))
    return statement_of(finding, study).figure or next(iter(evidence), None)


def _warnings(study: BalanceStudy) -> list[Block]:
    texts = [
        statement_of(own, study).short
        for own in study.findings
        if own.question == "players" and not study.beats_random
    ]
    is_random = {level: entrant.player.agent.choose is None for level, entrant in study.entrants.items()}
    if not texts and is_random["usual"]:
        who = (
            "Only random players played"
            if all(is_random.values())
            else "The usual players here choose at random"
        )
        texts.append(f"{who}, so these findings say little about people who try to win.")
    warnings: list[Block] = [Callout("warning", "undecided", text) for text in texts]
    return [*warnings, *unsettled_warning(study.league, "players")]


def _minutes(study: BalanceStudy) -> list[Block]:
    if not (minutes := study.minutes):
        return []
    times = [
        f"{words.minutes(own)} for {words.counted(n, 'player')}"
        for n, own in sorted(minutes.by_players.items())
    ]
    playtests, strength = minutes.playtests, "."
    played = words.counted(playtests.games, "playtest") + " under other rules" * playtests.has_other_rules
    if playtests.are_people_stronger:
        strength = " as far as they can be: the people chose better."
    elif playtests.is_vague:
        strength = ", of which so few games say little."
    return [
        Heading("With people"),
        f"A game takes about {words.listed(times)}. That is at the {words.rough_number(playtests.seconds)} "
        f"seconds a choice that people took in {played}, without the "
        f"time for shuffling and counting. The usual players here are fitted to their strength{strength}",
    ]


def _the_top(study: BalanceStudy) -> list[str]:
    return [top_sentence(study.league)] if study.league and study.league.beats_random else []


def _left_out(study: BalanceStudy) -> list[str]:
    if not study.too_slow:
        return []
    remedy = "A longer --budget" if study.is_timed else "A study with a --budget"
    return [f"Too slow to meet the others: {words.few_of(study.too_slow)}. {remedy} may afford more."]


def _who_played(study: BalanceStudy) -> list[str]:
    """A line for each agent. The same one may play at several levels, with other skills."""
    levels_of: dict[str, list[str]] = {}
    for level in LEVELS:
        if level in study.entrants:
            levels_of.setdefault(study.entrants[level].player.label, []).append(level)
    lines = []
    for label, levels in levels_of.items():
        entrants = [study.entrants[level] for level in levels]
        skills = [spaced(own.variant.skills[0].label) for own in entrants if own.variant.skills]
        skilled = f", with the skill {words.listed(list(dict.fromkeys(skills)), 'or')}" if skills else ""
        subject = f"{words.capital(words.listed(levels))} players ({label}{skilled})"
        lines.append(described(subject, entrants[0].player.agent.about))
    return lines

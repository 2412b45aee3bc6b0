"""The first screen of a balance report, which is also what the terminal shows."""

from dataclasses import replace

from sim.report import words
from sim.report.balance.headlines import LEVELS, way_of_playing
from sim.report.balance.parts import PARTS, change
from sim.report.input_notes import note_blocks
from sim.report.page import Block, Callout, Checklist, Figure, Heading, Spotlight, figures_among
from sim.report.titles import spaced
from sim.studies.balance.findings import Finding
from sim.studies.balance.line_ups import Entrant
from sim.studies.balance.questions.change import Advice
from sim.studies.balance.study import BalanceStudy

MOST_SPOTLIGHTS = 3
_BADGES = {"fair": "sound", "unfair": "problem", "undecided": "undecided"}


def front_blocks(study: BalanceStudy) -> list[Block]:
    findings = _one_a_question(study)
    lines = {name: _line(finding, study) for name, finding in findings.items()}
    # A miscount in the rulebook matters less than anything that happens in play.
    mattering = sorted(
        (name for name, line in lines.items() if line.tone in ("unfair", "notable")),
        key=lambda name: (name == "components", lines[name].tone != "unfair"),
    )[:MOST_SPOTLIGHTS]
    blocks: list[Block] = [*note_blocks(study.input_notes), *_warnings(study)]
    blocks += [Spotlight(lines[name], _picture(findings[name], study)) for name in mattering]
    if not mattering:
        is_open = any(line.tone == "undecided" for line in lines.values())
        blocks.append("No problem was found" + ", but not every question could be decided" * is_open + ".")
    for advice in (finding for finding in study.findings if finding.is_advice):
        price = change.price(advice, study) if isinstance(advice, Advice) else ""
        blocks.append(Callout("what to change", "", PARTS["change"].headline(advice, study), price, "change"))
    others = [replace(line, detail="") for name, line in lines.items() if name not in mattering]
    blocks += [Heading("The other questions" if mattering else "The questions"), Checklist(others)] * bool(
        others
    )
    return [*blocks, Heading("Who played"), *_who_played(study)]


def _one_a_question(study: BalanceStudy) -> dict[str, Finding]:
    """The worst of each. Its headline says where it holds. The ranking of the players is told further on."""
    worst: dict[str, Finding] = {}
    for finding in study.findings:
        if not finding.is_advice and finding.question != "players":
            worst.setdefault(finding.question, finding)
    return worst


def _line(finding: Finding, study: BalanceStudy) -> Callout:
    part = PARTS[finding.question]
    badge, tone = _BADGES[finding.verdict], str(finding.verdict)
    if finding.verdict != "unfair" and (word := part.notable(finding, study)):
        badge, tone = word, "notable"
    elif tone == "fair" and not study.beats_random:
        badge, tone = "with these players", ""
    claims = finding.side_claims if tone == "notable" and finding.side_claims else finding.claims
    doubts = [spaced(name) for claim in claims.values() if claim.ledger for name in claim.ledger.depends_on]
    named = [f"“{name}”" for name in dict.fromkeys(doubts)]
    shown = [*named[:2], f"{len(named) - 2} more"] if len(named) > 3 else named
    detail = f"It depends on what was assumed for {words.listed(shown)}." if named else ""
    return Callout(badge, tone, part.headline(finding, study), detail, part.anchor)


def _picture(finding: Finding, study: BalanceStudy) -> Figure | None:
    part = PARTS[finding.question]
    if part.picture:
        return part.picture(finding, study)
    return next(iter(figures_among(part.blocks(study.answers[part.question], study))), None)


def _warnings(study: BalanceStudy) -> list[Block]:
    texts = [
        PARTS["players"].headline(own, study)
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
    return [Callout("warning", "undecided", text) for text in texts]


def _who_played(study: BalanceStudy) -> list[Block]:
    told: dict[str, list[str]] = {}
    for level in (level for level in LEVELS if level in study.entrants):
        told.setdefault(_described(study.entrants[level]), []).append(level)
    return [f"{words.capital(words.listed(levels))} players: {text}" for text, levels in told.items()]


def _described(entrant: Entrant) -> str:
    agent, skills = entrant.player.agent, entrant.variant.skills
    about = (
        "It has taught itself the game, by playing against itself."
        if agent.name == "learned"
        else agent.about
    )
    skill = f", with the skill “{spaced(skills[0].label)}”" if skills else ""
    return f"“{way_of_playing(entrant)}”{skill}. {about}".strip()

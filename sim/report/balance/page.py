"""The page of a balance study: the first screen, and then each question's evidence, folded away."""

from collections.abc import Sequence
from dataclasses import replace

from sim.report import words
from sim.report.assumptions import assumption_blocks
from sim.report.balance.front import front_blocks
from sim.report.balance.ledger import ledger_section, standings
from sim.report.balance.parts import PARTS
from sim.report.page import Block, Callout, Command, Grid, Page, Section
from sim.report.replay_page import ExampleGame, example_links
from sim.report.titles import game_title
from sim.studies.balance.findings import Finding
from sim.studies.balance.settling import Need
from sim.studies.balance.study import BalanceStudy


def sentence(finding: Finding) -> str:
    return PARTS[finding.question].sentence(finding)


def _callouts(question: str, study: BalanceStudy) -> list[Block]:
    """Each of the question's findings in full."""
    numbered = enumerate(study.findings)
    return [
        _callout(own, study.needs.get(place), study) for place, own in numbered if own.question == question
    ]


def _callout(finding: Finding, need: Need | None, study: BalanceStudy) -> Callout:
    part, tone = PARTS[finding.question], "" if finding.is_advice else finding.verdict
    badge = part.badge(finding)
    if tone == "fair" and not study.beats_random:
        badge, tone = "with these players", ""
    detail = " ".join(filter(None, [_settling(need) if need else "", standings(finding)]))
    return Callout(badge, tone, sentence(finding), detail)


def _settling(need: Need) -> str:
    time = "" if need.seconds is None else f" ({words.duration(max(need.seconds, 1))} more of play)"
    if need.is_least:
        return (
            f"It is so near its limit that settling it would take at least {need.games:,} games a "
            f"variant{time}."
        )
    return f"About {need.games:,} games a variant{time} would probably settle it."


def balance_page(study: BalanceStudy, command: str, examples: Sequence[ExampleGame]) -> Page:
    game, usual = study.game, study.usual
    sections = [
        *_evidence(study),
        ledger_section(study),
        Section("Games to watch", example_links(examples)),
        Section("What this rests on", assumption_blocks(game, usual.run.manifest.variants[usual.index])),
        _reproduction(study, command),
    ]
    games = sum(run.games for run in study.runs.values())
    subtitle = f"{game.about} {games:,} simulated games, rules version {game.rules_version}."
    folded = [replace(section, is_folded=True) for section in sections]
    return Page(f"{game_title(game)}: balance report", subtitle.strip(), front_blocks(study), folded)


def _evidence(study: BalanceStudy) -> list[Section]:
    by_anchor: dict[str, list[Block]] = {}
    for part in PARTS.values():
        if part.question in study.answers.unsuited:
            continue
        answer = study.answers.get(part.question)
        blocks = part.blocks(answer, study) if answer else [part.not_asked]
        found = _callouts(part.question.name, study)
        told = [callout.text for callout in found if isinstance(callout, Callout)]
        by_anchor.setdefault(part.anchor, []).extend(
            [*found, *(own for own in blocks if own and own not in told)]
        )
    return [Section(PARTS[anchor].title, blocks, anchor) for anchor, blocks in by_anchor.items() if blocks]


def _reproduction(study: BalanceStudy, command: str) -> Section:
    text = "Each folder under runs/ is an ordinary run."
    if study.is_timed:
        text += " Their sizes followed the clock, so a repeat differs within the intervals."
    rows = [
        [name, str(run.variants), f"{run.games_each:,}", str(run.seed)] for name, run in study.runs.items()
    ]
    runs = Grid(["Run", "Variants", "Games each", "Seed"], rows, "The runs", folded=True)
    return Section("To reproduce it", [Command(command), text, runs])

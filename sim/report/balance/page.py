"""The page of a balance study: the first screen, and then each question's evidence, folded away."""

from collections.abc import Sequence
from dataclasses import replace

from sim.report import words
from sim.report.assumptions import assumption_blocks
from sim.report.balance.front import NO_TIME, front_blocks, mark_of
from sim.report.balance.ledger import ledger_section, standings
from sim.report.balance.parts import PARTS, statement_of
from sim.report.example_games import ExampleGame, example_links
from sim.report.page import Block, Callout, Command, Grid, Page, Section
from sim.report.players import described
from sim.report.titles import game_title
from sim.studies.balance.findings import Finding
from sim.studies.balance.settling import Need
from sim.studies.balance.study import BalanceStudy

GAMES_TO_WATCH = "Games to watch"


def _findings_in_full(question: str, study: BalanceStudy) -> list[Block]:
    """The worst finding gives the question its one verdict. The others say how other players fared."""
    callouts = [
        _callout(finding, study.needs.get(place), study)
        for place, finding in enumerate(study.findings)
        if finding.question == question
    ]
    return [*callouts[:1], *(f"{other.text} {other.detail}".strip() for other in callouts[1:])]


def _callout(finding: Finding, need: Need | None, study: BalanceStudy) -> Callout:
    statement = statement_of(finding, study)
    badge, tone = mark_of(statement, study)
    detail = " ".join(filter(None, [_settling(need) if need else "", standings(finding)]))
    return Callout(badge, tone, statement.long, detail)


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
        Section("All the simulated players", _players(study)),
        Section(GAMES_TO_WATCH, example_links(examples)),
        Section("What this rests on", assumption_blocks(game, usual.run.manifest.variants[usual.index])),
        _reproduction(study, command),
    ]
    games = sum(run.games for run in study.runs.values())
    subtitle = f"{game.about} {games:,} simulated games, rules version {game.rules_version}."
    folded = [replace(section, is_folded=True) for section in sections if section.blocks]
    return Page(
        f"{game_title(game.name, game.title)}: balance report", subtitle.strip(), front_blocks(study), folded
    )


def _evidence(study: BalanceStudy) -> list[Section]:
    by_anchor: dict[str, list[Block]] = {}
    for part in PARTS.values():
        if part.question in study.answers.unsuited:
            continue
        answer = study.answers.get(part.question)
        why_not = f"{part.title} {NO_TIME}" if part.question.name in study.unasked else part.not_asked
        blocks = part.blocks(answer, study) if answer else [why_not]
        found = _findings_in_full(part.question.name, study)
        by_anchor.setdefault(part.anchor, []).extend([*found, *filter(None, blocks)])
    return [Section(PARTS[anchor].title, blocks, anchor) for anchor, blocks in by_anchor.items() if blocks]


def _players(study: BalanceStudy) -> list[Block]:
    """Those that were retrained for a changed rule are many, and all alike, so they share a line."""
    names_by_text: dict[str, list[str]] = {}
    for name, about in study.agents_about.items():
        names_by_text.setdefault(about or name, []).append(name)
    return [described(words.few_of(names), study.agents_about[names[0]]) for names in names_by_text.values()]


def _reproduction(study: BalanceStudy, command: str) -> Section:
    text = "Each folder under runs/ is an ordinary run."
    if study.is_timed:
        text += " Their sizes followed the clock, so a repeat differs within the intervals."
    rows = [
        [name, str(run.variants), f"{run.games_each:,}", str(run.seed)] for name, run in study.runs.items()
    ]
    runs = Grid(["Run", "Variants", "Games each", "Seed"], rows, "The runs", folded=True)
    return Section("To reproduce it", [Command(command), text, runs])

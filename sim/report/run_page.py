"""The report of a run folder, whatever it was played for."""

from dataclasses import dataclass
from pathlib import Path

from sim.engine.engine import Mode
from sim.report import comparison, figures, strength, words
from sim.report.assumptions import assumption_blocks
from sim.report.page import Block, Callout, Command, Grid, Page, Section
from sim.results.summary import VariantSummary, summarise
from sim.runs.folders import resume_command
from sim.runs.reproduce import command_for
from sim.runs.restore import Code
from sim.runs.stored import StoredRun
from sim.studies.duel import DuelResult, read_duel
from sim.studies.tournament import Standings, read_standings


@dataclass(frozen=True)
class Findings:
    """All that is estimated from one run."""

    run: StoredRun
    margin: float
    variants: list[VariantSummary]
    tournament: Standings | None
    duel: DuelResult | None

    @classmethod
    def of(cls, run: StoredRun, margin: float) -> "Findings":
        study = run.manifest.study
        tournament = read_standings(run) if "tournament" in study else None
        duel = read_duel(run) if "duel" in study else None
        return cls(run, margin, summarise(run, margin, compare=not (tournament or duel)), tournament, duel)


def lead_blocks(findings: Findings) -> list[Block]:
    """The answer, for the top of the page and for the terminal."""
    run, variants = findings.run, findings.variants
    blocks: list[Block] = [*partial_warning(run), *_precision_warning(findings)]
    if findings.tournament:
        return blocks + strength.tournament_lead(findings.tournament)
    if findings.duel:
        return blocks + strength.duel_lead(findings.duel)
    if len(run.manifest.variants) > 1 and variants:
        return blocks + comparison.lead(variants, findings.margin, run.manifest.game.length_unit)
    for summary in variants:
        badge = (summary.verdict, summary.verdict) if summary.same_players else ("mixed players", "")
        seats = [
            [str(s.seat), words.person(s.agent, s.skill), words.percent(s.win_share)] for s in summary.seats
        ]
        blocks += [
            Callout(*badge, words.seat_sentence(summary, findings.margin)),
            Grid(["Seat", "Player", "Win share (95% interval)"], seats),
            f"Games last {words.amount(summary.length, run.manifest.game.length_unit)} on average. "
            f"The win is shared in {words.percent(summary.ties)}, and {words.percent(summary.stalls)} stall.",
        ]
    return blocks


def partial_warning(run: StoredRun) -> list[Block]:
    if not run.is_partial:
        return []
    done, planned = sum(run.counts), sum(run.manifest.planned_games())
    text = f"This run is partial: it holds {done:,} of the {planned:,} games planned so far."
    return [Callout("partial", "undecided", text, f"To finish it: {resume_command(run.folder)}")]


def subtitle(run: StoredRun) -> str:
    manifest = run.manifest
    parts = [words.counted(sum(run.counts), "game"), f"seed {manifest.seed}"]
    return f"{manifest.game.name}: {', '.join(parts)}, rules version {manifest.game.rules_version}"


def run_page(findings: Findings, folder: Path, code: Code, mode: Mode) -> Page:
    """`folder` is where the page will lie; `code` says whose code may run to make the replays."""
    from sim.report.replay_page import replay_links

    run, variants, manifest = findings.run, findings.variants, findings.run.manifest
    sections, kind = [], "Who wins"
    if findings.tournament:
        sections, kind = strength.tournament_sections(findings.tournament), "Tournament"
    elif findings.duel:
        sections, kind = strength.duel_sections(findings.duel), "Duel"
    elif len(manifest.variants) > 1 and variants:
        sweep, unit = manifest.study.get("sweep"), manifest.game.length_unit
        sections, kind = comparison.sections(variants, findings.margin, unit, sweep), "Variants compared"
    index = run.index_of(variants[0].name) if variants else 0
    about = f": {manifest.variants[index].name}" if len(manifest.variants) > 1 else ""
    if variants:
        shown = [figures.seats_figure(variants[0]), *figures.length_figures(run, index)]
        shown += [figures.endings_figure(variants[0]), *figures.game_figures(run, index)]
        sections.append(Section(f"The games{about}", shown))
        sections.append(Section(f"Games to watch{about}", replay_links(run, index, folder, code, mode)))
    sections.append(
        Section(f"What this rests on{about}", assumption_blocks(manifest.game, manifest.variants[index]))
    )
    sections.append(Section("To reproduce it", [Command(command_for(manifest, run.folder))]))
    return Page(f"{manifest.game.name}: {kind.lower()}", subtitle(run), lead_blocks(findings), sections)


def _precision_warning(findings: Findings) -> list[Block]:
    precision = findings.run.manifest.study.get("precision")
    if not precision or findings.run.is_partial:
        return []
    short = [v for v in findings.variants if any(seat.win_share.half_width > precision for seat in v.seats)]
    text = f"{words.counted(len(short), 'variant')} ran out of games short of ±{precision * 100:g} points."
    return [Callout("imprecise", "undecided", text, "Resume with a higher --games.")] if short else []

"""The report of a run folder, whatever it was played for."""

from collections.abc import Sequence
from dataclasses import replace

from sim.report import comparison, figures, strength, words
from sim.report.assumptions import assumption_blocks
from sim.report.curves import progression_figures
from sim.report.endings import stalling_sentence
from sim.report.example_games import ExampleGame, example_links
from sim.report.input_notes import run_note_blocks
from sim.report.page import Block, Callout, Command, Page, Section
from sim.report.players import random_play_warning, who_played
from sim.report.single_variant import variant_lead
from sim.report.terms import Terms
from sim.report.titles import game_title
from sim.report.tuning import tuning_lead
from sim.report.verdicts import undeclared_teams_warning
from sim.report.wording import wording_of
from sim.results.charts import Profile
from sim.results.run_summary import RunFacts, RunSummary
from sim.runs.folders import resume_command
from sim.runs.reproduce import command_for


def lead_blocks(summary: RunSummary) -> list[Block]:
    """The answer, for the top of the page and for the terminal."""
    manifest = summary.run.manifest
    return [
        *run_note_blocks(manifest),
        *random_play_warning([manifest]),
        *partial_warning(summary.run),
        *_precision_warning(summary),
        *_answer(summary),
        *who_played([manifest]),
    ]


def _answer(summary: RunSummary) -> list[Block]:
    run, variants, terms = summary.run, summary.variants, Terms(summary.run.manifest, summary.aims)
    blocks: list[Block] = []
    if caveat := run.manifest.study.caveat:
        blocks.append(Callout("caveat", "undecided", caveat))
    is_contest = summary.tournament or summary.duel or run.manifest.study.challenge
    if is_contest and (stalling := stalling_sentence(variants, "line-up")):
        blocks.append(Callout("stalls", "undecided", stalling, "Below, they are scored as they stood."))
    if is_contest or summary.tuning:
        blocks += undeclared_teams_warning(variants)
    if summary.tuning:
        return blocks + tuning_lead(summary.tuning, terms)
    if run.manifest.study.tuning:
        return [*blocks, "No winner can be named until every finalist has played."]
    if summary.tournament:
        return blocks + strength.tournament_lead(summary.tournament)
    if summary.duel:
        return blocks + strength.duel_lead(summary.duel)
    if len(run.manifest.variants) > 1 and variants:
        return blocks + comparison.lead(variants, terms)
    return blocks + [block for variant in variants for block in variant_lead(variant, terms)]


def partial_warning(run: RunFacts) -> list[Block]:
    if not run.is_partial:
        return []
    done, planned = sum(run.counts), sum(run.manifest.planned_games())
    text = f"This run is partial: it holds {done:,} of the {planned:,} games planned so far."
    return [Callout("partial", "undecided", text, f"To finish it: {resume_command(run.folder)}")]


def subtitle(run: RunFacts) -> str:
    manifest = run.manifest
    parts = [words.counted(sum(run.counts), "game"), f"seed {manifest.seed}"]
    return f"{manifest.game.name}: {', '.join(parts)}, rules version {manifest.game.rules_version}"


def run_page(summary: RunSummary, profile: Profile | None, examples: Sequence[ExampleGame]) -> Page:
    """The profile and the example games are those of the shown variant, if it has any games."""
    run, variants, manifest = summary.run, summary.variants, summary.run.manifest
    sections, kind = [], wording_of(manifest.variants[0].scoring).run_title
    if summary.tournament:
        sections, kind = strength.tournament_sections(summary.tournament), "Tournament"
    elif summary.duel:
        sections, kind = strength.duel_sections(summary.duel), "Duel"
    # An agent's finalists are not rules to be ranked by fairness.
    elif len(manifest.variants) > 1 and variants and not manifest.study.challenge:
        terms = Terms(manifest, summary.aims)
        sections, kind = comparison.sections(variants, terms, manifest.study.sweep), "Variants compared"
    kind = "Tuning" if manifest.study.tuning else kind
    index = summary.shown_index
    about = f": {manifest.variants[index].name}" if len(manifest.variants) > 1 else ""
    if profile:
        # With one variant, the top of the page has the chart of who wins.
        outcomes = figures.outcome_figures if len(manifest.variants) > 1 else figures.matchup_figures
        shown: list[Block] = [*outcomes(variants[0]), *figures.length_figures(profile)]
        shown += [figures.endings_figure(variants[0]), *figures.game_figures(profile)]
        shown += figures.closeness_blocks(variants[0], profile)
        sections.append(Section(f"The games{about}", shown))
        if rounds := progression_figures(profile, manifest.variants[index].scoring):
            sections.append(Section(f"Round by round{about}", rounds))
        sections.append(Section(f"Games to watch{about}", example_links(examples)))
    sections.append(
        Section(f"What this rests on{about}", assumption_blocks(manifest.game, manifest.variants[index]))
    )
    sections.append(Section("To reproduce it", [Command(command_for(manifest, run.folder))]))
    sections[1:] = [replace(section, is_folded=True) for section in sections[1:]]
    title = f"{game_title(manifest.game.name, manifest.game.title)}: {kind.lower()}"
    return Page(title, subtitle(run), lead_blocks(summary), sections)


def _precision_warning(summary: RunSummary) -> list[Block]:
    precision = summary.run.manifest.study.precision
    if not precision or summary.run.is_partial:
        return []
    short = [
        variant
        for variant in summary.variants
        if any(
            own.half_width > precision
            for among in ("seats", "teams", "roles")
            for own in variant.results(among).values()
        )
    ]
    wanted = words.plain_distance(precision, summary.run.manifest.variants[0].scoring.unit)
    text = f"{words.counted(len(short), 'variant')} ran out of games short of ±{wanted}."
    return [Callout("imprecise", "undecided", text, "Resume with a higher --games.")] if short else []

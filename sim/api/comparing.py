"""Compares stored runs."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from sim.api.answer import Result
from sim.api.outputs import claimed, new_file
from sim.api.results import aims_data
from sim.errors import InputError
from sim.experiments.aims import Aims
from sim.report import comparison, run_page
from sim.report.edits import edit_data, edit_page
from sim.report.html import write_page
from sim.report.input_notes import note_blocks
from sim.report.page import Command, Page, Section
from sim.report.players import random_play_warning, who_played
from sim.report.terms import Terms
from sim.report.titles import game_title
from sim.results.run_summary import RunFacts
from sim.results.summary import aims_for, comparable, summarise_runs
from sim.runs.input_notes import combined_notes
from sim.runs.reproduce import command_for
from sim.runs.stored import open_run
from sim.studies.edits import compare_studies, is_a_study


def compare(
    *folders: str | Path,
    margin: float | None = None,
    target: str | Sequence[float] | None = None,
    goal: str | None = None,
    limits: Sequence[str] = (),
    report: str | Path | None = None,
) -> Result:
    """Rank the variants of several runs, against the first run's first; or compare two studies.

    `report` names a page to write.
    """
    if len(folders) < 2:
        raise InputError("Name two or more run folders, or two studies, to compare.")
    given, page_path = Aims.read(margin, target, goal, limits), new_file(report) if report else None
    if any(map(is_a_study, folders)):
        return _compare_studies(folders, given, page_path)
    opened = [open_run(folder) for folder in folders]
    if played := next((run for run in opened if run.manifest.study.playtests), None):
        raise InputError(f"People played the games in {played.folder}. `evenhand report` compares those.")
    runs = comparable(opened)
    aims = aims_for(runs, given)
    if empty := [run.folder for run in runs if not run.counts[0]]:
        raise InputError(f"{empty[0]} has no games of its first variant yet. Resume it first.")
    names = [run.folder.absolute().name for run in runs]
    if len(set(names)) < len(names):
        names = [f"{place}. {run.folder.as_posix()}" for place, run in enumerate(runs, 1)]
    variants = summarise_runs(runs, [f"{name}: " for name in names], aims)
    game, terms = runs[0].manifest.game, Terms(runs[0].manifest, aims)
    notes = combined_notes([run.manifest for run in runs], names)
    lead = note_blocks(notes, sum(len(run.manifest.variants) for run in runs))
    lead += random_play_warning([run.manifest for run in runs])
    lead += [block for run in runs for block in run_page.partial_warning(RunFacts.of(run))]
    lead += [*comparison.lead(variants, terms), *who_played([run.manifest for run in runs])]

    def page() -> Page:
        commands = [Command(command_for(run.manifest, run.folder)) for run in runs]
        reproduction = Section("To reproduce the runs", commands, is_folded=True)
        sections = [*comparison.sections(variants, terms), reproduction]
        return Page(f"{game_title(game.name, game.title)}: runs compared", ", ".join(names), lead, sections)

    if page_path:
        _write_new(page(), page_path)
    data = {
        "game": game.name,
        **notes.model_dump(),
        **aims_data(aims),
        "partial": [str(run.folder) for run in runs if run.is_partial],
    }
    return Result(
        {**data, "variants": [asdict(variant) for variant in variants]}, lead, None, page_path, page
    )


def _write_new(page: Page, path: Path) -> Path:
    with claimed(path):
        return write_page(page, path)


def _compare_studies(folders: Sequence[str | Path], aims: Aims, page_path: Path | None) -> Result:
    if len(folders) != 2 or not all(map(is_a_study, folders)):
        raise InputError(
            "Name two finished studies, the one before an edit and the one after it; or only runs."
        )
    if aims != Aims():
        raise InputError(
            "Studies were judged as they were played. Leave out margins, targets, goals and limits."
        )
    edit = compare_studies(*map(Path, folders))
    page = edit_page(edit)
    return Result(edit_data(edit), page.lead, report=_write_new(page, page_path) if page_path else None)

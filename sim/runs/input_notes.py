"""What must be said of a run's inputs before any verdict: failed audit checks, and how tables were read."""

import inspect
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from sim.authoring.explain import describe_error
from sim.engine.learned import FILE, LEARNED
from sim.engine.variant import Variant
from sim.inputs.files import UserFile
from sim.inputs.table_notes import table_notes
from sim.loading.adaptation import differences
from sim.loading.player_files import read_player
from sim.loading.registry import source_of
from sim.model.agent import Agent
from sim.model.game import Game
from sim.model.parameters import Values
from sim.model.records import Check
from sim.runs.manifest import FailedCheckRecord, InputNotes, Manifest, TableNoteRecord


def describe_inputs(variants: Sequence[Variant], skills_file: UserFile | None) -> InputNotes:
    players = [player for variant in variants for player in variant.every_player]
    values = [*(variant.values for variant in variants), *(player.options for player in players)]
    agents = {id(player.agent): player.agent for player in players}.values()
    return InputNotes(
        failed_checks=_failed_checks(variants),
        player_notes=_unadapted_players(variants),
        table_notes=describe_tables(variants[0].game, [*values, {"skills_file": skills_file}], agents),
    )


def describe_tables(
    game: Game, values: Iterable[Values], agents: Iterable[Agent] = ()
) -> list[TableNoteRecord]:
    """Notes on the files among these values, and on the tables that the user's code opened by itself."""
    files = [value for group in values for value in group.values() if isinstance(value, UserFile)]
    sources = filter(None, [source_of(game), *map(source_of, agents)])
    own_code = {path for source in sources for path in source.paths}
    home = Path(inspect.getfile(game.apply)).parent if inspect.isfunction(game.apply) else None
    return [TableNoteRecord(**asdict(note)) for note in table_notes(files, own_code, home)]


def combined_notes(manifests: Sequence[Manifest], names: Sequence[str]) -> InputNotes:
    """The notes of several runs, with each run's name before its variants and files."""
    notes = InputNotes()
    for manifest, name in zip(manifests, names, strict=True):
        for check in manifest.input_notes.failed_checks:
            variants = [f"{name}: {variant}" for variant in check.variants]
            notes.failed_checks.append(check.model_copy(update={"variants": variants}))
        for note in manifest.input_notes.table_notes:
            notes.table_notes.append(note.model_copy(update={"file": f"{name}: {note.file}"}))
        notes.player_notes += [f"{name}: {note}" for note in manifest.input_notes.player_notes]
    return notes


def _unadapted_players(variants: Sequence[Variant]) -> list[str]:
    unmet: dict[str, dict[str, None]] = {}
    for variant in variants:
        learned = [player for player in variant.every_player if player.agent is LEARNED]
        for file in dict.fromkeys(player.options[FILE] for player in learned):
            for change in differences(read_player(file).training, variant.game, variant.values):
                unmet.setdefault(file.name, {})[change] = None
    notes = []
    for name, changes in unmet.items():
        listed = ", ".join(list(changes)[:3]) + (" and more" if len(changes) > 3 else "")
        notes.append(
            f"{name} was not trained with {listed}. A player that has not adapted can misjudge a change: "
            f"`evenhand train --from {name}` adapts it."
        )
    return notes


def _failed_checks(variants: Sequence[Variant]) -> list[FailedCheckRecord]:
    failures: dict[Check, list[str]] = {}
    for variant in variants:
        for check in dict.fromkeys(_audit(variant)):
            if check.agrees is False and not check.what_if:
                failures.setdefault(check, []).append(variant.name)
    return [
        FailedCheckRecord(claim=check.claim, source=check.source, computed=check.computed, variants=names)
        for check, names in failures.items()
    ]


def _audit(variant: Variant) -> list[Check]:
    try:
        return variant.game.checks(variant.values)
    except Exception as error:
        # The games do not depend on the audit, so a fault in it is reported and does not stop them.
        return [Check("The game's audit runs.", "the game's code", describe_error(error), agrees=False)]

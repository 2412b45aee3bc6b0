"""The failed audit checks and the notes on tables and players."""

from collections.abc import Sequence

from sim.report.page import Block, Callout, left_out
from sim.runs.manifest import FailedCheckRecord, InputNotes, Manifest, TableNoteRecord

# A sweep can fail in thousands of ways, which would bury the answer. The JSON has them all.
MOST_SHOWN = 12


def run_note_blocks(manifest: Manifest) -> list[Block]:
    return note_blocks(manifest.input_notes, len(manifest.variants))


def note_blocks(notes: InputNotes, variant_count: int = 1) -> list[Block]:
    by_claim: dict[str, list[FailedCheckRecord]] = {}
    for check in notes.failed_checks:
        by_claim.setdefault(check.claim, []).append(check)
    checks = [_failed_check(failures, variant_count) for failures in by_claim.values()]
    players = [Callout("check the player", "undecided", note) for note in notes.player_notes]
    return [*_at_most(checks), *table_blocks(notes.table_notes), *_at_most(players)]


def around_notes(notes: InputNotes, answer: Sequence[Block]) -> list[Block]:
    """A study's answer, after the notes that may undermine it and before those that only inform."""
    warnings = [note for note in notes.table_notes if note.is_warning]
    routine = [note for note in notes.table_notes if not note.is_warning]
    return [*note_blocks(notes.model_copy(update={"table_notes": warnings})), *answer, *table_blocks(routine)]


def table_blocks(notes: Sequence[TableNoteRecord]) -> list[Block]:
    blocks = [
        Callout("check the table", "undecided", f"{note.file}: {note.sentence}")
        if note.is_warning
        else Callout("table", "", f"{note.file}: {note.sentence}")
        for note in sorted(notes, key=lambda note: not note.is_warning)
    ]
    return _at_most(blocks)


def _failed_check(failures: Sequence[FailedCheckRecord], variant_count: int) -> Callout:
    """One claim, with what was computed for the first variant that fails it."""
    first = failures[0]
    others = sum(len(failure.variants) for failure in failures) - 1
    found, more = "Found", ""
    if len(first.variants) < variant_count:
        found = f"Found in variant {first.variants[0]!r}"
        more = f" Other variants that fail it: {others:,}." if others else ""
    text = f"Expected: {_sentence(first.claim)} {found}: {_sentence(first.computed)}{more}"
    return Callout("audit failed", "unfair", text, f"Source: {_sentence(first.source)}")


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def _at_most(blocks: Sequence[Block]) -> list[Block]:
    return [*blocks[:MOST_SHOWN], *left_out(len(blocks) - MOST_SHOWN)]

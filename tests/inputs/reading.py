"""Reads card lists and their notes for the tests."""

from pathlib import Path

from sim.inputs.card_lists import note_use, read_card_list
from sim.inputs.files import UserFile
from sim.inputs.table_notes import Reader, forget_readers, table_notes

CASES = Path(__file__).parents[1] / "fixtures" / "tables"


def cards_in(text, name="cards.csv"):
    return read_card_list(UserFile(name, text.encode(), is_given=True))


def case(name):
    return read_card_list(UserFile.read(CASES / name))


def values(cards):
    return {name: column.values for name, column in cards.columns.items()}


def notes(cards, used=None, total=None, doubts=()):
    """The note's plain sentences, and its warnings."""
    reader = Reader(Path(__file__))
    kinds = {name: cards.columns[name].kind for name in (cards.columns if used is None else used)}
    note_use(cards, kinds, total or len(cards.names), reader, doubts)
    found = table_notes([cards.file], [reader.path], None)
    forget_readers([reader.path])
    return [" ".join(note.sentence for note in found if note.is_warning == kind) for kind in (False, True)]

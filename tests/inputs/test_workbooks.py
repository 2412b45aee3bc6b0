import re
import struct
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from sim.errors import InputError
from sim.inputs.card_lists import read_card_list
from sim.inputs.files import UserFile
from sim.inputs.spreadsheet import read_table
from sim.inputs.table_notes import table_notes
from tests.inputs.workbooks import FORMATS, edited, workbook, zipped

every_format = pytest.mark.parametrize("kind", FORMATS)
SMALL = {"Deck": [["name", "cost"], ["imp", 7]]}
FORMULA = {"Deck": [["name", "cost"], ["imp", "=1+1"]]}


def refused(words):
    return pytest.raises(InputError, match=re.escape(words))


def note_on(file):
    return " ".join(f"{note.file}: {note.sentence}" for note in table_notes([file], [], None))


def first_cost(file, **options):
    return read_table(file, ["name", "cost"], **options)[0].whole("cost", 0, 99, default=-1)


@every_format
def test_values_and_the_cells_that_have_none(kind):
    titles = ["Name", "Cost", "Rate", "Rare", "Sum", "Link", "Players"]
    cells = [" Dragão\n II", 0.1 * 30, 1.125, True, "=1+1", "#REF!", date(2024, 1, 2)]
    file = workbook(kind, {"Deck": [["My game"], [None], [None, *titles], [None, *cells]]})
    (row,) = read_table(file, [title.lower() for title in titles])
    assert (row.text("name"), row.text("cost"), row.whole("cost", 0, 9)) == ("Dragão II", "3", 3)
    assert row.number("rate", 0, 2000) == 1.125 and row.flag("rare") is True
    assert str(row.error("no.")) == f"book.{kind}, sheet 'Deck', row 4: no."
    with refused("sheet 'Deck', cell C4: cost must be a whole number from 5"):
        row.whole("cost", 5, 9)
    cards = read_card_list(file)
    assert [cards.columns[name].values for name in ("cost", "rate", "rare")] == [(3,), (1.125,), (True,)]
    assert cards.place(0, "rate") == f"book.{kind}, sheet 'Deck', cell D4"
    for column, cell, cause in [
        ("sum", "F4", "is a formula with no stored value"),
        ("link", "G4", "holds the error #REF!"),
        ("players", "H4", "is a date"),
    ]:
        assert f"cell {cell}: {column.title()!r} {cause}" in cards.columns[column].error
        for read, limits in ((row.text, ()), (row.flag, ()), (row.number, (0, 10**6))):
            with refused(f"cell {cell}: {column} {cause}"):
                read(column, *limits, default=0)


@pytest.mark.parametrize(
    ("kind", "old", "new", "cost"),
    [
        ("xlsx", "<v />", "<v>2</v>", 2),
        ("xlsx", "><f>1+1</f>", ' t="str"><f>1+1</f>', -1),
        ("ods", '1+1">', '1+1" office:value-type="float" office:value="2">', 2),
        ("ods", '1+1">', '1+1"><text:p/>', -1),
        ("ods", 'table:formula="of:=1+1">', "><text:p>4</text:p>", 4),
    ],
)
def test_stored_results_are_read_even_if_they_are_empty(kind, old, new, cost):
    assert first_cost(edited(workbook(kind, FORMULA), old, new)) == cost


def test_results_of_xls_formulas():
    file, empty = workbook("xls", FORMULA), b"\x03\0\0\0\0\0\xff\xff"
    assert first_cost(replace(file, content=file.content.replace(empty, struct.pack("<d", 2)))) == 2
    with refused("cell B2: cost holds the error #DIV/0!"):
        first_cost(replace(file, content=file.content.replace(empty, b"\x02\0\x07\0\0\0\xff\xff")))


def test_a_zero_is_no_result_if_the_workbook_awaits_calculation():
    file = edited(workbook("xlsx", FORMULA), "<v />", "<v>0</v>")
    with refused("no stored value"):
        first_cost(file)
    assert first_cost(edited(file, 'fullCalcOnLoad="1"', "")) == 0


@every_format
def test_choosing_a_sheet(kind):
    sheets = {"Notes": [["Hello"], ["Enjoy"]], **SMALL, "Old": [["name", "cost"], ["imp", 1]], "Blank": []}
    file = workbook(kind, sheets, hidden=["Old"])
    assert first_cost(file) == 7 and read_card_list(file).columns["cost"].values == (7,)
    assert f"book.{kind}#Deck: Read 1 row. It is the only visible sheet" in note_on(file)
    assert "Sheets not read: 'Notes', 'Old'." in note_on(file)
    assert first_cost(replace(file, sheet="old")) == first_cost(file, sheet="Old") == 1
    assert read_card_list(replace(file, sheet="Old")).columns["cost"].values == (1,)
    assert f"book.{kind}#Old: Read 1 row." in note_on(file)
    with refused("Did you mean 'Deck'"):
        first_cost(file, sheet="Dekc")
    with refused("sheet 'Blank': the sheet is empty"):
        first_cost(file, sheet="Blank")
    with refused("Leave '#Old' out"):
        first_cost(replace(file, sheet="Old"), sheet="Deck")
    with refused("no visible sheet has the column power. Name one of 'Notes', 'Deck', 'Old' (hidden)"):
        read_table(file, ["power"])
    for read in (first_cost, read_card_list):
        with refused(f"Name one of 'Deck', 'Old' after a #, as in 'book.{kind}#Deck'"):
            read(workbook(kind, sheets))


@every_format
def test_merged_cells_and_hidden_rows(kind):
    rows = [
        ["Name", "Level", "Cost", None],
        [None, None, "Red", "Blue"],
        ["Small ones:"],
        ["A", 1, 2, 3],
        ["B", None, 4, None],
    ]
    merged = [(0, 1, 0, 0), (0, 1, 1, 1), (0, 0, 2, 3), (2, 2, 0, 3), (3, 4, 1, 1), (4, 4, 2, 3)]
    file = workbook(kind, {"Deck": rows}, merged=merged, hidden_rows=[4])
    cards = read_card_list(file)
    assert [cards.columns[name].values for name in ("name", "level", "red")] == [("A", "B"), (1, 1), (2, 4)]
    assert "cell D5: 'Blue' is part of the merged cells C5:D5" in cards.columns["blue"].error
    assert read_table(file, ["name", "level"])[-1].text("level") == "1"
    assert "each of their rows: B4:B5" in note_on(file) and "like the others: 5." in note_on(file)


def test_a_path_names_a_sheet(tmp_path):
    content = workbook("xlsx", {"Deck": [["x"]], "Set #2": SMALL["Deck"]}).content
    (tmp_path / "v#1.xlsx").write_bytes(content)
    (tmp_path / "plain.csv").write_text("name,cost\nimp,7\n")
    assert UserFile.read(tmp_path / "v#1.xlsx").sheet == ""
    file = UserFile.read(tmp_path / "v#1.xlsx#Set #2")
    assert (file.name, file.sheet, Path(file.origin).name) == ("v#1.xlsx", "Set #2", "v#1.xlsx")
    assert first_cost(file) == 7
    with refused("is not a workbook, so it has no sheets"):
        UserFile.read(tmp_path / "plain.csv#Deck")
    with refused("the game reads its sheet 'Deck'"):
        first_cost(UserFile.read(tmp_path / "plain.csv"), sheet="Deck")


@pytest.mark.parametrize(
    ("kind", "old", "new", "words"),
    [
        ("xlsx", 'r="B2"', 'r="XFD1048576"', "sheet 'Deck' reaches cell XFD1048576"),
        ("xlsx", 'r="B2"', 'r="B0"', "damaged"),
        ("xlsx", "<worksheet ", '<!DOCTYPE w [<!ENTITY a "b">]><worksheet ', "damaged"),
        ("ods", "<table:table-row>", '<table:table-row table:number-rows-repeated="999999999">', "may span"),
        ("ods", 'value="7"', 'value="7" table:number-columns-repeated="999999999"', "may span"),
        ("ods", "imp", '<text:s text:c="999999999"/>', "may hold 20,000,000 characters"),
        ("ods", "<manifest/>", "<manifest><m:encryption-data/></manifest>", "password"),
    ],
)
def test_small_files_that_would_be_huge_or_cannot_be_read(kind, old, new, words):
    with refused(words):
        first_cost(edited(workbook(kind, SMALL), old, new))


def test_other_limits():
    with refused("may unpack to 50,000,000 bytes"):
        first_cost(UserFile("a.xlsx", zipped({"xl/workbook.xml": bytes(50_000_001)})))
    wide = workbook("xls", {"Deck": [[None] * 255 + [1], *[[]] * 8000, [1]]})
    with refused("reaches cell IV8002"):
        first_cost(wide)
    with refused("may hold 20,000,000 characters"):
        first_cost(workbook("xls", {"Deck": [["a" * 30_000] * 100] * 7}))


@every_format
def test_a_damaged_file(kind, capfd):
    file = workbook(kind, SMALL)
    with refused(f"book.{kind}: it is damaged"):
        first_cost(replace(file, content=file.content[: len(file.content) // 3]))
    assert capfd.readouterr() == ("", "")


def test_an_xls_file_with_a_password():
    file = workbook("xls", SMALL)
    # The record that announces encryption takes the place of the second one.
    with refused("protected by a password"):
        first_cost(replace(file, content=file.content.replace(b"\xe1\0\x02\0", b"\x2f\0\x02\0", 1)))


def test_contents_count_and_names_do_not():
    assert first_cost(UserFile("a.csv", workbook("ods", SMALL).content)) == 7
    assert first_cost(UserFile("a.xls", b"name\tcost\nimp\t7\n")) == 7
    for content in (b"<html><table>", bytes(range(200)), zipped({"word/document.xml": "<a/>"})):
        with refused("save it as .xlsx"):
            first_cost(UserFile("a.xlsx", content))

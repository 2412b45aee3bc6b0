"""A corrected card list is the designer's own file, but for the changed cells."""

import io
import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font

from sim.inputs.card_lists import read_card_list
from sim.inputs.corrections import corrected
from sim.inputs.files import UserFile
from tests.inputs import workbooks

CHANGES = {("Mill", "cost"): 7, ("Poço", "points"): 2}


def changed(file):
    (new,) = corrected({"": file}, CHANGES)
    return new


@pytest.mark.parametrize(
    ("name", "encoding", "before", "after"),
    [
        (
            "a.csv",
            "utf-8-sig",
            'Mine\r\n\r\nName,Notes,Cost,Points\r\nPoço,"a, ""b""\nc",$1\r\nMill,, $5 ,3\r\n',
            'Mine\r\n\r\nName,Notes,Cost,Points\r\nPoço,"a, ""b""\nc",$1,2\r\nMill,, $7 ,3\r\n',
        ),
        (
            "a.csv",
            "cp1252",
            'name;cost;points\nPoço;1,5;\nMill;"5";3',
            'name;cost;points\nPoço;1,5;2\nMill;"7";3',
        ),
        (
            "a.tsv",
            "utf-16",
            "name\tcost\tpoints\nMill\t5\t3\nPoço\t1\t1\n",
            "name\tcost\tpoints\nMill\t7\t3\nPoço\t1\t2\n",
        ),
        (
            "a.json",
            "utf-8",
            '[{"name": "Poço", "cost": 1, "points": 1}, {"name": "Mill", "cost": 5, "points": 3}]',
            '[{"name": "Poço", "cost": 1, "points": 2}, {"name": "Mill", "cost": 7, "points": 3}]',
        ),
        (
            "a.yaml",
            "utf-8",
            "# Mine\n- name: Poço\n  cost: 1\n  points: 1\n- name: Mill\n  cost: 5  # dear\n  points: 3\n",
            "# Mine\n- name: Poço\n  cost: 1\n  points: 2\n- name: Mill\n  cost: 7  # dear\n  points: 3\n",
        ),
    ],
)
def test_only_the_changed_cells_differ(name, encoding, before, after):
    new = changed(UserFile(name, before.encode(encoding)))
    assert (new.name, new.content) == (name.replace("a.", "a_corrected."), after.encode(encoding))


def workbook(mills_cost):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Cards")
    for row in (["Name", "Points", "Cost"], ["Poço", None, 1], ["Mill", 3, mills_cost]):
        sheet.append(row)
    sheet["C3"].font = Font(bold=True)
    book.save(content := io.BytesIO())
    return UserFile("game.xlsx", content.getvalue(), sheet="Cards")


@pytest.mark.parametrize("mills_cost", [5, "5"])
def test_a_workbook_keeps_its_other_sheets_and_its_looks(mills_cost):
    book = openpyxl.load_workbook(io.BytesIO(changed(workbook(mills_cost)).content))
    assert list(book["Cards"].values) == [("Name", "Points", "Cost"), ("Poço", 2, 1), ("Mill", 3, 7)]
    assert book["Cards"]["C3"].font.bold
    assert book.worksheets[0]["A1"].value == "Read me"


def test_an_ods_file_keeps_the_cells_that_it_had_stored_as_repeats_of_the_changed_one():
    rows = [["name", "size", "cost", "points"], ["Mill", 5], ["Poço", 1, 1], ["Hut", 2, 2, 2]]
    file = workbooks.edited(
        workbooks.workbook("ods", {"Cards": rows}),
        'office:value="5"',
        'office:value="5" table:number-columns-repeated="3" table:style-name="bold"',
    )
    new = changed(file)
    columns = read_card_list(new).columns
    assert new.name == "book_corrected.ods"
    assert [columns[name].values for name in rows[0][1:]] == [(5, 1, 2), (7, 1, 2), (5, 2, 2)]
    assert zipfile.ZipFile(io.BytesIO(new.content)).read("content.xml").count(b'"bold"') == 3


def test_a_cell_that_cannot_be_changed_in_place_gives_csv_and_changes_no_other_card():
    text = "- name: Poço\n  cost: 1\n- name: Mill\n  cost: 5\n  points: 3\n"
    new = changed(UserFile("a.yaml", text.encode()))
    columns = read_card_list(new).columns
    assert (new.name, columns["cost"].values, columns["points"].values) == ("a_corrected.csv", (1, 7), (2, 3))

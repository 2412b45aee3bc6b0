"""A card list on several sheets."""

import io

import openpyxl
import pytest

import sim
from sim.errors import PlayError
from sim.inputs.corrections import corrected
from sim.loading import registry
from sim.loading.variants import make_variant
from tests.boards.scripts import Table, write

SHEETS = {
    "towns": "name,size\nAston,3\nEaston,5\nMünster,8\n",
    "roads": "from,to,points\nAston,Easton,2\nEaston,Münster,4\n",
    "tickets": "start,end,points,copies\nAston,Easton,7,2\nAston,Münster,9,1\n",
}
COMPONENTS = 'map = Board(places="towns", links="roads")\nanswer = Counter(None, shape=4)'
READING = """
ticket = game.cards.tickets[-1]
game.answer[0] = game.cards.towns[ticket.end].size + game.map[ticket.start].size
game.answer[1] = game.box.where(sheet="tickets").sum("points")
game.answer[2] = game.cards.roads.sum("points") + len(game.box.where(size=0))
game.answer[3] = game.map.distance(ticket.start, ticket.end)
"""


def answers(folder, rules=None, **changed):
    return Table(write(folder, COMPONENTS, READING, SHEETS | changed), rules)["answer"]


def test_each_sheet_has_its_own_columns_and_may_refer_to_another(tmp_path):
    assert answers(tmp_path) == [11, 23, 6, 2]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({"cards.tickets.Aston to Easton.points": 1}, [11, 11, 6, 2]),
        ({"cards.Aston to Easton (roads).points": 1}, [11, 23, 5, 2]),
        ({"cards.munster.size": 1, "cards.Aston to Münster.copies": 2}, [4, 32, 6, 2]),
        ({"cards.Easton to Münster.from": "Aston"}, [11, 23, 6, 1]),
        ({"cards.Easton to Münster.copies": 0}, [11, 23, 6, None]),
    ],
)
def test_any_cell_can_be_set(rules, expected, tmp_path):
    assert answers(tmp_path, rules) == expected


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("cards.Aston to Easton.points", r"Say which: Aston to Easton \(roads\) or"),
        ("cards.Aston.points", "towns, which has no"),
    ],
)
def test_a_cell_that_is_not_one_cell_is_refused(key, message, tmp_path):
    with pytest.raises(sim.InputError, match=message):
        answers(tmp_path, {key: 1})


def test_a_sheet_can_be_replaced_by_one_with_more_places(tmp_path):
    (tmp_path / "more.csv").write_text(
        "name,size\nZell,1\nMünster,20\nEaston,5\nAston,10\n", encoding="utf-8"
    )
    assert answers(tmp_path, {"towns": str(tmp_path / "more.csv")}) == [30, 23, 6, 2]


def test_a_reference_may_differ_in_case_and_accents(tmp_path):
    assert answers(tmp_path, tickets=SHEETS["tickets"].replace("Aston,Münster", "ASTON,munster")) == [
        11,
        23,
        6,
        2,
    ]


@pytest.mark.parametrize(
    ("sheet", "old", "new", "message"),
    [
        (
            "tickets",
            "Aston,Münster",
            "Aston,Müsnter",
            r"tickets.csv, line 3.*'Müsnter'.*did you mean 'Münster'",
        ),
        ("roads", "Aston,Easton", "Astoon,Easton", r"roads.csv, line 2.*'Astoon', which is no place of map"),
        ("roads", "Aston,Easton", ",Easton", r"roads.csv, line 2.*needs a place at each end"),
        ("towns", "Easton,5", "Easton,5\nAston,1", r"towns.csv, line 4.*Aston is listed twice"),
        ("roads", "from,to", "here,there", "Name the two ends"),
        (
            "roads",
            ",2\nEaston,Münster,4",
            ",few\nEaston,Münster,many",
            "holds text in roads.csv and numbers in",
        ),
    ],
)
def test_a_fault_in_a_sheet_names_its_cell(sheet, old, new, message, tmp_path):
    with pytest.raises((sim.InputError, PlayError), match=message):
        answers(tmp_path, **{sheet: SHEETS[sheet].replace(old, new)})


def test_a_map_without_a_sheet_of_places_refuses_a_slip(tmp_path):
    roads = "from,to\nBrighton,Dover\nBrighton,Hove\nDover,Brighton\nHove,Brigthon\nBrighton,Rye\n"
    with pytest.raises(sim.InputError, match=r"line 5.*did you mean 'Brighton'"):
        make_variant(write(tmp_path, 'map = Board(links="roads")', "", {"roads": roads}))


def test_a_column_of_another_sheet_is_never_read_as_blank(tmp_path):
    path = write(tmp_path, COMPONENTS, "game.answer[0] = game.cards.tickets[0].size", SHEETS)
    with pytest.raises(PlayError, match="on the sheet tickets, which has no column size"):
        sim.run(path, games=1, jit=False, out=tmp_path / "run", report=False)


def test_a_run_keeps_every_sheet(tmp_path):
    (folder := tmp_path / "game").mkdir()
    path = write(folder, COMPONENTS, READING, SHEETS)
    sim.run(path, games=2, jit=False, out=tmp_path / "run", report=False)
    assert {own.name for own in (tmp_path / "run").rglob("*.csv")} == {f"{name}.csv" for name in SHEETS}


def test_a_corrected_workbook_has_the_changes_of_all_its_sheets_and_can_be_played(tmp_path):
    changes = {
        ("Alder to Brook", "points"): 9,
        (
            ticket := registry.find_game("railways").card_set(make_variant("railways").values).cards[60].name,
            "points",
        ): 1,
    }
    (new,) = corrected(registry.find_game("railways").card_files, changes)
    assert openpyxl.load_workbook(io.BytesIO(new.content)).sheetnames == [
        "Towns",
        "Routes",
        "Tickets",
        "Cars",
    ]
    (tmp_path / new.name).write_bytes(new.content)
    variant = make_variant("railways", {"cards": str(tmp_path / new.name)})
    points = {
        card.name: card.cells["points"] for card in variant.game.card_set(variant.values).cards.values()
    }
    assert (points["Alder to Brook"], points[ticket]) == (9, 1)


def test_a_misspelt_place_can_be_set_right_as_its_error_says(tmp_path):
    roads = SHEETS["roads"].replace("Münster", "Müsnter")
    assert answers(tmp_path, {"cards.Easton to Müsnter.to": "Münster"}, roads=roads) == [11, 23, 6, 2]

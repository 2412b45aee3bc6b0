"""A card list and `read_table` find the same rows and values in a file, however it was laid out."""

import random

import pytest

from sim.kit import InputError, UserFile, read_table
from tests.inputs.reading import cards_in, case, notes, values
from tests.inputs.workbooks import edited, workbook

HEADER, HUT, HALL, BARN = "Name,Cost,Rare,Qty\n", "Hut,1,no,3\n", "Hall,4,yes,2\n", "Barn,2,no,2\n"
CLEAN = HEADER + HUT + HALL + BARN
EXPECTED = [("Hut", 1, False, 3), ("Hall", 4, True, 2), ("Barn", 2, False, 2)]


def as_rows(text, name="cards.csv"):
    rows = read_table(UserFile(name, text.encode()), ["name", "cost"], ["rare", "count"])
    return [
        (row.text("name"), row.whole("cost", -9, 99), row.flag("rare", False), row.whole("count", 0, 99, 1))
        for row in rows
    ]


def as_cards(text, name="cards.csv"):
    cards = cards_in(text, name)
    cards = cards.computing_with({n: c.computed_kind for n, c in cards.columns.items() if c.computed_kind})
    if error := cards.columns["cost"].error:
        raise InputError(error)
    return list(zip(cards.names, values(cards)["cost"], values(cards)["rare"], cards.copies, strict=True))


both_views = pytest.mark.parametrize("read", [as_rows, as_cards])

LAYOUTS = {
    "currencies": CLEAN.replace(",4,", ",$4,").replace(",1,", ",$ 1.00,"),
    "copies with a times sign": CLEAN.replace(",3\n", ",x3\n").replace("yes,2", "yes,2×"),
    "ticks": CLEAN.replace("yes", "✓").replace("no", "✗"),
    "a dash for no": CLEAN.replace("no", "-"),
    "Italian tick boxes": CLEAN.replace("yes", "VERO").replace("no", "FALSO"),
    "Russian tick boxes": CLEAN.replace("yes", "ИСТИНА").replace("no", "ЛОЖЬ"),
    "flags and digits": CLEAN.replace("1,no", "1,0"),
    "totals on top": HEADER + "Total,7,,7\n" + HUT + HALL + BARN,
    "subtotals": HEADER + HUT + HALL + "Subtotal,5,,5\n" + BARN + "Subtotal,2,,2\nTotal,7,,7\n",
    "Russian totals": CLEAN + "Итого,,,7\n",
    "totals without a label": CLEAN + ",7,,7\n",
    "averages without a label": CLEAN + ",2.33,33%,\n",
    "statistics": CLEAN + "Min,1,,2\nMax,4,,3\nMedian,2,,2\nCount,3,,3\n",
    "a labelled average": CLEAN + "Average cost,2.33,,\n",
    "labelled shares": HEADER + "% of deck,,33%,\n" + HUT + HALL + BARN,
    "shares that are aimed at": HEADER + ",,0.9,\n" + HUT + HALL + BARN,
    "a heading": HEADER + "Small ones:,,,\n" + HUT + HALL + BARN,
    "units": HEADER + ",coins,,\n" + HUT + HALL + BARN,
    "formulas copied down": CLEAN + ",#DIV/0!,FALSE,0\n,#N/A,FALSE,0\n",
    "the header again, in capitals": HEADER + HUT + HEADER.upper() + HALL + BARN,
    "Markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n"
        for line in (HEADER + "---,--:,:-:,---\n" + HUT + HALL + BARN).split()
    ),
    "a ruled line": HEADER + HUT + "-----,-----,-----,-----\n" + HALL + BARN,
}


@both_views
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_clean_rows(read, layout):
    assert read(LAYOUTS[layout]) == EXPECTED


@both_views
@pytest.mark.parametrize(("cell", "cost"), [("–2", -2), ("-$2", -2), ("$ -", 0), ("3+", 3), ("4 €", 4)])
def test_numbers_as_people_type_them(read, cell, cost):
    assert read(CLEAN.replace("Hut,1", f"Hut,{cell}"))[0][1] == cost


@both_views
@pytest.mark.parametrize("name", ["Max", "Count", "Share", "Total War", "Soma"])
def test_a_card_may_be_called_like_a_row_of_totals(read, name):
    assert [row[0] for row in read(HEADER + HUT + f"{name},9,no,1\n" + HALL)] == ["Hut", name, "Hall"]


@both_views
@pytest.mark.parametrize(
    "rows",
    [
        pytest.param(
            "Hut,1,no,1\nHall,4,no,1\nTotal War,0,no,2\nBarn,2,no,1\n", id="free, and adds up copies"
        ),
        pytest.param("Hut,1,no,1\nSoma,5,no,1\nHall,4,no,1\nBarn,2,no,1\n", id="the copies of the row above"),
        pytest.param("Hut,1,no,1\nSoma,1,no,1\nHall,4,no,1\nBarn,2,no,1\n", id="a twin of the row above"),
        pytest.param("Hut,1,no,1\nMedia,5,no,1\nHall,4,no,1\nBarn,2,no,1\n", id="the copies of every row"),
        pytest.param("Hut,1,no,1\nHall,4,no,1\nBarn,2,no,1\nMean,0,no,1\n", id="the same, in the last row"),
    ],
)
def test_such_a_card_stays_when_one_of_its_numbers_fits_by_chance(read, rows):
    assert len(read(HEADER + rows)) == 4


def test_a_skipped_row_whose_name_could_be_a_cards_gets_a_warning():
    cards = cards_in("Name,Cost,Qty\nBarn,1,2\nHut,2,3\nTotal War,3,5\n")
    assert cards.names == ("Barn", "Hut")
    assert "Skipped as totals: line 4 ('Total War')" in notes(cards)[1]


@both_views
def test_the_dearest_card_may_be_called_max(read):
    assert read(CLEAN + "Max,4,no,3\n")[-1] == ("Max", 4, False, 3)
    assert len(read(HEADER + "Share,2,no,2\n" + HUT + HALL + BARN + "Count,3,no,3\nMax,4,no,3\n")) == 6


@both_views
def test_such_a_card_is_among_those_that_a_total_adds_up(read):
    assert len(read(HEADER + HUT + "Count Orlok,2,no,2\n" + HALL + "Subtotal,7,,7\n" + BARN)) == 4
    assert len(read(CLEAN + "Max,9,no,1\nTotal,16,,8\n")) == 4
    assert len(read(CLEAN + "Max,4,no,3\nTotal,11,,10\n")) == 4


def test_totals_under_any_name_are_skipped_if_they_add_up_several_columns():
    rows = "".join(f"Card {n},{n},{n % 3 + 1}\n" for n in range(1, 7))
    assert len(cards_in(f"Name,Cost,Qty\n{rows}Whole deck,21,12\n").names) == 6
    # Half of a deck may well be one card.
    singles = "".join(f"Card {n},1\n" for n in range(9))
    assert cards_in(f"Name,Qty\n{singles}Junk,9\n").copies[-1] == 9


@both_views
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "Total,9,,9\n", "line 5: 'Total' looks like a row of totals"),
        (HEADER + HUT + "Subtotal,9,,9\n" + HALL, "line 3: 'Subtotal' looks like a row of totals"),
        (CLEAN + "Name,Qty,Rare,Cost\nKeep,1,no,9\n", "line 5: this is a second header"),
        (CLEAN + "\nType,Count,,\nhouse,7,,\n", "line 6: this is a second header"),
        ('<?xml version="1.0"?>\n<cards>\n<card name="Hut"/>\n</cards>\n', "is XML"),
    ],
)
def test_both_refuse_alike(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_row_with_only_its_required_cell_is_no_heading():
    text = b"name,kind,cost\nHut,house,1\nWell,,\nHall,house,4\n"
    rows = read_table(UserFile("a.csv", text), ["name"], ["kind", "cost"])
    assert [(row.text("name"), row.whole("cost", 0, 9, 7)) for row in rows][1] == ("Well", 7)


ERRORS = (
    "#DIV/0!,#N/A,#NAME?,#SPILL!,#ERROR!,#WERT!,#BEZUG!,#NV,#¡VALOR!,#¿NOMBRE?,#N/D,#NOM?,#DEEL/0!,#N/B,#ЗНАЧ!,"
    "#\u041d/Д,#DZIEL/0!,#SAYI/0!,#I/T,#GETTING_DATA,Err:502,Fehler:522,Erro:504,Err :502,Ошибка:502"
)


@pytest.mark.parametrize("error", [*ERRORS.split(","), "#####"])
def test_an_error_in_any_language_is_refused_even_among_words(error):
    text = f"name,kind\nHut,house\nMill,{error}\n"
    assert f"line 3: 'kind' holds the error {error}" in cards_in(text).columns["kind"].error
    with pytest.raises(InputError, match="line 3: kind holds the error"):
        read_table(UserFile("a.csv", text.encode()), ["name", "kind"])[1].text("kind")


@pytest.mark.parametrize("text", ["#1", "#FF00AA", "#RARE", "#1 Fan!", "#winning!", "Level:500", "No. 502"])
def test_other_texts_with_a_hash_are_no_errors(text):
    assert values(cards_in(f"name,kind\nHut,{text}\n"))["kind"] == (text,)


@pytest.mark.parametrize(
    ("attributes", "shown"),
    [
        ('table:formula="of:=1/0" office:value-type="float" office:value="0"', "Fehler:503"),
        ('table:formula="of:=NA()" office:value-type="currency" office:value="0"', "#UNHEARD_OF"),
        ('office:value-type="float" office:value="0"', "#¡VALOR!"),
        ('table:formula="of:=1/0" office:value-type="string" office:string-value="#DIV/0!"', "#DIV/0!"),
    ],
)
def test_an_error_that_an_ods_file_stores_as_a_value(attributes, shown):
    book = workbook("ods", {"Deck": [["name", "cost"], ["imp", 7]]})
    file = edited(
        book, 'office:value-type="float" office:value="7">', f"{attributes}><text:p>{shown}</text:p>"
    )
    with pytest.raises(InputError, match=f"cell B2: cost holds the error {shown}"):
        read_table(file, ["name", "cost"])[0].whole("cost", 0, 9)


def test_the_error_of_an_older_writer_is_no_cost_of_zero():
    assert "cell B3: 'cost' holds the error #DIV/0!" in case("error_cell.ods").columns["cost"].error


def test_a_row_of_shares_is_no_card():
    cards = case("row_of_shares.xlsx")
    assert cards.names == ("Otter", "Moth", "Bat", "Mole")
    assert values(cards)["flies"] == (False, True, True, False)


def test_numbers_may_be_titles():
    cards = case("numbers_as_titles.xlsx")
    assert cards.names == ("Most huts", "Most halls", "Most barns")
    assert values(cards)["column_4"] == (3, 3, 5)
    assert values(cards_in("Goal,2,3,4,5+\nHuts,1,1,2,2\nBarns,3,2,1,0\n"))["column_3"] == (1, 2)
    assert values(cards_in("Tile,Size,10,20\nWood,1,4,2\nLake,2,3,3\n"))["column_20"] == (2, 3)
    assert values(cards_in("Tile,4,3,2\nWood,1,4,2\nLake,2,3,3\n"))["column_3"] == (4, 3)
    assert values(cards_in("Tile,1-2,3-4,5\nWood,1,4,2\nLake,2,3,3\n"))["column_5"] == (2, 3)
    two_rows = cards_in("Name,Points,,\n,2,3,4\nHuts,1,1,2\nBarns,3,2,1\n")
    assert two_rows.names == ("Huts", "Barns") and values(two_rows)["points_4"] == (2, 1)


@pytest.mark.parametrize(
    "text", ["Smithy,3,4\nMoat,2,2\n", "Smithy,action,3,4\nMoat,action,2,2\nWell,action,1,1\n"]
)
def test_a_card_with_rising_numbers_is_no_header(text):
    with pytest.raises(InputError, match="no row looks like a header"):
        cards_in(text)


def test_a_qualified_name_names_the_cards_and_stays_a_property():
    cards = case("front_name.csv")
    assert cards.names == values(cards)["front_name"] == ("Loom", "Kiln", "Forge")
    assert "named by 'Front Name'" in notes(cards)[0]


@pytest.mark.parametrize(
    "header",
    [
        "Artist name,Back Name,Front Name",
        "Faction,File name,UnitName",
        "Set name,Flavour,Nome da unidade",
        "Faction,Image,Name (EN)",
        "Faction,Effect,Building",
    ],
)
def test_the_column_of_names_is_found_among_others(header):
    rows = "Ann,a a,Loom,1\nAnn,b b,Kiln,2\nBob,c c,Forge,2\n"
    assert cards_in(f"{header},Cost\n{rows}").names == ("Loom", "Kiln", "Forge")


def numbered(numbers, title="Number", sets=None):
    sets = sets or "A" * len(numbers)
    rows = (
        f"Card {row},{number},{own}\n" for row, (number, own) in enumerate(zip(numbers, sets, strict=True))
    )
    return f"name,{title},set\n{''.join(rows)}"


def test_numbers_that_start_again_for_each_set_are_not_copies():
    cards = case("restarting_numbers.csv")
    assert cards.copies == (None,) * 24 and values(cards)["number"][11:13] == (12, 1)
    assert "'Number' numbers the cards" in notes(cards)[0]


@pytest.mark.parametrize("title", ["Number", "#", "No."])
@pytest.mark.parametrize(
    ("numbers", "sets"),
    [
        ([1, 2, 3, 1, 2, 3], None),
        ([1, 2, 1, 2], None),
        (["002", "002", "001"], None),
        ([1, 2, 3, 4, 5, 6, 1, 2], None),
        ([1, 2, 5, 6, 8, 11, 1, 3, 4, 7, 9], None),
        ([1, 1, 2, 2, 3, 3, 4, 4], None),
        ([2, 1, 1, 3, 2, 1, 2], "ABCABAC"),
        (random.Random(1).sample([*range(1, 13), *range(1, 10), *range(1, 5)], 25), None),
    ],
)
def test_card_numbers_in_any_order_are_not_copies(title, numbers, sets):
    text = numbered(numbers, title, sets)
    assert set(cards_in(text).copies) == {None}
    assert not read_table(UserFile("a.csv", text.encode()), ["name"], ["count"])[0].has("count")


@pytest.mark.parametrize(
    "counts",
    [
        (5, 2, 2, 2, 2, 1, 1, 1),
        (1, 2, 3, 3),
        (1, 1, 2, 2, 3, 4),
        (9, 2, 2, 4, 12, 2, 3, 2, 9, 1, 1, 4, 2, 6, 8, 2, 1, 6, 4, 6, 4, 2, 2, 1, 2, 1),
    ],
)
def test_counts_under_the_same_title_are_still_copies(counts):
    assert cards_in(numbered(counts)).copies == counts


def test_a_total_of_a_cards_costs_is_not_its_copies():
    cards = cards_in("Name,Level,Wood,Stone,Total\nHut,1,1,1,2\nHall,2,2,3,5\nBarn,2,2,,2\n")
    assert cards.copies == (None,) * 3 and values(cards)["total"] == (2, 5, 2)
    assert cards_in("Name,Wood,Stone,Total\nHut,1,1,4\nHall,2,3,4\n").copies == (4, 4)

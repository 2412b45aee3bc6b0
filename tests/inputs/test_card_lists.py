import re

import pytest

from sim.errors import InputError
from sim.inputs.card_columns import Placeholder
from sim.inputs.card_lists import read_as
from sim.inputs.card_names import distinct_names
from tests.inputs.reading import cards_in, notes, values


def test_a_designers_sheet():
    cards = cards_in(
        "My game,,,,,,\nVersion,3,,,,,\n\n"
        "Card Name,Qty,Cost,+Actions,Attack?,Players,Weight\n"
        ",14,7,2,1,,\n"
        "TREASURES,,,,,,\nCopper,10,,,,2+,0.5\n\n"
        "Kingdom cards,,,,,,\nVillage,3,$3,+2,,3+,\nMilitia,1,$4,-,X,3+,2\n"
        "Total,14,,,,,\n"
    )
    assert cards.copies == (10, 3, 1)
    assert values(cards) == {
        "name": ("Copper", "Village", "Militia"),
        "cost": (0, 3, 4),
        "actions": (0, 2, 0),
        "attack": (False, False, True),
        "players": (2, 3, 3),
        "weight": (0.5, 0.0, 2.0),
    }
    assert [c.kind for c in cards.columns.values()] == ["text", "whole", "whole", "flag", "whole", "real"]
    assert cards.place(1, "copies") == "cards.csv, line 10"
    plain, warnings = notes(cards, total=14, doubts=["Mine."])
    assert "Read 3 rows as 14 cards, by the column 'Qty'." in plain
    assert "totals: line 12" in plain and "totals: line 5" in plain and "header: lines 1, 2" in plain
    assert "6 ('TREASURES'), 9 ('Kingdom cards')" in warnings
    assert "'2+' was read as 2" in warnings and "Mine." in warnings
    warnings = notes(cards, used=["cost"])[1]
    assert "'2+'" not in warnings and "Columns not used: '+Actions', 'Attack?', 'Players'" in warnings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nome;Custo\nA;2,5€\nB;1,250\n", {"name": ("A", "B"), "custo": (2.5, 1.25)}),
        ("Name\nA\nB\n", {"name": ("A", "B")}),
        ("Name,Cost\nCopper,\nSilver,3\n", {"name": ("Copper", "Silver"), "cost": (0, 3)}),
        ("Name,2,3\nA,1,2\n", {"name": ("A",), "column_2": (1,), "column_3": (2,)}),
        ("Name,Cards\nA,3\nB,0\n", {"name": ("A", "B"), "cards": (3, 0)}),
        ("Name,a,b\nA,✓,Y\nB,✗,N\n", {"name": ("A", "B"), "a": (True, False), "b": (True, False)}),
        ("Name,Kind\nA,Card\nB,Title\n", {"name": ("A", "B"), "kind": ("Card", "Title")}),
        ("Name,Cost\nTotal War,3\nB,3\n", {"name": ("Total War", "B"), "cost": (3, 3)}),
        ("Name,Cost\nA,1\nB,2\nAverage,1.5\nName,Cost\n", {"name": ("A", "B"), "cost": (1, 2)}),
        (
            "Author:,Jo\nUnit,Might\nOrc,1\nElf,2\n",
            {"name": ("Orc", "Elf"), "unit": ("Orc", "Elf"), "might": (1, 2)},
        ),
        ("Name,Cost,,VP\n,Red,Blue,\nA,1,2,3\n", {"name": ("A",), "red": (1,), "blue": (2,), "vp": (3,)}),
        (
            ",Cost,,Gain,\nName,Red,Blue,Red,Blue\nA,1,2,3,4\n",
            {"name": ("A",), "cost_red": (1,), "cost_blue": (2,), "gain_red": (3,), "gain_blue": (4,)},
        ),
    ],
)
def test_layouts(text, expected):
    assert values(cards_in(text)) == expected


@pytest.mark.parametrize(
    ("text", "names", "warning"),
    [
        ("Name,Cost,Mass\n,$,-\nA,1,2\n", "A", "Skipped as units: line 2"),
        ("Name,Cost,Rare\nA,1,TRUE\n,0,FALSE\n,0,FALSE\n", "A", "not filled in: lines 3"),
        ("Name,Effect\nA,Look\nB,\nC,Win\n", "ABC", "their other cells are blank: line 3"),
        ("Name,Type,Cost\nA,u,1\nB,u,2\nC,u,2\nD,,5\n", "ABCD", "adds up the others: line 5"),
        ("Name,Cost\nA,1\nB,2\n\nC,Size\nD,3\n", "ABCD", "may be headers: line 5"),
        ('Name,Players\nA,"3,4"\n', "A", "'3,4' was read as 3.4"),
        ("Level,Name\n1,A\n,B\n2,C\n,D\n", "ABCD", "blanks in 'Level' were not taken to repeat"),
        ("Name,Amount\nA,2\n", "A", "'Amount' was taken for the number of copies"),
        ("Name,Qty (base)\nA,2\n", "A", "'Qty (base)' was not taken for the number of copies"),
        ("Name\nA\nB, C\nD\n", ["A", "B, C", "D"], ""),
        ("Unit,Kind,Might\nA,Card,1\nB,Level,2\n", "AB", ""),
    ],
)
def test_each_guess_is_a_warning(text, names, warning):
    cards = cards_in(text)
    assert list(cards.names) == list(names)
    warnings = notes(cards)[1]
    assert warning in warnings if warning else not warnings


def test_titles_become_identifiers():
    cards = cards_in("Title,Victory Points,+Actions,Actions,Class,Poção,$,bl(u)e\nA,1,1,1,1,1,1,1\n")
    assert " ".join(cards.columns) == "name victory_points plus_actions actions class_ pocao dollars blue"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Rank,Suit\n7,hearts\nQ,spades\n,joker\n", ("hearts 7", "spades Q", "joker")),
        ("Gem,Level\nred,1\nred,2\n", ("red 1", "red 2")),
        ("Gem,Level\nred,1\nred,1\n", ("card 1", "card 2")),
    ],
)
def test_names_are_made_up(text, names):
    cards = cards_in(text)
    assert cards.names == cards.columns["name"].values == names
    assert repr(names[0]) in notes(cards)[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name;a\nA;1.250\n", "line 2: 'a' is '1.250', which could mean 1.25 or 1250"),
        ("Name,a,A\nA,1,2\n", "line 1: two columns are called 'a'"),
        ("Name,a,Notes\nA,1,5\nB,2,fine\n", "split at its decimal comma"),
    ],
)
def test_a_bad_column_is_refused_only_when_used(text, message):
    cards = cards_in(text)
    assert message in cards.columns["a"].error
    with pytest.raises(InputError, match=re.escape(message)):
        read_as(cards, "a", "text")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("Smithy,4,3\nMoat,2,2\n", "no row looks like a header"),
        ("Name,Cost\n", "no cards below"),
        ("Name,Qty\nA,2.5\n", "line 2: 'Qty' must be a whole number"),
        ("Name,Cost\nA,1\nB,2\nTotal,9\n", "line 4: 'Total' looks like a row of totals"),
        ("Name,Cost\nA,1\nB,2\n,9\n", "line 4: the row has no name"),
        ("Name,Cost,VP\nA,1,1\nCurse,,\nB,2,2\n", "line 3: 'Curse' is alone in its row"),
        ("Name,Cost,VP\nA,1,\nSpells,,\nB,2,2\n", "line 3: 'Spells' is alone in its row"),
        ("Name,Cost\nUnits,\nA,1\nSpells,\nB,2\n", "line 2: 'Units' is alone in its row"),
        ("Name,Attack,Heal\nUnits\nA,1,\nSpells\nB,,2\n", "line 2: 'Units' is alone in its row"),
        ("Name,Cost\nA,1,5\nB,2\n", "line 2: the row has 3 cells"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        cards_in(text)


def test_a_column_as_another_kind():
    cards = cards_in("Name,Blank,Bit,Code,Cost\nA,,1,007,2\nB,,0,8,X\n")
    assert read_as(cards, "blank", "text") == ("", "")
    assert [repr(value) for value in read_as(cards, "bit", "flag")] == ["True", "False"]
    assert [repr(value) for value in read_as(cards, "bit", "real")] == ["1.0", "0.0"]
    assert read_as(cards, "code", "text") == ("007", "8")
    assert cards.columns["cost"].why_text == "cards.csv, line 3 holds 'X'"
    assert [type(cell) for cell in read_as(cards, "cost", "whole")] == [int, Placeholder]
    assert [type(cell) for cell in read_as(cards, "code", "flag")] == [Placeholder, Placeholder]


def test_a_repeated_name_is_never_numbered_like_another_card():
    assert distinct_names(["Hut", "Hut", "Hut (2)", "Hut"]) == ["Hut", "Hut (3)", "Hut (2)", "Hut (4)"]

"""Nothing in a table is dropped or guessed in silence."""

from pathlib import Path

import pytest

from sim.inputs.table_notes import table_notes
from sim.kit import InputError, UserFile, read_table


def read(content, required=("name",), optional=("cost", "count")):
    """The rows, and all that is said about them."""
    file = UserFile("cards.csv", content.encode() if isinstance(content, str) else content, is_given=True)
    rows = read_table(file, required, optional)
    costs = [row.number("cost", 0, 100, default=None) for row in rows]
    counts(rows)
    said = " ".join(note.sentence for note in table_notes([file], [], Path(__file__).parent))
    return rows, costs, said


def counts(rows, column="count"):
    return [row.whole(column, 0, 999, default=1) for row in rows]


NAMES_FOR_COPIES = (
    "Qty,QTY.,Quantity,count,Copies,# in deck,No. of copies,Number of cards,Card count,CardCount,Qty #,"
    "Copies per deck,How many?,Quantidade,Qtd,Cantidad,Nº de cartas,Quantité,Anzahl,Stück,"
    "Quantità,Aantal,枚数"
)


@pytest.mark.parametrize("title", NAMES_FOR_COPIES.split(","))
def test_copies_are_found_under_their_usual_names_in_any_place(title):
    for text in (f"name,{title}\nimp,4\nelf,4\norc,2\n", f"{title};name\n4;imp\n4;elf\n2;orc\n"):
        rows, _, said = read(text)
        assert counts(rows) == [4, 4, 2]
        assert said == f"Read 3 rows as 10 cards, by the column {title!r}. Every column was used."


@pytest.mark.parametrize("title", ["Amount", "Number", "#", "x", "×", "Frequency"])
def test_a_title_that_only_may_mean_copies_is_read_with_a_doubt(title):
    rows, _, said = read(f"name,{title}\nimp,4\nelf,4\norc,2\n")
    assert counts(rows) == [4, 4, 2]
    assert "as 10 cards" in said and f"{title!r} was taken for the number of copies" in said


def test_amounts_that_happen_to_be_consecutive_are_still_copies():
    assert counts(read("name,Amount\nimp,1\nelf,2\norc,3\n")[0]) == [1, 2, 3]


def test_a_sure_title_for_copies_comes_before_a_doubtful_one():
    rows, _, said = read("name,Total,Qty\nimp,8,2\nelf,8,2\n")
    assert counts(rows) == [2, 2] and said.endswith("Columns not used: 'Total'.")


@pytest.mark.parametrize(
    ("text", "default", "sentence"),
    [
        ("name\nimp\nelf\n", 4, "Read 2 rows as 8 cards, since no column"),
        (
            "name,qty\nimp,3\nelf,\n",
            0,
            "Read 2 rows as 3 cards, by the column 'qty', with an empty cell as 0.",
        ),
        ("name,qty\nimp,3\nelf,\n", None, "Read 2 rows. "),
    ],
)
def test_cards_are_counted_with_the_games_own_default(text, default, sentence):
    file = UserFile("defaults.csv", text.encode(), is_given=True)
    for row in read_table(file, ["name"], ["count"]):
        row.whole("count", 0, 9, default=default)
    assert table_notes([file], [], None)[0].sentence.startswith(sentence)


@pytest.mark.parametrize(("title", "is_warning"), [("Notes", False), ("Stack", True)])
def test_an_unused_column_is_a_warning_unless_it_is_for_notes(title, is_warning):
    file = UserFile("unused.csv", f"name,{title}\nimp,some\n".encode(), is_given=True)
    read_table(file, ["name"])
    (note,) = table_notes([file], [], None)
    assert title in note.sentence and note.is_warning == is_warning


@pytest.mark.parametrize("label", ["Total", "Total cards", "Gesamt", "Total de cartas"])
def test_a_row_of_totals_is_not_counted_as_cards(label):
    said = read(f"name,qty\nimp,2\nelf,3\n{label},5\n")[2]
    assert "2 rows as 5 cards" in said and "Skipped as totals: line 4" in said


def test_a_row_called_total_among_the_others_is_read_with_a_doubt():
    said = read("name,qty\nimp,2\nTotal,4\nelf,3\n")[2]
    assert "3 rows as 9 cards" in said and said.endswith("they may be totals: line 3 ('Total').")


def test_the_game_may_have_its_own_name_for_copies_and_require_them():
    rows, _, _ = read("Deck\n# in deck,name\n4,imp\n", required=("name", "quantity"), optional=())
    assert counts(rows, "quantity") == [4]


@pytest.mark.parametrize(
    ("text", "unused"),
    [
        ("#,name\n1,imp\n2,elf\n3,orc\n", "'#'"),
        ("number,name\n17,a\n4,b\n30,c\n9,d\n12,e\n", "'number'"),
        ("number,name\nA1,imp\n", "'number'"),
        ("name,x,y\nimp,2,2\n", "'x', 'y'"),
        ("name,Country\nimp,Peru\n", "'Country'"),
        ("name,stack\nimp,2\n", "'stack'"),
        (",name\n0,imp\n", "column 1 (no title)"),
    ],
)
def test_other_columns_are_not_copies_and_are_named(text, unused):
    rows, _, said = read(text)
    assert set(counts(rows)) == {1}
    assert "no column gives a number of copies." in said and f"Columns not used: {unused}." in said


def test_a_games_own_column_is_never_taken_for_copies():
    rows, _, _ = read("name,amount,qty\nfine,50,2\n", optional=("amount", "count"))
    assert (counts(rows, "amount"), counts(rows)) == ([50], [2])


def test_copies_that_a_game_has_no_use_for_are_named():
    assert read("name,Qty\nimp,4\n", optional=())[2] == "Read 1 row. Columns not used: 'Qty'."


def test_a_table_that_is_read_twice_has_used_the_columns_of_both_readings():
    file = UserFile("twice.csv", b"name,cost,power,art\nimp,1,2,none\n", is_given=True)
    read_table(file, ["name", "cost"])
    read_table(file, ["name", "power"])
    assert [note.sentence for note in table_notes([file], [], None)] == [
        "Read 1 row. Columns not used: 'art'."
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,Qty,Copies\nimp,4,2\n", "line 1: two columns stand for count: 'Qty' and 'Copies'"),
        ("name,amount,x\nimp,4,2\n", "two columns stand for count: 'amount' and 'x'"),
        ("name,cost ♥,cost ♠\nimp,4,2\n", "two columns stand for cost"),
        ("name,cost +\nimp,4\n", "the column 'cost .' is unknown"),
        ("name,Quantiy\nimp,4\n", "the column 'Quantiy' is unknown. Did you mean 'count'"),
        ("name,Qty (base set)\nimp,4\n", "Did you mean 'count'"),
        ("name,cost,notes\nimp,2,5\n", "line 2: cost is 2 and 'notes' is 5, which may be one number"),
        ("name,cost,Observações\nimp,0.5,\nelf,2,25\n", 'line 3: .* write "2,25"'),
        ("name,cost,artist\nimp,1,Ana\nelf,2,5\n", "line 3: cost is 2 and 'artist' is 5"),
        ("name,cost\n# 1 fan,free\n", "line 2: cost must be a number .* so it is no comment"),
    ],
)
def test_an_ambiguous_table_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_numbers_beside_a_column_of_numbers_are_read_with_a_doubt():
    _, costs, said = read("name,cost,weight\nimp,2,5\n")
    assert costs == [2] and "Check line 2: cost is 2 and 'weight' is 5" in said


@pytest.mark.parametrize(
    "text",
    ["name,cost,notes\nimp,2.0,5\n", "name;cost;notes\nimp;2;5\n", "name, cost, notes\nimp, 2, 5\n"],
)
def test_digits_that_cannot_be_decimals_raise_no_doubt(text):
    _, costs, said = read(text)
    assert costs == [2] and "Check" not in said


def test_a_line_that_starts_with_a_hash_is_a_row_if_it_has_a_rows_cells():
    rows, _, said = read(
        "# name, cost, count\nname,cost,count\n# 1 fan,3,2\n# the rares\n# more,,\nimp,1,1\n"
    )
    assert [row.text("name") for row in rows] == ["# 1 fan", "# more", "imp"]
    assert "Skipped as comments: line 4" in said and "lines 3 ('# 1 fan'), 5 ('# more')" in said


def test_a_comment_with_a_comma_is_still_a_comment():
    rows, _, said = read("name,cost\n# the rares, added later\nimp,2\n")
    assert len(rows) == 1 and "Skipped as comments: line 2" in said


def test_a_name_with_a_hash_is_kept_in_a_single_column():
    assert [row.text("name") for row in read("name\n# of legs\nBirds\n")[0]] == ["# of legs", "Birds"]


def test_marks_that_adorn_a_title_do_not_hide_it():
    assert read("🔥 Name,Cost €\nimp,2\n")[1] == [2]
    assert read("Name*,Cost ($),Count?\nimp,2,3\n")[1:] == (
        [2],
        "Read 1 row as 3 cards, by the column 'Count?'. Every column was used.",
    )


def choose(cell, spellings):
    (row,) = read(f'name\n"{cell}"\n')[0]
    return row.choice("name", {spelling: spelling for spelling in spellings})


@pytest.mark.parametrize(
    "spellings",
    [
        ("move +2", "move -2", "move 2"),
        ("k♠", "k♥", "k"),
        ("a+", "a-", "a"),
        ("roll <3", "roll >3", "roll =3", "roll ≠3"),
        ("gain 1.5", "gain 1-5", "gain 1/5", "gain 1 5"),
        ("pay 5%", "pay $5", "pay 5"),
    ],
    ids=str,
)
def test_signs_and_symbols_keep_choices_apart(spellings):
    for spelling in spellings:
        assert choose(spelling.upper(), spellings) == spelling
        with pytest.raises(InputError, match="Unknown value"):
            choose(spelling.upper(), set(spellings) - {spelling})


def test_accents_count_only_where_they_tell_choices_apart():
    assert choose("AVÔ", ["avó", "avô"]) == choose("avo", ["avô"]) == "avô"
    with pytest.raises(InputError, match="could be 'avó' or 'avô'"):
        choose("avo", ["avó", "avô"])


def test_a_hyphen_may_be_a_space_or_a_sign_but_not_either():
    assert choose("Move-2", ["move +2", "move -2"]) == choose("Move −2", ["move -2"]) == "move -2"
    assert choose("Face-Up", ["face_up"]) == "face_up"
    assert choose("Move−2", ["move 2", "move -2"]) == "move -2"
    with pytest.raises(InputError, match="could be 'move 2' or 'move -2'"):
        choose("Move-2", ["move 2", "move -2"])

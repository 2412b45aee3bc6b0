"""A table reads the same however it was saved, and a wrong or ambiguous one names its line and cause."""

import csv
import io
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.kit import InputError, UserFile, read_table

CLEAN = "name,weight,count,wild\nAção,0.5,3,yes\nPão de mel,12.25,1000,no\n"
EXPECTED = [("Ação", 0.5, 3, True), ("Pão de mel", 12.25, 1000, False)]
SEMICOLONS = CLEAN.replace(",", ";")


def rows_of(content):
    file = UserFile("cards.csv", content.encode() if isinstance(content, str) else content)
    return read_table(file, ["name", "weight"], ["count", "wild"], {"descrição": "name", "peso": "weight"})


def read(content):
    return [
        (
            row.text("name"),
            row.number("weight", 0, 1e4),
            row.whole("count", 0, 10**7, 1),
            row.flag("wild", False),
        )
        for row in rows_of(content)
    ]


FORMS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": CLEAN.replace("0.5", '"0,5"').replace("12.25", '"12,25"'),
    "thousands after decimal commas": SEMICOLONS.replace(".", ",").replace("1000", "1.000"),
    "thousands after decimal points": CLEAN.replace("1000", '"1,000"'),
    "percent": CLEAN.replace("0.5", "50%"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a BOM": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "capitals": CLEAN.replace("name,weight", "NAME,Weight").replace("yes", "YES"),
    "Portuguese": CLEAN.replace("name,weight", "DESCRICAO,Peso").replace("yes", "Sim").replace("no", "não"),
    "stray spaces": CLEAN.replace(",", " ,\u00a0 ").replace("\n", " \n"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "an extra column": CLEAN.replace("\n", ",notes\n"),
    "an index column": ",name,weight,count,wild\n0,Ação,0.5,3,yes\n1,Pão de mel,12.25,1000,no\n",
    "trailing separators": SEMICOLONS.replace("\n", ";;\n"),
    "a title": 'Cards, by name; "final"\n\n' + SEMICOLONS,
    "a title that is a column's name": "Name;;;\n" + SEMICOLONS,
    "sep=": "sep=;\r\n" + SEMICOLONS,
    "a row of totals": CLEAN + "Total,12.75,1003,\n",
    "a code fence": f"```csv\n{CLEAN}```\n",
    "a comment": CLEAN + "# more to come, later\n",
    "a repeated header": CLEAN.replace("Pão", "name,weight,count,wild\nPão"),
    "a line break in a cell": CLEAN.replace("Pão de mel", '"Pão\nde mel"'),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_like_the_clean_file(form):
    assert read(FORMS[form]) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "cards.csv: the file is empty"),
        ("name,weight\n", "line 1: there are no rows"),
        ("Ação,0.5\n", "no row looks like a header. The table needs a header row with: name, weight"),
        ("title,weight\nAção,0.5\n", "line 1: the header has no column 'name'"),
        ("Cards\nname,wieght\na,1\n", "line 2: the column 'wieght' is unknown. Did you mean 'weight'"),
        ("name,weight,cuont\na,1,2\n", "line 1: the column 'cuont' is unknown. Did you mean 'count'"),
        ("name,weight,count (dozens)\na,1,2\n", "Did you mean 'count'"),
        ("name,weight,peso\na,1,2\n", "line 1: two columns stand for weight"),
        ("name,weight\na,1\n\nb,0,5\n", "line 4: the row has 3 cells"),
        ("name,weight,notes\na,1,\nb,0,5,\n", "line 3: the row has 4 cells"),
        ("name;weight\na;1.250\n", "line 2: weight is '1.250', which could mean 1.25 or 1250"),
        ("name;weight;count\na;1;2,000\n", "line 2: count is '2,000', which could mean 2 or 2000"),
        ("name,weight\na,1\nb,2\nTotal,9\n", "line 4: 'Total' looks like a row of totals"),
        ("name,weight\na,heavy\n", "line 2: weight must be a number from 0 to 10000, not 'heavy'"),
        ("name,weight\na,nan\n", "line 2: weight must be a number"),
        ("name,weight\na,-1\n", "line 2: weight must be a number"),
        ("name,weight\na,\n", "line 2: weight is empty"),
        ("name,weight,count\na,1,2.5\n", "line 2: count must be a whole number"),
        ("name,weight,wild\na,1,-1\n", "line 2: wild must be yes or no"),
        ('name,weight\n"a,1\nb,2\n', "line 2: a quote"),
        ('name,weight\n"a,1\n"b",2\n', "line 2: a quote"),
        (b"PK\x03\x04", "a workbook"),
        (b"name,weight\n\x01\x02,1\n", "is not plain text"),
        ("name,weight\n" + "a,1\n" * 100_001, "may have 100,000 rows"),
    ],
    ids=lambda value: repr(value[:40]),
)
def test_a_wrong_table_is_refused(content, message):
    with pytest.raises(InputError, match=r"^cards\.csv") as caught:
        read(content)
    assert message in str(caught.value)


def test_a_single_column_keeps_its_commas():
    rows = read_table(UserFile("a.csv", b'Things\ncategory\nSalt, pepper\n"Red; green"\n'), ["category"])
    assert [(row.line, row.text("category")) for row in rows] == [(3, "Salt, pepper"), (4, "Red; green")]


def test_a_choice_ignores_case_and_accents_and_suggests_a_spelling():
    first, second = rows_of("name,weight\nAÇAO,1\nacoa,1\n")
    assert first.choice("name", {"ação": 1, "pão": 2}) == 1
    assert first.choice("wild", {}, default=None) is None
    with pytest.raises(InputError, match="line 3: Unknown value 'acoa' for name"):
        second.choice("name", {"ação": 1, "pão": 2})


seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


@seeded
@given(
    st.lists(st.tuples(st.text("aç,;\"'1", min_size=1), st.integers(0, 99_999)), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_a_spreadsheet_writes_is_read_back(cards, separator, mark, encoding):
    text = io.StringIO()
    cells = [(name, f"{cents / 100:.2f}".replace(".", mark)) for name, cents in cards]
    csv.writer(text, delimiter=separator).writerows([("name", "weight"), *cells])
    assert read(text.getvalue().encode(encoding)) == [(name, cents / 100, 1, False) for name, cents in cards]


PIECES = [
    b"name",
    b"weight",
    b"sep=",
    b"\xff\xfe",
    b"1e99",
    b"inf",
    *(bytes([b]) for b in b',;\t"\n\r\0 10.%-\xe7'),
]


@seeded
@given(
    st.sampled_from([b"", b"name,weight,count\n"]), st.lists(st.sampled_from(PIECES) | st.binary(max_size=3))
)
def test_any_bytes_give_sound_rows_or_an_input_error(start, pieces):
    with suppress(InputError):
        assert all(name and 0 <= weight <= 1e4 for name, weight, *_ in read(start + b"".join(pieces)))

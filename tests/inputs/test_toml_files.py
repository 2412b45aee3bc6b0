import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.inputs.toml_files import read_toml
from sim.kit import InputError, UserFile

TEXT = """\
# Ação
game = "quix"

[rules]
"timer " = 1.5
deck.size = 3

[[variant]]
name = "a"

[[variant]]
name = "b"
rules = { timer = 2 }
"""


def read(text):
    return read_toml(UserFile("try.toml", text.encode() if isinstance(text, str) else text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    assert read(TEXT.replace("\n", line_end).encode(encoding)).data == {
        "game": "quix",
        "rules": {"timer": 1.5, "deck": {"size": 3}},
        "variant": [{"name": "a"}, {"name": "b", "rules": {"timer": 2}}],
    }


@pytest.mark.parametrize(
    ("path", "place"),
    [
        (["GAME"], ", line 2"),
        (["rules"], ", line 4"),
        (["rules", "timer"], ", line 5"),
        (["rules", "deck", "size"], ", line 6"),
        (["variant", "name"], ", line 9"),
        (["variant", 1, "name"], ", line 12"),
        (["variant", 1, "rules", "timer"], ", line 13"),
        (["absent"], ""),
    ],
)
def test_an_error_names_the_line_of_its_key(path, place):
    assert str(read(TEXT).error(path, "wrong.")) == f"try.toml{place}: wrong."


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("game = “quix”", "curly quotes"),
        ("timer = 1,5", "decimal point"),
        ("games = 1.000.000", "1_000"),
        ("quick = True", "lower case"),
        ("quick = FALSE", "lower case"),
        ("quick = yes", "true or false"),
        (r'deck = "C:\Users\cards.csv"', "Write paths with /"),
        (r'deck = "data\cards.csv"', "Write paths with /"),
        (r'deck = "data\new.csv"', "Write paths with /"),
        (r'deck = "data\new.xlsx"', "Write paths with /"),
        (r'agents = "players\best.npz"', "Write paths with /"),
        ("game = quix", "put text in quotes"),
        ("agents = [greedy, random]", "text in quotes"),
        ('agents = "greedy", "random"', "list in brackets"),
        ('game = "quix', "not closed"),
        ("game: quix", "not a colon"),
        ("timer = .5", "0.5"),
        ("timer =", "missing"),
        ("My experiment", "starts with #"),
        ("[avó]", "in quotes"),
        ("seed = 2", "twice"),
        ('" seed" = 2', "twice"),
        ("a = " + "[" * 20 + "]" * 20, "nested"),
        ("a" + ".a" * 50_000 + " = 1", "nested"),
    ],
    ids=lambda value: value[:30],
)
def test_a_common_mistake_gets_its_cure(line, cure):
    with pytest.raises(InputError, match=r"^try\.toml, line [12]: ") as caught:
        read(f"seed = 1\n{line}\n")
    assert cure in str(caught.value)


@pytest.mark.parametrize("text", ["a = " + "[" * 100_000, "a = " + "9" * 10_000, "#" * 1_000_001], ids=len)
def test_limits(text):
    with pytest.raises(InputError, match=r"^try\.toml"):
        read(text)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*"[]{}=,.\"'\\#\n a1“:", "true", "a = ", "[a]\n", "[[a]]\n", '"""'])))
def test_any_text_gives_a_table_or_names_the_file(pieces):
    try:
        error = read("".join(pieces)).error(["a", 0, "a"], "wrong.")
    except InputError as refusal:
        error = refusal
    assert str(error).startswith("try.toml")

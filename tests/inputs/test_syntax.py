import math
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sim.errors import InputError
from sim.inputs.syntax import (
    format_named,
    format_value,
    parse_assignments,
    parse_count,
    parse_named,
    parse_value,
    split_list,
)
from sim.loading.variants import make_variant

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" 8 ", 8),
        ("-.5", -0.5),
        ("1e3", 1000.0),
        ("1_000", 1000),
        ("TRUE", True),
        ("inf", math.inf),
        ("word", "word"),
        ("2024-01-02", "2024-01-02"),
        ('"8"', "8"),
        ("[35, [a, 'b,c'],]", [35, ["a", "b,c"]]),
        (r"data\cards.csv", r"data\cards.csv"),
    ],
)
def test_values(text, value):
    assert repr(parse_value(text)) == repr(value)


@pytest.mark.parametrize("text", ["", "[1", "[1,,2]", '"a', "[" * 20 + "]" * 20, "a" * 10_001], ids=len)
def test_malformed_values(text):
    with pytest.raises(InputError):
        parse_value(text)


def test_names_with_options():
    assert split_list("a:x=[1,2], b") == ["a:x=[1,2]", "b"]
    assert parse_named("ismcts:iterations=500:explore=0.7") == ("ismcts", {"iterations": 500, "explore": 0.7})
    assert parse_named(r"C:\games\mine.py:at=2") == (r"C:\games\mine.py", {"at": 2})
    with pytest.raises(InputError, match="set twice"):
        parse_named("hold:at=1:at=2")


def test_counts():
    assert [parse_count(text, "games", 1, 10**9) for text in ("1e6", "1_000_000", 7)] == [10**6, 10**6, 7]
    for text in ("0", "1.5", "nan", "snan", "1e999999999", "many", "", True, "1." + "0" * 100 + "1"):
        with pytest.raises(InputError, match="games must be a whole number"):
            parse_count(text, "games", 1, 10**9)


SCALARS = st.booleans() | st.integers(-(2**63), 2**63) | st.floats(allow_nan=False) | st.text(max_size=8)
VALUES = SCALARS | st.lists(SCALARS | st.lists(SCALARS, max_size=3), max_size=3)


@seeded
@given(VALUES)
@example("\x7f")
def test_a_formatted_value_is_read_back(value):
    assert parse_value(format_value(value)) == value
    assert parse_named(format_named("a", {"b": value, "c": 1})) == ("a", {"b": value, "c": 1})


PIECES = [
    *"[]\"'\\,:=. \n\0-_1e٣",
    "0x",
    "inf",
    "true",
    "9" * 400,
    "hold",
    "at",
    "noise",
    "rollout",
    "flat_mc",
    ".py",
]


@seeded
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join))
def test_any_text_is_read_or_refused(text):
    with suppress(InputError):
        assert isinstance(parse_value(text), bool | int | float | str | list)
    with suppress(InputError):
        assert 1 <= parse_count(text, "games", 1, 10) <= 10
    with suppress(InputError):
        assert 1 <= make_variant("pig", parse_assignments([f"goal={text}"])).values["goal"] < 10**6
    for agents in (text, f"hold:at={text}", f"flat_mc:rollout={text}"):
        with suppress(InputError):
            assert make_variant("pig", agents=agents).line_up

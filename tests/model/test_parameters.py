import math
from enum import IntEnum

import pytest

from sim.kit import Choice, DataFile, Flag, InputError, PerSeat, Real, Whole, WholeList
from sim.loading.variants import make_variant
from sim.model.parameters import resolve

Side = IntEnum("Side", "BASIC ADVANCED")
PARAMETERS = [
    Whole("hand", lambda values: 12 // values["players"], low=1, high=9),
    Real("window", 1.5, low=0, high=10, unlimited=True),
    Flag("bonus", True),
    Choice("side", "basic", among=Side),
    Choice("length", "Short", among=["Short", "very long"]),
    WholeList("size", [2, 3], length=2, low=1, high=5),
    PerSeat("start", 0, low=0, high=3),
    DataFile("deck", "standard", built_in=("standard",)),
]


def resolved(given, **more):
    return resolve(PARAMETERS, given, "rule", "here", {"players": 3}, **more)


@pytest.mark.parametrize("among", [[], [3, 5], ["a", "A"], "short", {"a", "b"}])
def test_a_choice_needs_different_names_in_an_order(among):
    with pytest.raises(InputError, match="needs different names"):
        Choice("mode", "a", among=among)


def test_defaults_may_depend_on_earlier_values():
    assert list(resolved({}).values()) == [3, 4, 1.5, True, "basic", "Short", [2, 3], [0, 0, 0], "standard"]


@pytest.mark.parametrize(
    ("name", "given", "stored"),
    [
        ("hand", 5.0, 5),
        ("window", "inf", math.inf),
        ("side", " ADVANCED", "advanced"),
        ("length", "short", "Short"),
        ("length", "Very Long", "very long"),
        ("start", 2, [2, 2, 2]),
    ],
)
def test_a_value_has_one_stored_form(name, given, stored):
    assert repr(resolved({name: given})[name]) == repr(stored)


def test_a_file_is_found_from_the_folder_with_either_slash(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "deck.csv").write_bytes(b"cards")
    assert resolved({"deck": "data\\deck.csv"}, folder=tmp_path)["deck"].content == b"cards"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"hnad": 1}, "Did you mean 'hand'"),
        *(
            ({"hand": value}, "a whole number from 1 to 9")
            for value in (0, 10, 1.5, True, "3", [1], math.nan)
        ),
        *(({"window": value}, "a number from 0 to 10, or inf") for value in (-math.inf, math.nan, True, [1])),
        ({"bonus": 1}, "true or false"),
        ({"side": "advnced"}, "Did you mean 'advanced'"),
        ({"size": [1]}, "a list of 2"),
        ({"size": [1, 6]}, "from 1 to 5"),
        ({"start": [1, 2]}, "lists 2 seats, but there are 3"),
        ({"deck": "standrd"}, "Did you mean 'standard'"),
        ({"deck": "absent.csv"}, "no file at"),
    ],
    ids=str,
)
def test_a_wrong_value_is_refused_with_what_is_allowed(given, message):
    with pytest.raises(InputError, match=message):
        resolved(given)


@pytest.mark.parametrize(
    ("game", "arguments", "message"),
    [
        ("tic_tac_to", {}, "Did you mean 'tic_tac_toe'"),
        ("tic_tac_toe", {"players": 3}, "players must be"),
        ("tic_tac_toe", {"agents": "random,random,random"}, "names 3 seats"),
        ("tic_tac_toe", {"agents": "radnom"}, "Did you mean 'random'"),
        ("tic_tac_toe", {"agents": "random:nose=1"}, "Did you mean 'noise'"),
        ("tic_tac_toe", {"agents": "random:noise=2"}, "from 0 to 1"),
        ("tic_tac_toe", {"agents": "hold"}, "Unknown agent 'hold' for tic_tac_toe"),
        ("tic_tac_toe", {"skills": "expert"}, "has no skills"),
        ("pig", {"players": 3, "agents": "random,random"}, "2 agents for 3 players"),
        ("pig", {"players": 3, "rules": {"players": 2}}, "given twice"),
    ],
)
def test_a_wrong_line_up_is_refused(game, arguments, message):
    with pytest.raises(InputError, match=message):
        make_variant(game, **arguments)

"""JSON, YAML and TOML card lists read like the same list in a spreadsheet."""

import json
from contextlib import suppress

import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.kit import InputError, UserFile, read_table
from tests.inputs.reading import cards_in, case, notes, values

HUT, HALL = {"name": "Hut", "cost": 1, "points": 1}, {"name": "Hall", "cost": 3, "points": 4}
BY_NAME = {"Hut": {"cost": 1, "points": 1}, "Hall": {"cost": 3, "points": 4}}
EXPECTED = {"name": ("Hut", "Hall"), "cost": (1, 3), "points": (1, 4)}
SHAPES = {
    "a list": [HUT, HALL],
    "wrapped": {"name": "My game", "version": 2, "authors": ["Ann"], "cards": [HUT, HALL]},
    "wrapped in any key": {"version": 2, "buildings": [HUT, HALL]},
    "wrapped twice": {"game": {"title": "Mine", "cards": BY_NAME}},
    "by name": BY_NAME,
    "by name in any key": {"buildings": BY_NAME},
    "by name beside metadata": {"meta": {"version": 2}, **BY_NAME},
    "a list of names with properties": [{name: own} for name, own in BY_NAME.items()],
    "names without indentation": [{name: None, **own} for name, own in BY_NAME.items()],
    "rows": [list(HUT), list(HUT.values()), list(HALL.values())],
    "columns": {title: list(cells) for title, cells in EXPECTED.items()},
    "quoted numbers and capitals": [HUT, {"Name": "Hall", "COST": "3", "points": 4.0}],
    **{
        f"pandas, {orient}": json.loads(pd.DataFrame([HUT, HALL]).to_json(orient=orient))
        for orient in ("columns", "split")
    },
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("suffix", ["json", "yaml"])
def test_every_shape(shape, suffix):
    text = json.dumps(SHAPES[shape]) if suffix == "json" else yaml.safe_dump(SHAPES[shape], sort_keys=False)
    assert values(cards_in(text, f"cards.{suffix}")) == EXPECTED
    rows = read_table(UserFile(f"cards.{suffix}", text.encode()), ["name", "cost"])
    assert [(row.text("name"), row.whole("cost", 0, 9)) for row in rows] == [("Hut", 1), ("Hall", 3)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", f"{json.dumps(HUT)}\n{json.dumps(HALL)}\n"),
        ("a.txt", json.dumps([HUT, HALL], indent=2)),
        ("a.yml", yaml.safe_dump_all([HUT, HALL])),
        ("a.yml", "base: &b {cost: 1, points: 1}\ncards:\n  Hut: *b\n  Hall: {<<: *b, cost: 3, points: 4}"),
        ("a.yml", "base: &b {cost: 1}\nhuts:\n- {<<: *b, name: Hut, points: 1}\n- " + json.dumps(HALL)),
        ("a.yml", "base: &b {cost: 1, points: 1}\nHut: *b\nHall: {<<: *b, cost: 3, points: 4}"),
        ("a.toml", "[Hut]\ncost = 1\npoints = 1\n[Hall]\ncost = 3\npoints = 4\n"),
    ],
)
def test_other_forms(name, text):
    assert values(cards_in(text, name)) == EXPECTED


def test_the_lists_that_were_once_read_as_csv():
    assert values(case("cards.yml")) == EXPECTED
    assert values(case("cards.json")) == EXPECTED | {"text": ("Gain wood, stone, or clay.", "")}


@pytest.mark.parametrize(
    "groups",
    [
        {"small": [HUT], "large": [HALL]},
        {"small": {"Hut": BY_NAME["Hut"]}, "large": {"Hall": BY_NAME["Hall"]}},
        {"decks": [{"name": "small", "cards": [HUT]}, {"name": "large", "cards": [HALL]}]},
        {"small": {"cards": [HUT]}, "large": {"cards": [HALL]}},
    ],
)
def test_groups_become_a_column(groups):
    assert values(cards_in(json.dumps(groups), "a.json")) == EXPECTED | {"group": ("small", "large")}


def test_nested_values_missing_keys_and_counts():
    cards = cards_in(
        "Hut: {cost: {wood: 2}, types: [house, small], count: 3, cards: 1}\n"
        "Hall: {cost: {wood: 1, stone: 4}, types: [house], weight: 1.250}\nCurse:\n",
        "a.yaml",
    )
    assert cards.copies == (3, 1, 1)
    assert values(cards) == {
        "name": ("Hut", "Hall", "Curse"),
        "cost_wood": (2, 1, 0),
        "cost_stone": (0, 4, 0),
        "types": ("house, small", "house", ""),
        "cards": (1, 0, 0),
        "weight": (0, 1.25, 0),
    }
    assert cards.place(1, "weight") == "a.yaml, entry 2"


def test_cards_with_only_nested_values_are_no_groups():
    cards = cards_in(
        "Hut: {price: {wood: 2}, gain: {food: 1}}\nHall: {price: {wood: 3}, gain: {}}\n", "a.yml"
    )
    assert values(cards) == {"name": ("Hut", "Hall"), "price_wood": (2, 3), "gain_food": (1, 0)}


def test_one_card_with_a_list_of_effects_is_no_group():
    cards = cards_in("Hut: {price: 1}\nHall: {effects: [{draw: 2}]}\n", "a.yml")
    assert values(cards) == {"name": ("Hut", "Hall"), "price": (1, 0), "effects": ("", "draw: 2")}


def test_names_alone_and_names_with_counts():
    assert cards_in("- Hut\n- Hall\n", "a.yml").names == ("Hut", "Hall")
    assert cards_in("cards:\n  Hut: 3\n  Hall: 3\n", "a.yml").copies == (3, 3)
    assert cards_in("- Hut: 3\n- Hall: 2\n", "a.yml").copies == (3, 2)
    assert values(cards_in("cost: {Hut: 1, Hall: 3}", "a.yml"))["cost"] == (1, 3)


def test_yaml_gives_no_word_a_type():
    cards = cards_in(
        "No: {land: no, side: on, code: 010, time: 1:30, rare: no}\n"
        "On: {land: se, side: off, code: 020, time: 2:00, rare: yes}\nNull: {land: dk}\n",
        "a.yml",
    )
    assert values(cards) == {
        "name": ("No", "On", "Null"),
        "land": ("no", "se", "dk"),
        "side": ("on", "off", ""),
        "code": (10, 20, 0),
        "time": ("1:30", "2:00", ""),
        "rare": (False, True, False),
    }


def test_a_misspelt_key_is_not_a_cost_of_zero():
    cards = cards_in(json.dumps([HUT, HALL, {"name": "Barn", "cots": 2, "points": 1}]), "a.json")
    assert "a.json, entry 3: 'cost' is missing, but the entry has 'cots'" in cards.columns["cost"].error


def test_entries_beside_the_cards_are_named():
    cards = cards_in(json.dumps({"cards": [HUT], "tokens": [HALL]}), "a.json")
    assert "The entries under 'tokens' were not read" in notes(cards)[1]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", '[\n{"name": "Hut",}\n]', "a.json, line 2: this is not valid JSON"),
        ("a.json", '{"Hut": {"cost": 1}, "Hut": {"cost": 2}}', "'Hut' is given twice"),
        ("a.json", json.dumps([{"name": "\x1b[32mHut"}]), "which is not text"),
        ("a.json", "[]", "holds no list of entries"),
        ("a.json", "[" * 100_000, "nested 16 levels"),
        ("a.json", json.dumps([{"name": "A", f"key{n}": 1} for n in range(2000)]), "2,000,000 cells"),
        ("a.yml", "Hut:\n\tcost: 1\n", "a.yml, line 2: this is not valid YAML"),
        ("a.yml", "Hut: {cost: 1}\nHut: {cost: 2}\n", "'Hut' is given twice"),
        ("a.yml", "[" * 50, "nested 16 levels"),
        ("a.yml", BOMB, "with its aliases written out"),
        ("a.yml", f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 300}]", "with its aliases written out"),
        ("a.yml", "cards: &all [*all]", "stands inside what it refers to"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(name, text, message):
    with pytest.raises(InputError, match=message):
        cards_in(text, name)


def test_a_yaml_tag_builds_no_object():
    assert cards_in("- name: !!python/name:math.pi Hut\n", "a.yml").names == ("Hut",)


KEYS = st.sampled_from(["name", "cost", "cards", "Hut", "count", "columns", "data", "0", "", "<<", "base"])
LEAVES = st.sampled_from([None, True, 0, 2, 1.5, "", "Hut", "name", "Total", "?"])
TREES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)
)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(TREES, st.sampled_from(["a.json", "a.yml"]))
def test_any_shape_gives_named_cards_or_an_input_error(tree, name):
    with suppress(InputError):
        cards = cards_in(json.dumps(tree), name)
        assert cards.names and all(cards.names) and len(cards.copies) == len(cards.names)

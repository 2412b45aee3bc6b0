"""The search for a fair rule or a strong agent, and what it accepts."""

import math
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import sim
from sim.experiments.aims import read_limit
from sim.model.parameters import Flag, PerSeat, Real, Whole
from sim.studies.tuning.search import search
from sim.studies.tuning.space import read_space
from tests.studies.test_balance import PLANTED

pytest.importorskip("optuna")
pytestmark = pytest.mark.usefixtures("no_charts")

PARAMETERS = [
    Whole("cards", 5, low=-(2**62), high=2**62),
    Whole("hand", lambda values: values["cards"] - 2, low=0, high=9),
    Real("pace", 1.0, low=0, high=9, unlimited=True),
    PerSeat("start", 0, low=0, high=9),
    Flag("twist", False),
]
PRINTED = {"players": 2, "cards": 5, "hand": 3, "pace": 1.0, "start": [0, 0], "twist": False}


def space_of(**vary):
    return read_space(vary, PARAMETERS, PRINTED, "rule")


def test_it_finds_the_planted_fair_rule_and_reports_only_fresh_deals(tmp_path):
    rules = {"head_start": [0, 3]}
    found = sim.tune(
        PLANTED, vary={"opening_bonus": "0..7"}, rules=rules, games=2_000, seed=1, out=tmp_path / "a"
    )
    data = found.summary()
    assert (data["changes"], data["tried"], data["exhaustive"]) == ({"opening_bonus": 3}, 8, True)
    assert data["confirming_seed"] not in (1, 2)

    again = sim.run(data["experiment"], out=tmp_path / "b", report=False).summary()
    winner = next(summary for summary in data["confirmed"] if summary["name"] == data["winner"])
    assert (again["seed"], again["games"], winner["games"]) == (data["confirming_seed"], 10_000, 10_000)
    assert again["variants"][0]["seats"] == winner["seats"]
    assert winner["verdict"] == "fair"


def test_it_prefers_the_smallest_change(tmp_path):
    vary = {"head_start": "0..3"}
    found = sim.tune(PLANTED, vary=vary, rules={"opening_bonus": 2}, games=4_000, seed=1, out=tmp_path)
    assert found.summary()["changes"] == {"head_start": [0, 2]}


def test_fair_rules_are_left_alone(tmp_path):
    found = sim.tune(PLANTED, vary={"faces": "5,7"}, games=2_000, seed=1, out=tmp_path)
    assert (found.summary()["winner"], found.summary()["changes"]) == ("base", {})
    assert "Keep the rules as they stand" in found.report.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("limits", "changes"), [([], {"goal": 400}), (["length<=25"], {"goal": 100}), (["length<=1"], None)]
)
def test_it_keeps_its_limits(tmp_path, limits, changes):
    """Pig's seats are the closer, and its games the longer, the higher the goal."""
    vary = {"goal": [100, 400]}
    data = sim.tune(
        "pig", vary=vary, limits=limits, rules={"goal": 10}, games=6_000, seed=1, out=tmp_path
    ).summary()
    assert (data["changes"] if data["winner"] else None) == changes
    assert (tmp_path / "winner.toml").exists() == (changes is not None)


def test_it_tunes_an_agent_against_an_opponent(tmp_path):
    arguments = {"agents": "hold:at=3", "against": "hold", "trials": 20, "games": 4_000, "seed": 1}
    data = sim.tune("pig", vary={"at": "2..60"}, out=tmp_path / "a", **arguments).summary()
    assert not data["exhaustive"]
    assert 18 <= int(data["winner"].removeprefix("hold:at=")) <= 30
    assert data["confirmed"][data["winner"]]["high"] > 0.5 > data["confirmed"]["hold:at=3"]["high"]
    again = sim.run(data["experiment"], games=5, out=tmp_path / "b", report=False).games()
    assert (again.agent_1[0], again.agent_2[0]) == (data["winner"], "hold")


def test_the_sampler_closes_in_and_passes_over_invalid_points():
    def check(changes):
        if changes.get("pace", 1.0) < 2:
            raise sim.InputError("Too slow.")

    found = search(space_of(pace="0..9"), lambda changes: abs(changes["pace"] - 6.5), check, 40, 1, 0.01)
    assert (len(found.candidates), found.is_exhaustive) == (40, False)
    assert found.candidates[0].changes["pace"] == pytest.approx(6.5, abs=0.15)
    with pytest.raises(sim.InputError, match="Too slow"):
        search(space_of(pace="0,1.5"), lambda changes: 0.0, check, 40, 1, 0.01)


def test_nearer_values_are_smaller_changes_in_lists_and_in_distant_ranges():
    for space in (space_of(cards="20,30"), space_of(cards="20..30")):
        assert 0 < space.distance([20]) < space.distance([30]) == 1


def test_a_value_whose_default_follows_another_is_pinned():
    space = space_of(cards="5..6", hand="3..4")
    assert (space.changes((5, 3)), space.changes((6, 3))) == ({}, {"cards": 6, "hand": 3})


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({}, "Name what to vary"),
        ({"crads": "1..2"}, "cards"),
        ({"hand": "5..1"}, "lower to a higher"),
        ({"hand": "1..50"}, "from 0 to 9"),
        ({"hand": "1.5..3"}, "whole number"),
        ({"hand": "1.."}, "whole number"),
        ({"hand": []}, "list of 1 to 1,000"),
        ({"hand": 3}, "list of 1 to 1,000"),
        ({"cards": range(10**30)}, "list of 1 to 1,000"),
        ({"twist": "0..1"}, "not a number"),
    ],
)
def test_bad_ranges_are_refused(vary, message):
    with pytest.raises(sim.InputError, match=message):
        space_of(**vary)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("length", "Write a limit"),
        (60, "Write a limit"),
        ("lenght<=5", "length"),
        ("ties<=5", "share"),
        ("stalls<=0", "share"),
    ],
)
def test_bad_limits_are_refused(text, message):
    with pytest.raises(sim.InputError, match=message):
        sim.tune("pig", vary={"goal": "10..20"}, limits=[text])


def texts_of(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=7).map("".join) | st.text(max_size=12)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.sampled_from([p.name for p in PARAMETERS]),
    texts_of(*"0139.,-+e_[] ", "..", "..", "inf", "nan", "true"),
)
@example("cards", f"{-(2**62)}..{2**62}")
@example("pace", "1,inf")
def test_any_range_is_searched_or_refused(key, text):
    with suppress(sim.InputError):
        space = space_of(**{key: text})
        parameter = next(parameter for parameter in PARAMETERS if parameter.name == key)
        for candidate in search(space, lambda changes: 0.0, lambda changes: None, 2, 1, 0.01).candidates:
            assert 0 <= candidate.distance <= 2
            assert all(parameter.check(value, PRINTED, None) == value for value in candidate.changes.values())


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(["", "length<=", "ties>", "stalls <"]), texts_of(*"0159.-e<=> %", "inf", "length"))
def test_any_limit_is_read_or_refused(start, text):
    with suppress(sim.InputError):
        assert math.isfinite(read_limit(start + text).bound)

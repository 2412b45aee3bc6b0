"""Whole games: fair seats, skills, every parameter's effect, and the extremes."""

import numpy as np
import pytest
from scipy import stats

from sim.engine.engine import Mode
from sim.games.quix import GAME
from sim.kit import InputError, Real, Whole
from sim.loading.variants import make_variant
from tests.games.quix.helpers import CHALLENGE_COLUMNS, csv_file, play, win_shares

EXTRAVAGANZA = {"mode": "extravaganza"}


@pytest.mark.parametrize("agent", ["eager", "random"])
@pytest.mark.parametrize("challenge", ["batalha_mental", "furacao_cerebral", "danca_das_cadeiras"])
def test_no_seat_gains_from_the_order_of_a_loop(challenge, agent):
    # With no spread in anyone's times, ties are as likely as they can be.
    rules = {"board_pattern": [challenge], "max_rounds": 1, "head_start": 5}
    scores = play(60_000, rules, agents=agent, skills="average:time_spread=0:pace_spread=0")["score"][:, :4]
    assert stats.friedmanchisquare(*scores.T).pvalue > 1e-3


def test_no_thief_gains_from_the_order_of_a_loop():
    scores = play(60_000, {"board_pattern": ["so_no_palpite"], "max_rounds": 1})["score"]
    assert stats.friedmanchisquare(*scores[:, 1:4].T).pvalue > 1e-3


@pytest.mark.parametrize("mode", ["base", "extravaganza"])
@pytest.mark.parametrize("seat", range(4))
def test_expert_beats_average_beats_child_from_every_seat(mode, seat):
    child, average, expert = (
        win_shares(play(600, {"mode": mode}, skills=[skill if s == seat else "average" for s in range(4)]), 4)
        for skill in GAME.skills.ladder
    )
    assert child[seat] + 0.1 < average[seat] < expert[seat] - 0.1


OTHER_VALUES = {
    "letters": [csv_file("letter", *"ABCDEFG")],
    "categories": [csv_file("category,words", "a,9", "b,9", "c,9", "d,9")],
    "timer": [20],
    "timer_spread": [5],
    "head_start": [[0, 1, 0, 0]],
    "max_rounds": [5],
    "speed": [1.2],
    "hand_speed": [1.2],
}


@pytest.mark.parametrize("parameter", GAME.parameters, ids=lambda parameter: parameter.name)
def test_each_parameter_changes_the_games(parameter):
    rules = {"timer_spread": 2} if parameter.name == "sit_aim" else {}
    usual = play(30, rules, agents="tactical").tobytes()
    for value in OTHER_VALUES.get(parameter.name) or parameter.readings or [None]:
        assert play(30, {**rules, parameter.name: value}, agents="tactical").tobytes() != usual


@pytest.mark.parametrize("trait", GAME.skills.traits, ids=lambda trait: trait.name)
def test_each_trait_changes_the_games(trait):
    usual = play(30, agents="tactical").tobytes()
    for value in OTHER_VALUES.get(trait.name) or trait.readings or [None]:
        assert play(30, agents="tactical", skills=f"average:{trait.name}={value}").tobytes() != usual


@pytest.mark.parametrize("rules", [{"board_pattern": "shuffled"}, {**EXTRAVAGANZA, "finish": "equal_turns"}])
def test_all_three_modes_give_the_same_rows(rules):
    line_up = {"agents": "eager,random,random,eager:relay=sit_on_leader,random", "skills": "expert"}
    fast, checked, python = (
        play(4, {**rules, "board_spaces": 15}, mode=mode, **line_up)
        for mode in (Mode.DEFAULT, Mode.CHECKED, Mode.PYTHON)
    )
    assert fast.tobytes() == checked.tobytes() == python.tobytes()


LARGEST = {
    "letters": csv_file("letter,share,final_share", *(f"L{n},2.5,{100 * (n == 39)}" for n in range(40))),
    "categories": csv_file("category,words", *(f"c{n},250" for n in range(250))),
    "challenges": csv_file(
        CHALLENGE_COLUMNS,
        *(
            f"{copy} {kind},{row}"
            for copy in "abcd"
            for kind, row in enumerate(
                [
                    "sequence,1,16,20,0,,,",
                    "race,16,1,20,20,,,",
                    "race,players-1,2,0,20,yes,,",
                    "relay,0,1,1,20,,5,yes",
                    "relay,1,1,1,1,,0,yes",
                    "solo,0,16,20,20,,,",
                ]
            )
        ),
    ),
}
SMALLEST = {
    "letters": csv_file("letter,share", "A,100"),
    "categories": csv_file("category,words", "one,1"),
    "challenges": csv_file(
        CHALLENGE_COLUMNS, "a,sequence,0,1,1,0,,,", "b,race,1,1,1,1,yes,,", "c,relay,0,1,1,1,,1,yes"
    ),
}


@pytest.mark.parametrize("cards", [{}, LARGEST, SMALLEST], ids=["standard", "largest", "smallest"])
def test_extreme_values_stay_in_bounds(cards):
    rng = np.random.default_rng(1)

    def extremes(parameters):
        ranged = [p for p in parameters if type(p) in (Real, Whole)]
        return {p.name: [p.low, p.default, p.high][rng.integers(3)] for p in ranged}

    for _ in range(60):
        players = int(rng.choice([2, 8]))
        rules = {**cards, **extremes(GAME.parameters), "max_rounds": int(rng.choice([1, 40]))}
        rules["head_start"] = rng.choice([0, rules["board_spaces"] - 2], players).tolist()
        rules["timer_spread"] = min(rules["timer_spread"], rules["timer"] - 0.01)
        rules["mode"] = rng.choice(["base", "extravaganza"])
        rules["finish"] = rng.choice(["at_once", "equal_turns"])
        traits = [extremes(GAME.skills.traits) for _ in range(players)]
        skills = ["average" + "".join(f":{k}={v}" for k, v in seat.items()) for seat in traits]
        rows = play(3, rules, mode=Mode.CHECKED, players=players, agents="random", skills=skills)
        assert np.all((rows["score"] >= 0) & (rows["score"] < rules["board_spaces"]))
        assert np.all((rows["winners"] > 0) & (rows["winners"] < 1 << players) & (rows["seconds"] >= 0))


@pytest.mark.parametrize("rules", [{}, {"players": 8, **EXTRAVAGANZA}, {"players": 2, "board_spaces": 2}])
def test_every_fix_is_a_valid_change(rules):
    values = make_variant("quix", rules).values
    changed = [make_variant("quix", {**rules, **fix}).values for fix in GAME.fixes_for("seats")(values)]
    assert changed
    assert len({repr(other) for other in [values, *changed]}) == len(changed) + 1


def test_a_hidden_timer_rings_at_any_time_within_its_spread():
    rules = {"board_pattern": ["batata_quente"], "max_rounds": 1, "between_rounds": 0, "timer_spread": 5}
    seconds = play(20_000, rules)["seconds"]
    # The seconds are rounded, so each end is half as common as the others.
    expected = np.array([0.5, *[1] * 9, 0.5]) * 2_000
    assert stats.chisquare(np.bincount(seconds - 25), expected).pvalue > 1e-3
    with pytest.raises(InputError, match="could leave nothing of a timer of 10 s"):
        make_variant("quix", {"timer": 10, "timer_spread": 10})

"""`evenhand train`, and its file as an agent. Games are counted, so no clock decides."""

import io
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest

import sim
from sim.engine.simulator import Simulator
from sim.kit import Players, Script
from sim.learning.learner import Learner
from sim.loading.adaptation import differences, rules_as_text
from sim.loading.variants import make_variant
from tests.helpers import answer, assert_same_rows, edit, evenhand, manifest, pretend_cores, refusal
from tests.learning.conftest import SIGNS


def against(result):
    return {row["agent"]: row["result"] for row in result.summary()["strength"]}


@pytest.mark.parametrize("seed", range(3))
def test_a_short_further_training_leaves_a_good_player_as_good(trained, seed):
    sim.train(SIGNS, games=2_000, seed=seed, start_from=trained, out="further.npz", report=False)
    simulator = Simulator(make_variant(str(SIGNS), agents="further.npz"))
    simulator.begin(0)
    mix = np.bincount([simulator.decide(key) for key in range(3_000)]) / 3_000
    assert mix == pytest.approx([0.25, 0.5, 0.25], abs=0.05)


def test_self_play_mixes_its_choices_so_that_a_best_response_gains_little(trained):
    """Any one sign loses a chip or two to its best response, and a third of each loses a third."""
    response = sim.train(SIGNS, against=trained, games=100_000, seed=2, out="response.npz")
    assert against(response)["signs.npz"]["value"] < 0.1


@pytest.mark.parametrize(("slow", "met"), [({"stony"}, ["random"]), ({"stony", "random"}, [])])
def test_an_agent_that_is_too_slow_to_meet_is_named_and_left_out(monkeypatch, no_charts, slow, met):
    def seconds(limit, variant, *_):
        return 60 if slow & {player.label for player in variant.line_up} else 1e-5

    monkeypatch.setattr("sim.runs.timing._seconds_within", seconds)
    result = sim.train(SIGNS, against="stony", games=200, seed=1, out="response.npz", report=True)
    assert (list(against(result)), set(result.summary()["too_slow"])) == (met, slow)
    assert "There was no time to measure it against" in result.report.read_text(encoding="utf-8")


def test_a_best_response_finds_the_exact_gain_and_names_the_sign():
    result = sim.train(SIGNS, against="stony", games=200_000, seed=1, out="response.npz", report=True)
    # Paper wins a chip from stone, shown 4 times in 6, and loses one to shears, shown once in 6.
    gain = against(result)["stony"]
    assert gain["low"] - 0.01 < 0.5 < gain["high"] + 0.01
    habits = {habit["option"]: habit for habit in result.summary()["habits"]}
    assert (habits["shows paper"]["rate"], habits["shows stone"]["rate"]) == (1, 0)
    page = result.report.read_text(encoding="utf-8")
    assert "Longer training may find" in page
    assert "never chose “shows stone”" in page


def test_a_rising_temperature_plays_worse():
    sim.train(SIGNS, against="stony", games=200_000, seed=1, out="r.npz")
    line_ups = [f"r.npz:temperature={heat},stony" for heat in (0, 20, 1000)]
    run = sim.run(SIGNS, sweep={"agents": line_ups}, games=20_000, seed=1, report=False)
    _, cold, warm, hot = run.games().groupby("variant", sort=False, observed=True)["score_1"].mean()
    assert cold > warm + 0.05 > hot + 0.1


def test_a_seed_and_a_count_of_games_repeat_on_any_number_of_cores(monkeypatch):
    for name, seed, cores in (("a", 1, 1), ("b", 1, 7), ("c", 2, 7)):
        pretend_cores(monkeypatch, cores)
        assert answer(f"train {SIGNS} --games 9001 --seed {seed} --out {name}.npz")["games"] == 9001
    first, second, third = (Path(f"{name}.npz").read_bytes() for name in "abc")
    assert first == second != third


def test_an_interrupt_keeps_the_best_player_so_far():
    step = Learner.step

    def interrupted(learner, done, *more):
        if learner.games > 240_000:
            raise KeyboardInterrupt
        step(learner, done, *more)

    with patch.object(Learner, "step", interrupted), pytest.raises(KeyboardInterrupt) as caught:
        sim.train(SIGNS, against="stony", games=400_000, seed=1, out="cut.npz")
    assert "The best player so far is in cut.npz" in caught.value.__notes__[0]
    run = sim.run(SIGNS, agents="cut.npz,stony", games=5_000, seed=1, report=False)
    assert run.games()["score_1"].mean() > 0.4


def test_a_run_keeps_a_copy_and_goes_on_without_the_file(trained):
    shutil.copy(trained, "mine.npz")
    line = f"run {SIGNS} --agents mine.npz:temperature=2,flat_mc:rollout=mine.npz --seed 1 --no-report"
    evenhand(f"{line} --games 60 --out whole")
    evenhand(f"{line} --games 30 --out half")
    Path("mine.npz").unlink()
    assert [copy.read_bytes() for copy in Path("half").rglob("*.npz")] == [trained.read_bytes()]
    assert manifest("half")["variants"][0]["agents"][0]["label"] == "mine.npz:temperature=2"
    evenhand("resume half --games 60 --no-report")
    assert_same_rows("whole", "half")
    assert "shows" in evenhand("replay half --game 45").stdout
    evenhand("run half/experiment.toml --games 60 --out again --no-report")
    assert_same_rows("whole", "again")


def test_other_rules_get_a_warning_until_the_player_is_retrained(trained):
    def notes(file):
        return answer(f"run {SIGNS} --agents {file} --set stone_stake=4 --games 9 --no-report")[
            "player_notes"
        ]

    assert notes(trained)[0].startswith("signs.npz was not trained with stone_stake=4.")
    evenhand(f"train {SIGNS} --from {trained} --set stone_stake=4 --games 1000 --out adapted.npz")
    assert notes("adapted.npz") == []


def test_a_rule_that_a_game_has_gained_is_no_change_while_it_keeps_its_default():
    usual, changed = (make_variant("quix", rules) for rules in ({}, {"timer_spread": 5}))
    earlier = {key: text for key, text in rules_as_text(usual.values).items() if key != "timer_spread"}
    training = SimpleNamespace(
        rules=earlier, further_rules={}, card_checksums={}, players=[4], rules_version=usual.game.version
    )
    assert differences(training, usual.game, usual.values) == []
    assert differences(training, changed.game, changed.values) == ["timer_spread=5"]


def _whoever_ends_it_loses(game):
    for player in game.turns():
        if player.choose("move", ["wait", "end"]) == "end":
            player.score -= 1
            return "ended"


@pytest.mark.extended
@pytest.mark.parametrize(("stall_cost", "stalls"), [(0, 1), (0.3, 1), (2, 0)])
def test_a_player_gives_up_a_draw_to_finish_only_if_a_stall_costs_more_than_that(stall_cost, stalls):
    game = Script(name="ending", players=Players(2, 2), play=_whoever_ends_it_loses, max_length=2)
    sim.train(game, games=40_000, stall_cost=stall_cost, seed=1, out="a.npz")
    endings = sim.run(game, agents="a.npz", games=500, seed=1, report=False).games()["ending"]
    assert (endings == "stalled").mean() == pytest.approx(stalls, abs=0.2)


@pytest.mark.extended
def test_the_warning_follows_the_cards_however_they_were_changed(no_charts):
    def unmet(*flags):
        notes = answer("run showdown.py --agents mine.npz --games 9 --no-report", *flags)["player_notes"]
        return [note.removeprefix("mine.npz was not trained with ").partition(". A ")[0] for note in notes]

    for name in ("showdown.py", "showdown.csv"):
        shutil.copy(Path(__file__).parents[1] / "cards" / name, ".")
    evenhand("train showdown.py --games 1000 --seed 1 --out mine.npz")
    header, *rows = Path("showdown.csv").read_text().splitlines()
    Path("noted.csv").write_text("\n".join([f"{header},notes", *(f"{row},new art" for row in rows[::-1])]))
    assert unmet() == unmet("--set", "cards.Tea.power=0") == unmet("--set", "cards=noted.csv") == []
    assert unmet("--set", "cards.Tea.power=5") == ["cards.Tea.power=5"]
    shutil.copy("noted.csv", "showdown.csv")
    assert unmet() == []
    edit("showdown.csv", "Tea,boost,0", "Tea,boost,5")
    edit("showdown.csv", "Cake,boost,1,,2", "Cake,boost,1,,0")
    assert unmet() == ["Tea as it is now, Cake left out"]


def test_a_game_that_it_does_not_fit_refuses_it(trained):
    assert "signs.npz was trained on hand_signs, not pig" in refusal(f"run pig --agents {trained}")
    assert "trained on hand_signs, not pig" in refusal(f"train pig --from {trained}")
    shutil.copy(SIGNS, "edited.py")
    edit("edited.py", '{"first": np.int64}', '{"first": np.int64, "mood": np.int64}')
    assert "has “mood”, which it has not seen. Teach it with" in refusal(f"run edited.py --agents {trained}")


def with_array(content, name, array):
    np.save(part := io.BytesIO(), array, allow_pickle=True)
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(new := io.BytesIO(), "w") as archive:
        for own in old.namelist():
            archive.writestr(own, part.getvalue() if own == f"{name}.npy" else old.read(own))
    return new.getvalue()


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: with_array(content, "weights", np.array([Trap()], object)),
        lambda content: with_array(content, "weights", np.zeros((3, 3), np.int16)),
        lambda content: with_array(content, "about", np.frombuffer(b"[]", np.uint8)),
        lambda content: with_array(content, "row_places", np.load(io.BytesIO(content))["row_places"] + 10**6),
    ],
)
def test_a_damaged_file_is_refused_and_runs_no_code(trained, spoil):
    Path("bad.npz").write_bytes(spoil(trained.read_bytes()))
    assert "bad.npz is not a learned player, or is damaged" in refusal(f"run {SIGNS} --agents bad.npz")
    assert [path.name for path in Path().iterdir()] == ["bad.npz"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("pig --out taken.npz", "taken.npz already exists"),
        ("pig --out player.txt", "ends in .npz"),
        ("pig --out a,b.npz", "has a meaning in --agents"),
        ("pig --out taken.npz/under.npz", "Cannot write"),
        ("pig --budget 5s --games 100", "one of --budget and --games"),
        ("pig --budget soon", "budget must be a time"),
        ("pig --against hold,random", "Name one agent"),
        ("pig --against hodl", "Did you mean 'hold'"),
        ("pig --from missing.npz", "There is no file"),
        ("pig --no-jit", "needs compiled play"),
        ("pig --workers 2", "Leave out --workers"),
        ("orchard --against random", "Leave out --against"),
    ],
)
def test_bad_input_is_refused_before_any_training(flags, message):
    Path("taken.npz").write_text("mine")
    assert message in refusal(f"train {flags}")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"taken.npz": "mine"}


@pytest.mark.extended
def test_it_learns_pig_and_orchard_from_nothing():
    pig = against(sim.train("pig", games=60_000, seed=1, out="pig.npz"))
    assert pig["optimal"]["value"] > 0.47
    orchard = against(sim.train("orchard", games=1_500_000, seed=1, out="orchard.npz"))
    assert orchard["orchard.npz"]["high"] > 0.63 > orchard["random"]["high"]


@pytest.mark.extended
def test_a_player_is_refused_by_a_card_that_it_has_not_met_and_can_be_taught_it():
    sim.train("deck_builder", rules={"kingdom": ["Smithy"]}, games=200, seed=1, out="a.npz")
    both = "deck_builder --set kingdom=[Smithy,Witch]"
    assert "a.npz was trained without the card Witch" in refusal(f"run {both} --agents a.npz")
    evenhand(f"train {both} --from a.npz --games 100 --out b.npz")
    assert answer(f"run {both} --agents b.npz --games 10 --no-report")["player_notes"] == []

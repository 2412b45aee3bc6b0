"""Tournaments and duels, on Pig."""

import itertools
import json
import shlex
import subprocess
import sys

import pytest

import sim
from tests.games.test_pig import POLICIES, exact_wins

AGENTS = ["hold", "hold:at=4", "hold:at=9"]
SHORT = {"rules": {"goal": 30}, "seed": 1, "report": False}


def repeat(run, folder):
    """Type the run's printed command."""
    _, *arguments = shlex.split(run.summary()["command"])
    program = "from sim.cli.main import main; main()"
    command = [sys.executable, "-c", program, *arguments, "--out", str(folder), "--no-report"]
    subprocess.run(command, check=True, capture_output=True)
    return sim.load(folder)


@pytest.mark.parametrize("players", [2, 3, 5])
def test_every_agent_plays_every_seat_on_the_same_deals(tmp_path, players):
    run = sim.tournament("pig", agents=AGENTS, players=players, games=200, out=tmp_path, **SHORT)
    rows, table = run.games(), run.summary()["tournament"]
    seats = [f"agent_{seat + 1}" for seat in range(players)]
    played = {tuple(games[seats].iloc[0]): games for _, games in rows.groupby("variant", observed=True)}
    assert len(played) == 6 * (players if players > 2 else 1)
    assert all(games.game.tolist() == list(range(200)) for games in played.values())
    for lone, field in itertools.permutations(AGENTS, 2):
        line_ups = [
            tuple(lone if other == seat else field for other in range(players)) for seat in range(players)
        ]
        won = [played[line_up][f"win_{seat}"].mean() for seat, line_up in enumerate(line_ups, 1)]
        assert table["head_to_head"][lone][field]["value"] == pytest.approx(sum(won) / players)
    assert [standing["name"] for standing in table["standings"]] == ["hold", "hold:at=9", "hold:at=4"]
    assert (table["standings"][0]["equilibrium"] is None) == (players > 2)


def test_a_head_to_head_share_agrees_with_dynamic_programming(tmp_path):
    policies = [POLICIES["hold"], POLICIES["hold:at=9"]]
    exact = (exact_wins(policies, 30, [0, 0])[0] + exact_wins(policies[::-1], 30, [0, 0])[1]) / 2
    run = sim.tournament("pig", agents="hold,hold:at=9", games=50_001, out=tmp_path, **SHORT)
    share = run.summary()["tournament"]["head_to_head"]["hold"]["hold:at=9"]
    assert share["low"] < exact < share["high"] < share["low"] + 0.01


def test_a_tournament_resumes_and_its_command_repeats_it(tmp_path):
    sim.tournament("pig", agents=AGENTS, players=3, games=40, out=tmp_path / "a", **SHORT)
    next((tmp_path / "a" / "games").glob("*.parquet")).unlink()
    resumed = sim.resume(tmp_path / "a", games=100, report=False)
    again = repeat(resumed, tmp_path / "b")
    assert len(again.games()) == 18 * 100
    assert resumed.games().equals(again.games())
    tables = [run.summary()["tournament"] for run in (resumed, again)]
    assert tables[0]["head_to_head"] == tables[1]["head_to_head"]


@pytest.mark.parametrize("games", [1, 30])
def test_a_clean_sweep_gives_finite_figures_and_reports(tmp_path, games):
    arguments = {"rules": {"goal": 400}, "games": games, "seed": 1}
    weak = "hold:at=400"
    contest = sim.tournament("pig", agents=["hold", weak], out=tmp_path / "t", **arguments)
    duel = sim.duel("pig", "hold", weak, out=tmp_path / "d", **arguments)
    for run in (contest, duel):
        json.dumps(run.summary(), allow_nan=False)
        assert not {"nan", "inf", "nan%"} & set(run.report.read_text(encoding="utf-8").split())
    share = contest.summary()["tournament"]["head_to_head"]["hold"][weak]
    assert (share["value"], share["low"]) == pytest.approx((1, 0.025 ** (1 / games)))
    assert duel.summary()["duel"]["decision"] == ("undecided" if games == 1 else "first_stronger")


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize(
    ("first", "second", "games", "decision"),
    [
        ("hold", "hold:at=4", 20_000, "first_stronger"),
        ("hold:at=4", "hold", 20_000, "second_stronger"),
        ("hold", "hold:at=20", 20_000, "within_margin"),
        ("hold", "hold:at=19", 30, "undecided"),
    ],
)
def test_a_duel_gives_each_outcome_and_stops_when_it_can(tmp_path, first, second, games, decision, players):
    run = sim.duel("pig", first, second, players=players, games=games, out=tmp_path, **SHORT)
    duel, rows = run.summary()["duel"], run.games()
    assert duel["decision"] == decision
    assert duel["deals"] == games if decision == "undecided" else duel["deals"] < 2_000
    won = sum(rows[f"win_{seat}"][rows[f"agent_{seat}"] == first].sum() for seat in range(1, players + 1))
    assert duel["share"]["value"] == pytest.approx(won / len(rows))


def test_an_undecided_duel_goes_on_when_resumed_and_its_command_repeats_it(tmp_path):
    sim.duel("pig", "hold", "hold:at=9", margin=0.01, games=24, out=tmp_path / "a", **SHORT)
    resumed = sim.resume(tmp_path / "a", games=50_000, report=False)
    assert resumed.summary()["duel"]["decision"] == "first_stronger"
    assert repeat(resumed, tmp_path / "b").summary()["duel"] == resumed.summary()["duel"]


@pytest.mark.parametrize(
    ("agents", "message"),
    [("hold", "from 2 to"), (None, "from 2 to"), ("hold,hold", "listed twice"), ("hold,hodl", "hodl")],
)
def test_bad_tournaments_are_refused(tmp_path, agents, message):
    with pytest.raises(sim.InputError, match=message):
        sim.tournament("pig", agents=agents, out=tmp_path)


def test_a_duels_margin_must_leave_room_for_a_winner(tmp_path):
    with pytest.raises(sim.InputError, match=r"between 0 and 0\.5"):
        sim.duel("pig", "hold", "random", margin=0.5, out=tmp_path)

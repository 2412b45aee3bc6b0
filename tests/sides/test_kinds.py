"""Each kind of result, from the stored rows to the words, against figures worked out plainly."""

import itertools
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.kit import Players, Points, best_scorers
from tests.helpers import ROOT, answer, assert_same_rows, evenhand, manifest, refusal, rows
from tests.sides import guesses
from tests.sides.guesses import variation

pytestmark = pytest.mark.usefixtures("no_charts")
PAIRS, TRAITOR, RESCUE, FACTIONS = (
    Path(__file__).with_name(f"{name}.py").as_posix() for name in ("pairs", "traitor", "rescue", "factions")
)
KUHN, EQUILIBRIUM = (ROOT.joinpath("examples", f"kuhn_{name}.py").as_posix() for name in ("poker", "agent"))
QUIET = "--seed 1 --out a --no-report"
# What one random player adds to its score.
ONE_SEAT = np.convolve(np.full(20, 1 / 20), [0.5, 0, 0, 0, 0, 0, 0.5])
TWO_SEATS = np.convolve(ONE_SEAT, ONE_SEAT)


def holds(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def share_of_first(first, second, head_start):
    leads = np.subtract.outer(np.arange(len(first)) + head_start, np.arange(len(second)))
    return (np.outer(first, second) * (1 + np.sign(leads)) / 2).sum()


def plainly(game, **arguments):
    return sim.run(game, **{"games": 200, "seed": 1, "out": "a", "report": False, "jit": False} | arguments)


def test_teams_are_measured_at_their_true_gap():
    (found,) = answer(f"run {PAIRS} --set head_start=2 --games 100000 {QUIET}")["variants"]
    games, exact = rows("a"), share_of_first(TWO_SEATS, TWO_SEATS, 2)
    lead = games.score_1 + games.score_3 - games.score_2 - games.score_4
    assert (games.win_1 == (1 + np.sign(lead)) / 2).all()
    assert (games.win_3 == games.win_1).all() and (games.win_2 == 1 - games.win_1).all()
    assert (games.winner == np.sign(lead).map({1: 1, 0: 0, -1: 2})).all()
    assert games.filter(like="team_").drop_duplicates().to_numpy().tolist() == [["odd", "even"] * 2]
    assert holds(found["teams"][0]["win_share"], exact) and holds(found["gap"], 2 * exact - 1)
    assert (found["verdict"], list(found["gaps"])) == ("unfair", ["teams"])
    assert found["ties"]["value"] == pytest.approx((lead == 0).mean())
    assert manifest("a")["format_version"] == 2


def test_a_team_fills_its_seats_in_a_tournament():
    found = answer(f"tournament {PAIRS} --agents follower,random --games 20000 {QUIET}")["tournament"]
    seated = rows("a").filter(like="agent_").drop_duplicates().to_numpy().tolist()
    assert seated == [["follower", "random"] * 2, ["random", "follower"] * 2]
    rolls = np.convolve(*[np.full(20, 1 / 20)] * 2)
    assert holds(found["head_to_head"]["follower"]["random"], share_of_first(rolls, TWO_SEATS, 12))


def test_agents_follow_teams_that_are_dealt_and_such_a_run_resumes_and_replays():
    line = f"tournament {TRAITOR} --agents follower,random --set faces=1"
    evenhand(f"{line} --games 300 {QUIET}")
    games = rows("a").query("variant == 'random v follower'")
    for seat in "123":
        is_traitor = games[f"team_{seat}"] == "traitor"
        assert 70 < is_traitor.sum() < 130
        assert (games[f"agent_{seat}"] == np.where(is_traitor, "follower", "random")).all()
        assert set(games[f"score_{seat}"][is_traitor]) == {6} != set(games[f"score_{seat}"][~is_traitor])
    evenhand("resume a --games 400 --no-report")
    evenhand(f"{line} --games 400 --seed 1 --out b --no-report")
    assert_same_rows("a", "b")
    assert re.search(r"Teams? \w+.*Teams: .*traitor", evenhand("replay a --game 3").stdout)


def test_uneven_teams_that_are_dealt_also_get_a_verdict_on_the_seats():
    (found,) = answer(f"run {TRAITOR} --games 60000 {QUIET}")["variants"]
    assert holds(found["teams"][1]["win_share"], share_of_first(ONE_SEAT, TWO_SEATS, 0))
    assert {among: gap["verdict"] for among, gap in found["gaps"].items()} == {
        "teams": "unfair",
        "seats": "fair",
    }
    assert found["verdict"] == "unfair"


def test_an_experiment_file_gives_each_team_its_agent_and_is_repeated_from_the_folder():
    Path("x.toml").write_text(f'game = "{TRAITOR}"\n[variants.sly]\nteam_agents = ["random", "follower"]')
    evenhand(f"run x.toml --games 50 {QUIET}")
    assert set(rows("a").query("variant == 'sly' and team_2 == 'traitor'").agent_2) == {"follower"}
    evenhand("run a/experiment.toml --out b --no-report")
    assert_same_rows("a", "b")


def test_teams_that_were_not_declared_get_a_warning_and_no_verdict(capsys):
    def by_pairs(state, rules):
        return 0b0101 if state.score[0] + state.score[2] >= state.score[1] + state.score[3] else 0b1010

    run = plainly(variation(winners=by_pairs), margin=0.4)
    (found,) = run.summary()["variants"]
    assert (found["undeclared_teams"], found["verdict"]) == ([[1, 3], [2, 4]], "undecided")
    run.show()
    assert "always win together" in (text := capsys.readouterr().out)
    assert "fair" not in text and "shared" not in text


@pytest.mark.parametrize(
    "rules", [{"faces": 1}, {"faces": 1, "insight": 0}, {"faces": 2, "insight": 0, "head_start": 1}]
)
def test_rivals_who_often_share_the_win_are_not_taken_for_teams(rules):
    assert plainly(variation(), rules=rules).summary()["variants"][0]["undeclared_teams"] == []


@pytest.mark.parametrize(("players", "chances"), [(1, ONE_SEAT), (2, TWO_SEATS)])
def test_solo_and_cooperative_games_give_a_win_rate(players, chances):
    line = f"run {RESCUE} --players {players} --set bar=20 --set mishaps=10 --games 50000 --seed 1 --out a"
    together = answer(line)["variants"][0]["together"]
    games, lost = rows("a"), rows("a").query("win_1 == 0")
    assert holds(together["win_rate"], chances[20:].sum() * 0.9 ** (players - 1))
    assert set(zip(games[f"win_{players}"], games.win_1, games.winner, strict=True)) == {
        (0, 0, -1),
        (1, 1, 1),
    }
    assert together["score_when_lost"]["value"] == pytest.approx(
        lost.filter(like="score_").sum(axis=1).mean()
    )
    shares = {name: share["value"] for name, share in together["losses"].items()}
    assert shares == pytest.approx(lost.ending.astype(str).value_counts(normalize=True).to_dict())
    page = re.sub(r"<[^>]*>|(?s:<style.*</style>)", " ", Path("a/report.html").read_text(encoding="utf-8"))
    assert not re.search(r"\b(seats?|ties?|shared)\b", page + evenhand("report a").stdout, re.IGNORECASE)
    assert "The score in lost games" in page


def test_a_target_judges_the_win_rate():
    rate = TWO_SEATS[25:].sum()
    evenhand(f"run {RESCUE} --games 20000 {QUIET}")
    for low, high, verdict, words in (
        (rate - 0.1, rate + 0.1, "fair", "is on target"),
        (0.1, 0.3, "unfair", "is too easy"),
        (0.8, 0.9, "unfair", "is too hard"),
        (rate, 0.9, "undecided", "It is not yet clear"),
    ):
        run = sim.load("a", target=(low, high))
        assert run.summary()["variants"][0]["verdict"] == verdict
        assert words in run._repr_html_()


def test_partners_are_compared_on_the_same_deals():
    gain = np.convolve(*[np.full(20, 1 / 20)] * 2)[13:].sum() - TWO_SEATS[25:].sum()
    found = answer(f"tournament {RESCUE} --agents random,follower --games 20000 {QUIET}")["tournament"]
    assert [standing["name"] for standing in found["standings"]] == ["follower", "random"]
    assert holds(found["standings"][1]["rating"], TWO_SEATS[25:].sum())
    assert holds(found["head_to_head"]["follower"]["random"], gain)
    duel = answer(f"duel {RESCUE} random follower --seed 1 --no-report")["duel"]
    assert duel["decision"] == "second_stronger" and holds(duel["edge"], -gain)


def test_rivals_may_all_lose_if_the_game_says_so():
    def unless_a_mishap(state, rules):
        return best_scorers(state, rules) if state.ending == guesses.Ending.LAST_GUESS else 0

    arguments = {"rules": {"mishaps": 20}}
    with pytest.raises(sim.InputError, match="all_may_lose=True"):
        plainly(variation(winners=unless_a_mishap), **arguments, out="b")
    run = plainly(variation(winners=unless_a_mishap, all_may_lose=True), **arguments)
    games, (found,) = run.games(), run.summary()["variants"]
    assert ((games.filter(like="win_").sum(axis=1) == 0) == (games.ending == "mishap")).all()
    assert found["all_lose"]["value"] == pytest.approx((games.winner == -1).mean())
    assert found["ties"]["value"] == pytest.approx((games.winner == 0).mean())


@pytest.mark.parametrize("players", [2, 3])
def test_roles_rotate_through_the_seats_on_the_same_deals(players):
    evenhand(f"run {FACTIONS} --players {players} --agents follower --games 7200 {QUIET}")
    games = rows("a")
    roles = games.filter(like="role_").to_numpy().reshape(-1, players, players)
    for turn in range(players):
        assert (roles[:, turn] == np.roll(roles[:, 0], turn, axis=1)).all()
    scores = games.filter(like="score_").to_numpy().reshape(-1, players, players)
    assert (scores == scores[:, :1]).all()
    orders = Counter(map(tuple, roles.reshape(-1, players)))
    assert set(orders) == set(itertools.permutations(["elf", "dwarf", "troll", "gnome"], players))
    assert max(orders.values()) - min(orders.values()) <= 12


def test_a_role_is_measured_free_of_the_seat():
    run = sim.run(FACTIONS, rules={"bonus": 4, "head_start": 5}, games=100_000, seed=1, out="a")
    (found,), games = run.summary()["variants"], run.games()
    exact = (share_of_first(ONE_SEAT, ONE_SEAT, 9) + 1 - share_of_first(ONE_SEAT, ONE_SEAT, 1)) / 2
    elf = found["roles"][0]
    assert holds(elf["win_share"], exact) and holds(found["matchups"]["elf"]["troll"], exact)
    assert holds(found["matchups"]["gnome"]["troll"], 0.5)
    wins = np.concatenate([games.win_1[games.role_1 == "elf"], games.win_2[games.role_2 == "elf"]])
    assert (elf["games"], elf["win_share"]["value"]) == (len(wins), pytest.approx(wins.mean()))
    assert run.roles().set_index("role").win_share["elf"] == elf["win_share"]["value"]
    assert "Role elf is too strong with these players: it wins" in run.report.read_text(encoding="utf-8")


def test_fair_seats_do_not_hide_a_strong_role():
    (found,) = answer(f"run {FACTIONS} --set bonus=6 --games 20000 {QUIET}")["variants"]
    assert (found["gaps"]["seats"]["verdict"], found["verdict"]) == ("fair", "unfair")


def test_fixed_roles_stay_in_their_seats_and_in_the_command():
    found = answer(f"run {FACTIONS} --roles Troll,elf,troll --games 40 {QUIET}")
    assert rows("a").filter(like="role_").drop_duplicates().to_numpy().tolist() == [["troll", "elf", "troll"]]
    assert [seat["role"] for seat in found["variants"][0]["seats"]] == ["troll", "elf", "troll"]
    evenhand("run a/experiment.toml --out b --no-report")
    evenhand("resume b --no-report")
    assert_same_rows("a", "b")


def test_kuhns_equilibrium_player_loses_chips_to_nobody():
    line = f"tournament {KUHN} --agents honest,random,{EQUILIBRIUM} --games 100000 {QUIET}"
    found = answer(line)["tournament"]
    assert found["standings"][0]["name"] == "equilibrium"
    assert all(edge["high"] > 0 for edge in found["head_to_head"]["equilibrium"].values())
    assert holds(found["head_to_head"]["honest"]["random"], 1 / 24)


def test_seats_duels_and_changes_are_counted_in_chips():
    base, doubled = answer(f"run {KUHN} --sweep bet=3 --games 200000 {QUIET}")["variants"]
    assert holds(base["seats"][0]["score"], 1 / 8) and holds(base["gap"], 1 / 4)
    assert holds(base["seats"][0]["win_share"], 9 / 16) and base["verdict"] == "unfair"
    assert holds(doubled["versus_baseline"]["first_seat"], 0.0)
    assert answer("report a --margin 0.5")["variants"][0]["verdict"] == "fair"
    duel = answer(f"duel {KUHN} honest random --margin 0.01 --seed 1 --no-report")["duel"]
    assert duel["decision"] == "first_stronger" and holds(duel["edge"], 1 / 24)


def test_the_lowest_score_can_be_best_for_a_team_that_plays_for_points():
    game = variation(teams=["odd", "even"], adds_scores=True, lowest_wins=True, played_for=Points(0, 60))
    run = plainly(game, rules={"head_start": 9})
    (found,), games = run.summary()["variants"], run.games()
    assert found["teams"][0]["score"]["value"] == pytest.approx((games.score_1 + games.score_3).mean())
    assert (found["gaps"]["teams"]["best"], run.summary()["margin"]) == ("even", 3.0)


def test_a_run_that_is_cut_inside_a_deal_is_summarised_alike(monkeypatch):
    arguments = {"players": 3, "games": 1_000, "seed": 1, "report": False, "sweep": {"bonus": [3]}}
    whole = sim.run(FACTIONS, out="a", **arguments).variants()
    monkeypatch.setattr("sim.runs.planning.MAX_PART_ROWS", 128)
    monkeypatch.setattr("sim.results.outcomes.BLOCK_DEALS", 50)
    cut = sim.run(FACTIONS, out="b", **arguments).variants()
    np.testing.assert_allclose(cut.select_dtypes("number"), whole.select_dtypes("number"), atol=1e-9)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"teams": "red"}, "list of different names"),
        ({"teams": ["red"]}, "from 2 to 16 teams"),
        ({"roles": ["a", "A"]}, "list of different names"),
        ({"teams": ["a", "b"], "cooperative": True}, "one team already"),
        ({"team_of": guesses.team_of}, "needs the teams' names"),
        ({"adds_scores": True}, "is for partners"),
        ({"played_for": (0, 9)}, "played_for=Points"),
        ({"played_for": Points(5, 5)}, "the lower first"),
        ({"played_for": Points(0, 9)}, r"ended with \d\d points.*widen it"),
        ({"teams": ["a", "b"]}, "adds_scores=True"),
        (
            {"teams": ["a", "b"], "played_for": Points(0, 99), "winners": lambda state, rules: 1},
            "adds_scores",
        ),
        (
            {"teams": ["a", "b"], "adds_scores": True, "team_of": lambda state, rules, seat: seat},
            "a place in the list",
        ),
        (
            {"teams": ["a", "b"], "adds_scores": True, "team_of": lambda state, rules, seat: -1},
            "no team at the end",
        ),
        ({"cooperative": True}, "no rival to outscore"),
        ({"players": Players(1, 4)}, "no rival to outscore"),
        ({"roles": ["a", "b"]}, "cannot go round 4 seats"),
        ({"roles": ["a", "b"], "roles_in_play": lambda values: ["c"]}, "roles_in_play must return"),
    ],
)
def test_a_mistake_in_the_declaration_names_its_cure(fields, message):
    with pytest.raises(sim.InputError, match=message):
        plainly(variation(**fields))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"run {FACTIONS} --roles elf,dwraf", "Did you mean 'dwarf'"),
        (f"run {FACTIONS} --roles elf,dwarf --players 3", "2 roles for 3 players"),
        (f"run {FACTIONS} --roles elf,,dwarf", "a name for each seat"),
        ("run pig --roles a,b", "pig has no roles"),
        ("run deck_builder --roles settler,pauper", "no roles with these rules"),
        ("run pig --target 0.5..0.7", "the players are rivals"),
        (f"run {RESCUE} --target 50..70", "within 0..1"),
        (f"run {RESCUE} --target 0.7..0.5", "the lower first"),
        (f"balance {PAIRS} --target 0.5..0.7", "the players are rivals"),
        (f"run {KUHN} --margin 4", "between 0 and 4 chips"),
        ("run pig --margin 4", "between 0 and 1"),
    ],
)
def test_bad_flags_are_refused_before_any_game(line, message):
    assert message in refusal(line)
    assert not list(Path().iterdir())

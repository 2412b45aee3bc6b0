"""Stored playtests, their report, and the player that is fitted to them."""

import shutil
from pathlib import Path

import duckdb
import numpy as np
import pytest

import sim
from sim.api.playtests import fitted_to
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.experiments.setting import make_setting
from sim.inputs.syntax import Spec
from sim.loading.variants import make_variant
from sim.studies.playtests.candidates import Candidates
from sim.studies.playtests.fitting import fit_player
from sim.studies.playtests.judging import Judged
from sim.studies.playtests.rating import Rollouts, rate_options
from tests.web.tables import Visitor, table

pytestmark = pytest.mark.usefixtures("no_charts")

MARKET, STICKS = Path(__file__).with_name("market.py"), Path(__file__).with_name("sticks.py")
# With these 360 choices, the fitted share of random ones has a standard error of about 0.07.
SECONDS_A_CHOICE, ROUNDS, GAMES = 6, 12, 30


@pytest.fixture(scope="module")
def shy_of_crowns(tmp_path_factory):
    """Games by someone who takes the most points but never a Crown, and one more with an undo."""
    folder = tmp_path_factory.mktemp("playtests") / "out"
    order = ["Ruby", "Pearl", "Coin", "Shell", "Pebble", "Crown"]
    with table(MARKET, folder, jit=True, rules={"rounds": ROUNDS}) as running:
        visitor = running.visitor()

        def choice():
            screen = visitor.state()["screen"]
            running.host._asked[0, screen["turn"]] -= SECONDS_A_CHOICE
            return min(screen["menu"]["options"], key=lambda own: order.index(own["words"]))["action"]

        for _ in range(GAMES):
            visitor.finish(choice)
            visitor.start_again()
        visitor.choose()
        visitor.help("undo")
        visitor.finish()
    sim.load(folder).fit(budget="3s")
    return folder


def test_each_choice_is_stored_with_its_seconds(shy_of_crowns):
    run = sim.load(shy_of_crowns)
    choices, games = run.choices(), run.games()
    own = choices[choices.by_person & (choices.playtest == 0)]
    assert set(own.seat) == {1} and set(own.decision) == {"take"} and "Crown" not in set(own.option)
    assert own.seconds.min() >= SECONDS_A_CHOICE > choices[~choices.by_person].seconds.max()
    assert games.playtest_minutes[0] == pytest.approx(own.seconds.sum() / 60)
    assert games.playtest_seed.is_unique and games.playtest_undos.tolist() == [0] * GAMES + [1]
    assert duckdb.sql(f"SELECT count(*) FROM '{shy_of_crowns}/choices/*.parquet'").fetchall() == [
        (len(choices),)
    ]


def test_the_report_finds_the_habit_and_what_it_costs(shy_of_crowns):
    (run := sim.load(shy_of_crowns)).write_report()
    summary, page = run.summary(), run.report.read_text(encoding="utf-8")
    comparison = summary["comparison"]
    crown = comparison["cards"][0]
    assert (crown["name"], crown["people"], crown["best"]) == ("Crown", 0, 1)
    assert crown["difference"]["high"] < 0
    assert {own["better"] for own in comparison["costly_choices"]} == {"Crown"}
    assert summary["marked_games"] == [GAMES] and {own["games"] for own in summary["results"]} == {GAMES}
    for words in ("30 games say little", "People chose Crown", "1 game had undos", "replays/costly-1.html"):
        assert words in page
    assert "with 1 undo" in (shy_of_crowns / "replays" / "game-30.html").read_text(encoding="utf-8")


def test_the_fitted_player_scores_as_the_people_would(shy_of_crowns, tmp_path):
    def mean_score(agent):
        run = sim.run(
            MARKET,
            agents=agent,
            rules={"rounds": ROUNDS},
            games=2000,
            seed=1,
            report=False,
            out=tmp_path / agent[-5:],
        )
        return run.games().score_1.mean()

    (plan := tmp_path / "shy.plan").write_text("take: Ruby, Pearl, Coin, Shell, Pebble")
    truth, fitted = mean_score(str(plan)), mean_score(str(shy_of_crowns / "people.agent"))
    assert abs(fitted - truth) < 0.2 * (mean_score("greedy") - truth)


@pytest.mark.extended
def test_a_balance_study_takes_the_fitted_player_and_gives_minutes(shy_of_crowns, tmp_path):
    study = sim.balance(
        MARKET, playtests=shy_of_crowns, rules={"rounds": ROUNDS}, games=200, seed=1, out=tmp_path / "study"
    )
    summary, fit = study.summary(), sim.load(shy_of_crowns).summary()["comparison"]["fit"]
    assert summary["tables"][0]["seats"][0]["agent"] == fit["agent"]
    for own in summary["minutes"]:
        assert own["value"] == pytest.approx(own["players"] * ROUNDS * SECONDS_A_CHOICE / 60, rel=0.06)
    assert "minutes" in study.report.read_text(encoding="utf-8") and "--playtests" in summary["command"]
    assert sim.resume(study.folder).summary()["minutes"] == summary["minutes"]


@pytest.fixture
def edited_since(market, out):
    """A game is stored, and then the script is changed."""
    with table(market, out, jit=True) as running:
        running.visitor().finish()
    market.write_text(market.read_text() + "\nAN_EDIT = 1\n")
    return out


def test_playtests_outlast_an_edit_of_the_script(edited_since):
    assert sim.load(edited_since).replay(0).report.exists()
    assert sim.load(edited_since).fit(budget="1s").exists()


@pytest.mark.parametrize("stranger", ["another user", "a file beside the copy"])
def test_a_report_runs_no_copy_that_is_not_the_users_own_unless_it_is_trusted(
    stranger, edited_since, market, tmp_path, monkeypatch
):
    if stranger == "another user":
        monkeypatch.setattr("sim.runs.own_code.cache_folder", lambda: tmp_path / "their cache")
    else:
        next(edited_since.glob("files/*/market.py")).with_name("helper.py").write_text("")
    run = sim.load(edited_since)
    page = run.write_report(budget="1s").read_text(encoding="utf-8")
    assert run.summary()["comparison"] is None and "--trust-code" in page and "People’s wins" in page
    with pytest.raises(sim.InputError, match=r"which fits the player: evenhand report .* --trust-code$"):
        fitted_to(edited_since, make_setting(market), {})
    assert run.replay(0, trust_code=True).report.exists()
    assert sim.load(edited_since).fit(budget="1s", trust_code=True).exists()


def test_a_comment_does_not_split_the_playtests_and_a_barely_played_edit_is_passed_over(market, out):
    with table(market, out, jit=True) as running:
        visitor = running.visitor()
        for edit in ("\n# A note.\n", "\nAN_EDIT = 1\n", ""):
            visitor.finish()
            market.write_text(market.read_text() + edit)
            visitor.start_again()
    assert [sim.load(own).summary()["games"] for own in (out, out / "edit-1")] == [2, 1]
    sim.load(out).fit(budget="1s")
    player, people = fitted_to(out, make_setting(market), {})
    assert (player.parent, people.games, people.has_other_rules) == (out, 2, True)


def test_a_figure_from_only_some_of_the_games_says_so(market, out):
    with table(market, out) as running:
        running.visitor().finish()
    with table(market, out, seats=(1, 2)) as running:
        while running.visitor().state()["stored_as"] is None:
            if (seat := running.visitor().state()["next"]) is not None:
                Visitor(running.link(), seat).choose()
    said = sim.load(out).write_report(budget="1s").read_text(encoding="utf-8")
    assert "People’s wins, in 1 of the games" in said and "Seat 1’s wins, in 1 of the games" in said
    assert "People’s score (points)," not in said


def test_what_does_not_suit_playtests_is_refused(shy_of_crowns, tmp_path):
    with pytest.raises(sim.InputError, match="People played"):
        sim.resume(shy_of_crowns)
    with pytest.raises(sim.InputError, match="playtests of market, not pig"):
        sim.balance("pig", playtests=shy_of_crowns, out=tmp_path / "study")
    with pytest.raises(sim.InputError, match="Choose one of --agents and --playtests"):
        sim.balance(MARKET, agents="greedy", playtests=shy_of_crowns, out=tmp_path / "study")
    copy = shutil.copytree(shy_of_crowns, tmp_path / "copy")
    (copy / "choices" / "part-000002.parquet").write_bytes(b"")
    with pytest.raises(sim.InputError, match="cut short or changed"):
        sim.load(copy)


@pytest.mark.parametrize("text", ["", "hold\nrandom", "mine.py", "ismcts:rollout=mine.PY", "own.agent"])
def test_a_file_that_names_an_agent_names_one_and_no_code(text, tmp_path):
    (tmp_path / "own.agent").write_text(text)
    with pytest.raises(sim.InputError, match=r"must name one agent|levels deep"):
        make_variant("pig", agents=[tmp_path / "own.agent"])


def test_such_a_file_reads_as_people_save_it_and_takes_options(tmp_path):
    (tmp_path / "own.agent").write_text("# A note.\r\n\r\n hold:at=12 \r\n", encoding="utf-16")
    (player, _) = make_variant("pig", agents=f"{tmp_path / 'own.agent'}:noise=0.5").line_up
    assert player.label == "hold:at=12:noise=0.5"


def test_ratings_agree_with_the_exact_chances_of_tic_tac_toe():
    variant = make_variant("tic_tac_toe")
    (game := Simulator(variant, 1)).begin(0)
    for cell in (0, 3, 1, 4, 5, 8):
        game.advance(cell)
    (rollouts := Rollouts(variant, Mode.DEFAULT, 1)).go_to(game.saved())
    ratings = {own.action: own.estimate for own in rate_options(rollouts, game.legal_actions(), 60)}
    # Cell 2 wins at once. After either other, the rival blocks it or not by even chance, and cannot win.
    assert next(iter(ratings)) == 2 and ratings[2].value == 1
    assert all(ratings[cell].low < 0.75 < ratings[cell].high for cell in (6, 7))


@pytest.mark.parametrize(("agent", "have_slips"), [("timid", True), ("random", False)])
def test_a_line_that_no_luck_varies_is_not_rated_as_certain(agent, have_slips):
    variant = make_variant(str(STICKS), agents=agent)
    (game := Simulator(variant, 1, Mode.PYTHON)).begin(0)
    (rollouts := Rollouts(variant, Mode.PYTHON, 1)).go_to(game.saved())
    assert rollouts.have_slips == have_slips and 0.2 < rollouts.compare([0], 60, 100).mean() < 0.8


def test_numbers_are_compared_like_cards(out):
    with table(STICKS, out, jit=True) as running:
        running.play_as("habit:action=2", 3)
    (run := sim.load(out)).fit(budget="1s")
    uses = {own["name"]: own for own in run.summary()["comparison"]["cards"]}
    assert uses["3"]["decision"] == "take" and uses["3"]["people"] == 1


def judged_choices(luck, slips, cost_of_a_slip, count=300):
    """The agent takes option 0 of 5, which gains 0.1 over a random one. The person slips to any of them."""
    for step in range(count):
        chosen = luck.integers(5) if luck.random() < slips else 0
        stake, error = luck.exponential(0.125), luck.normal(0, 0.02, 2)
        person = 0.5 - (cost_of_a_slip * stake + error[0]) * bool(chosen)
        names = dict.fromkeys(range(5), "")
        payoffs = np.array([person, 0.5 - 0.8 * stake + error[1], 0.5])
        yield Judged(step // 20, step, chosen, "", names, [[0]], payoffs, np.zeros(3))


@pytest.mark.parametrize(("slips", "cost_of_a_slip"), [(0.3, 1), (0.8, 0.25), (0.2, 3), (1, 1)])
def test_the_fit_follows_what_choices_cost_and_not_how_often_they_differ(slips, cost_of_a_slip):
    candidates, luck = (
        Candidates(Path(), {0: make_variant("pig")}, [Spec("hold")], []),
        np.random.default_rng(1),
    )
    noises = [
        fit_player(list(judged_choices(luck, slips, cost_of_a_slip)), candidates).noise for _ in range(20)
    ]
    truth = slips * cost_of_a_slip
    # The fit leans towards the share of slips, and by James and Stein's rule by less than its standard error.
    values = [own.value for own in noises]
    assert abs(np.mean(values) - truth) <= np.std(values) < 0.15
    assert sum(own.low <= truth <= own.high for own in noises) >= 17


def test_random_play_alone_is_no_measure_of_people():
    candidates = Candidates(Path(), {0: make_variant("pig")}, [Spec("random")], [])
    judged = [
        Judged(0, step, 0, "", {0: "", 1: ""}, [[0, 1]], np.full(3, 0.5), np.zeros(3)) for step in range(12)
    ]
    fit = fit_player(judged, candidates)
    assert fit.agent == "random" and fit.is_vague


@pytest.mark.extended
@pytest.mark.parametrize(
    ("game", "agent", "games"), [("hearts", "duck:noise=0.5", 25), ("pig", "hold:at=8", 25)]
)
def test_a_player_fitted_to_a_weak_agent_is_about_as_strong(game, agent, games, out, tmp_path):
    with table(game, out, jit=True) as running:
        running.play_as(agent, games)
    fitted = sim.load(out).fit(budget="15s")

    def score(lone):
        line_up = [lone, *[agent] * (running.host.game.variant.players - 1)]
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        rows = sim.run(game, agents=line_up, games=20_000, seed=2, report=False, out=folder).games()
        return rows.score_1.mean() if game == "hearts" else rows.win_1.mean()

    whole_range = abs(score(running.host.game.variant.game.default_agent) - score("random"))
    assert abs(score(str(fitted)) - score(agent)) < 0.15 * whole_range

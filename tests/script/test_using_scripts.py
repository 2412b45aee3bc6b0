"""A designer's own script through the commands: its card list, its cells, its agents, and playing it."""

import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from numba.core import event
from typer.testing import CliRunner

import sim
from sim.authoring.conformance import agent_checks
from sim.authoring.trial import Trial
from sim.cli.app import app
from sim.inputs.syntax import Spec
from sim.loading import registry
from tests.helpers import SCRIPTS, answer, assert_same_rows, edit, evenhand, refusal, rows
from tests.script.tables import DEALT, write_script

SMALL = "--games 12 --seed 1 --no-report"
PLAIN = f"{SMALL} --no-jit"


@pytest.fixture(autouse=True)
def _with_a_new_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sim.new("farm")


def test_cells_and_edits_change_the_games_and_compile_nothing():
    evenhand(f"run farm.py {SMALL} --out before")
    with event.install_recorder("numba:compile") as compilations:
        evenhand(f"run farm.py {SMALL} --set cards.hall.Points=60 --set cards.Field.copies=7 --out set")
        edit("farm.csv", "Hall,building,7,,6", "Hall,building,7,,60")
        edit("farm.csv", "Field,land,2,1,,6", "Field,land,2,1,,7")
        evenhand(f"run farm.py {SMALL} --out edited")
    assert not compilations.buffer
    assert_same_rows("set", "edited")
    assert rows("set").score_1.max() > 60 > rows("before").score_1.max()
    evenhand(f"run farm.py {PLAIN} --out plain")
    assert_same_rows("plain", "edited")


def test_a_list_that_outgrows_the_layout_is_played_whole():
    data = answer(f"run farm.py {PLAIN} --games 2 --sweep cards.Field.copies=6,150")
    usual, _, large = (variant["length"]["value"] for variant in data["variants"])
    assert large > 150 > usual
    assert any("as 22 cards" in note["sentence"] for note in data["table_notes"])


@pytest.mark.extended
def test_cells_are_rules_in_experiment_files_searches_and_stored_runs():
    Path("cells.toml").write_text(
        'game = "farm.py"\n[rules]\ncards.Mill.cost = 4\n[variants.dear]\n"cards.Hall.cost" = 9\n'
        "[sweep]\ncards.Mill.income = [1, 3]\n"
    )
    names = [variant["name"] for variant in answer(f"run cells.toml {PLAIN} --out a")["variants"]]
    assert names == ["base", "dear", "cards.Mill.income=1", "cards.Mill.income=3"]
    assert rows("a").groupby("variant").score_1.apply(tuple).nunique() == 4
    evenhand(f"run a/experiment.toml {PLAIN} --out again")
    assert_same_rows("a", "again")
    evenhand("resume a --games 14")
    assert "cards.Mill.cost" in Path("a/report.html").read_text(encoding="utf-8")
    assert answer("tune farm.py --vary cards.Mill.cost=4..6 --games 4 --no-jit --seed 1")["tried"] == 3


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("cards.Mil.cost=3", "Did you mean 'Mill'"),
        ("cards.Mill.cots=3", "Did you mean 'cost'"),
        ("cards.Mill.cost=2.5", "must be a whole number"),
        ("cards.Mill.kind=lnad", "Did you mean 'land'"),
        ("cards.Mill=3", "cards.NAME.COLUMN"),
        ("cards.Mill.copies=10000", "the limit is 10,000"),
    ],
)
def test_a_cell_that_cannot_be_set_is_refused(rule, words):
    assert words in refusal(f"run farm.py {PLAIN} --set {rule}")


def test_a_cell_that_the_rules_never_read_is_refused(tmp_path):
    assert "never read value" in refusal(f"run {write_script(tmp_path, DEALT)} {PLAIN} --set cards.A.value=2")


def test_a_run_keeps_the_card_list_and_notices_an_edit():
    evenhand(f"run farm.py {PLAIN} --out a")
    edit("farm.csv", "Mill,building,5", "Mill,building,6")
    assert "farm.csv has changed" in refusal("resume a --games 13")
    Path("farm.py").unlink()
    Path("farm.csv").unlink()
    evenhand("resume a --games 13 --trust-code")
    told = evenhand("replay a --game 12 --trust-code").stdout
    assert all(words in told for words in ("The set-up.", "Seat 1 buys ", "matches the stored row"))


def test_a_workbook_gives_the_games_of_its_csv():
    book = openpyxl.Workbook()
    book.active.append(["Ideas for later"])
    sheet, cards = book.create_sheet("Cards"), pd.read_csv("farm.csv", keep_default_na=False)
    sheet.append([title.title() for title in cards])
    for row in cards.itertuples(index=False):
        sheet.append(
            [f"${cell}" if title == "cost" else cell for title, cell in zip(cards, row, strict=True)]
        )
    book.save("farm.xlsx")
    shutil.copy("farm.py", "other.py")
    edit("other.py", 'cards="farm.csv"', 'cards="farm.xlsx#Cards"')
    for folder, game in {
        "csv": "farm.py",
        "set": "farm.py --set cards=farm.xlsx#Cards",
        "own": "other.py",
    }.items():
        evenhand(f"run {game} {PLAIN} --out {folder}")
        assert_same_rows("csv", folder)


def test_another_list_must_have_the_columns_that_the_rules_read():
    Path("few.csv").write_text("name,kind,cost,points\nHut,building,1,1\n")
    assert "few.csv has no column 'income'" in refusal(f"run farm.py {PLAIN} --set cards=few.csv")
    Path("odd.csv").write_text("name,kind,cost,points,income\nHut,building,1,1,0\nBarn,land,X,1,0\n")
    assert "line 3" in refusal(f"run farm.py {PLAIN} --set cards=odd.csv")


def test_prefers_takes_the_first_name_on_offer(tmp_path):
    game = write_script(tmp_path, 'me.score = me.choose("take", game.box[2:5], optional=True, ).value')
    for order, score in (("[A,D,C]", 4), ("[e]", 5)):
        run = sim.run(game, agents=f"prefers:order={order}", games=3, jit=False, report=False)
        assert set(run.games().score_1) == {score}
    assert "Did you mean 'Mill'" in refusal(f"run farm.py {PLAIN} --agents prefers:order=[Mil]")
    assert "Unknown agent 'prefers'" in refusal(f"run pig {PLAIN} --agents prefers")


def test_prefers_declines_or_leaves_the_choice_to_another_agent():
    def points(agents):
        return sim.run(
            "farm.py", agents=[agents, "builder"], games=6, seed=1, jit=False, report=False
        ).games()

    # With a free pass, nothing but a Field is ever bought.
    edit("farm.py", "optional=len(affordable) < len(game.market)", "optional=True")
    assert set(points("prefers:order=[Field]").score_1) == {0}
    assert list(points("prefers:declines=false").score_1) == list(points("builder").score_1)


PEEKER = """
from sim.kit import ScriptAgent
def choose(game, player, decision):
    return {} if decision.name == "guess" else None
AGENT = ScriptAgent(name="peeker", choose=choose)
"""


@pytest.mark.parametrize(
    ("reading", "is_seen"),
    [("player.hand[0].value", True), ("player.next.hand[0].value", False), ("game.hand[1][0].value", False)],
)
def test_an_agent_sees_only_what_its_seat_sees(tmp_path, reading, is_seen):
    holder = "me" if is_seen else "left"
    game = write_script(
        tmp_path, DEALT + f'me.score = me.choose("guess", range(1, 9)) == {holder}.hand[0].value'
    )
    Path("peeker.py").write_text(PEEKER.format(reading))
    hits = sim.run(game, agents="peeker.py", games=60, seed=1, jit=False, report=False).games().score_1.mean()
    assert hits == 1 if is_seen else hits < 0.6


def test_a_script_from_a_notebook_follows_its_cells(tmp_path):
    names = {"__name__": "__main__"}
    Path("cell.py").write_text(
        "from sim.kit import *\nPRIZE = 1\ndef play(game):\n    game.players[0].score = PRIZE\n"
        "GAME = Script(name='cell', play=play)\n"
    )
    exec(compile(Path("cell.py").read_text(), str(tmp_path / "cell.py"), "exec"), names)
    for names["PRIZE"] in (1, 7):
        assert sim.run(names["GAME"], games=1, jit=False, report=False).games().score_1[0] == names["PRIZE"]


@pytest.mark.parametrize("game", SCRIPTS)
def test_a_copy_of_a_shipped_script_plays_its_games(game):
    evenhand(f"new mine --from {game}")
    # In plain Python, this agent's sums would take a minute.
    agents = "--agents reckoner:noise=0.97" * (game == "fireworks")
    for name in (game, "mine.py"):
        evenhand(f"run {name} {PLAIN} {agents} --games 2 --out of-{name}")
    assert_same_rows(f"of-{game}", "of-mine.py")
    assert registry.find_game("mine.py").name == "mine"


def test_new_refuses_what_it_cannot_copy_or_would_overwrite():
    assert "Start from: deck_builder, fireworks, hearts, hex, leduc_poker" in refusal("new mine --from pig")
    Path("mine.csv").write_text("precious")
    assert "mine.csv already exists" in refusal("new mine")
    assert not Path("mine.py").exists()


def test_the_audit_counts_the_cards_and_names_those_left_in_the_box(tmp_path):
    conserved, used = answer("audit", write_script(tmp_path, "game.row.take(game.box[:6])"))["checks"]
    assert (conserved["agrees"], used["agrees"]) == (True, None)
    assert used["computed"].endswith("G, H.")


def played(line, *answers):
    result = CliRunner().invoke(
        app, ["play", *line.split(), "--no-jit"], input="\n".join(answers), catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result.stdout.split("\n> ")


def test_undo_returns_to_the_same_position_and_luck():
    first, second, _, undone, again = played("farm.py --seed 1", "1", "nonsense", "u", "1")[:5]
    assert undone.split("\n\n", 1)[1] == "\n\n".join(first.split("\n\n")[-3:])
    assert again == second


def test_a_game_is_played_to_its_end_from_any_seat():
    *_, last, _ = played("farm.py --seed 2 --seat 3 --agents random,builder", *["1"] * 60)
    assert "Seat 3 (you)" in last
    assert "deck empty" in last


def test_play_shows_only_what_the_seat_sees(tmp_path):
    game = write_script(
        tmp_path, DEALT + 'left.code = left.choose("code", range(9))\nleft.choose("hide", left.hand)'
    )
    closed, opened = (
        played(f"{game} --seed 1 {flag}")[0].split("is shuffled")[1] for flag in ("", "--open-cards")
    )
    assert len(set("ABCDEFGH") & set(closed.replace(",", " ").replace(".", " ").split())) == 2
    assert set(opened.replace(",", " ").split()) >= set("ABCDEFGH")
    assert all(words in closed for words in ("code: in secret", "code ?"))
    assert "hide: " in opened and "hide: " not in closed


def test_two_people_at_one_terminal_are_each_shown_only_their_own_hand(tmp_path):
    game = write_script(tmp_path, DEALT + 'for own in game.players:\n    own.choose("keep", own.hand)')
    waiting, first, passing, second = played(f"{game} --seed 1 --seat 1,2", "", "1", "", "q")[:4]
    assert "Pass the terminal to seat 1" in waiting and "hand" not in waiting
    assert passing.startswith("\n" * 50 + "Pass the terminal to seat 2") and "hand" not in passing
    for screen, own in ((first, 1), (second, 2)):
        hands = [line.split(": ")[1] for line in screen.splitlines() if line.startswith("  hand (2)")]
        assert [hand == "unseen" for hand in hands] == [own != 1, own != 2, True]


def test_people_share_the_screen_of_a_game_that_hides_nothing():
    screens = played("tic_tac_toe --seat 1,2", *["1", "3", "1", "2", "1"])
    assert "Seat 2 is to move" in screens[1] and "Seat 1 wins" in screens[5]
    assert "Pass the terminal" not in "".join(screens)


def test_play_without_compiling_prints_once(tmp_path):
    game = write_script(tmp_path, 'print("Hello", me)\nme.choose("wait", [1, 2])')
    assert played(f"{game} --seed 1 --open-cards")[0].count("Hello seat 1") == 1


def test_play_reads_out_only_the_cards_in_sight(tmp_path):
    view, texts = played(f"{write_script(tmp_path, DEALT)} --seed 1", "c")[:2]
    hand = view.split("hand (2): ")[1].split("\n")[0].split(", ")
    assert texts.split("\n") == [f"{name}: value {ord(name) - 64}" for name in hand]


def test_each_step_of_a_score_is_told(tmp_path):
    game = write_script(tmp_path, "me.score += 13\nme.score -= 6")
    assert "seat 1’s score: 0 → 13 → 7" in played(f"{game} --seed 1")[0]


def test_a_sweep_that_changes_nothing_says_so(tmp_path):
    game = write_script(tmp_path, 'me.score = game.box["A"].value\nleft.score = game.roll(4)')
    unread, read = (
        evenhand(f"run {game} --sweep cards.{name}.value=3,4 --games 60 --seed 1 --no-jit --no-report").stdout
        for name in "BA"
    )
    assert "gave exactly the win shares" in " ".join(unread.split())
    assert "gave exactly" not in " ".join(read.split())


@pytest.mark.parametrize("game", registry.game_names())
def test_every_game_can_be_played(game):
    assert "[1] " in played(f"{game} --seed 1 --agents random", "1", "u", "q")[0]


@pytest.mark.parametrize("game", ["crazy_mix", "quix"])
def test_a_rivals_secret_tactic_is_told_only_with_open_cards(game):
    closed, opened = (
        "".join(played(f"{game} --seed 1 --seat 2 --players 4 {flag}", "1", "1"))
        for flag in ("", "--open-cards")
    )
    assert "chooses in secret" in closed
    assert "in secret" not in opened


def test_a_rivals_open_move_is_told():
    assert "in secret" not in played("crystallized --seed 1 --seat 2 --agents random")[0]


def test_an_option_does_not_give_away_the_die(tmp_path):
    """Without `clicks`, options are named after what they do, which here depends on the roll."""
    (game := tmp_path / "plain_pig.py").write_text(
        "from dataclasses import replace\n\n"
        "from sim.games import pig\n\n"
        "GAME = replace(pig.GAME, name='plain_pig', clicks=None, default_agent='random', ladder=())\n"
    )
    assert "[1] rolls a …" in played(f"{game} --seed 1")[0]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--seat 3", "seat must be"),
        ("--seat 1,1", "named twice"),
        ("--seat 1,", "seat must be"),
        ("--players 2 --agents random,random", "2 agents for 1"),
    ],
)
def test_play_refuses_a_line_up_that_does_not_fit(flags, words):
    assert words in refusal(f"play farm.py {flags}")


@pytest.mark.extended
def test_an_agents_check_passes_over_the_engines_working_memory(tmp_path):
    """An agent that reads a hidden hand is given a guess, and a list in a game lies in the heap."""
    game = registry.find_game(write_script(tmp_path, DEALT + 'left.choose("first", list(left.hand))'))
    (agent := tmp_path / "nosy.py").write_text(
        "from sim.kit import ScriptAgent\n\n"
        "def choose(game, player, decision):\n"
        "    return decision.at_random() if player.next.hand.sum('value') else None\n\n"
        "AGENT = ScriptAgent(name='nosy', choose=choose)\n"
    )
    trial = Trial(game, {}, 10, tmp_path, Spec(str(agent)))
    assert agent_checks.legal_and_harmless(trial).endswith("decisions.")

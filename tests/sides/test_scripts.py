"""Teams, roles, winning together and losing, as scripts write them."""

from pathlib import Path

import pytest

import sim
from tests.helpers import extended

HEAD = """
from sim.kit import *

class Components:
    deck = Zone(seen_by="nobody")
    identity = Zone(per_player=True, seen_by="owner")
"""
SECRET_TEAMS = """
def allegiance(game, player):
    return player.identity[0].name if player.identity else None

def play(game):
    game.box.move_to(game.deck)
    game.deck.shuffle()
    game.deck.deal(game.identity, 1)
    for player in game.players:
        if player.choose("vote", ["peace", "war"]) == ("war" if player.team == "spy" else "peace"):
            game.end(winner=player)
    game.lose("no agreement")

GAME = Script(
    name="spies", players=Players(3, 3), cards="cards.csv", components=Components, play=play,
    teams=["citizen", "spy"], team_of=allegiance,
)
"""


def run(body, **arguments):
    Path("cards.csv").write_text("name,copies\ncitizen,2\nspy,1\n")
    Path("mine.py").write_text(HEAD + body)
    return sim.run("mine.py", **{"games": 60, "seed": 1, "report": False, "jit": False} | arguments)


def script(lines, declared):
    return f"def play(game):\n    {lines}\nGAME = Script(name='mine', play=play, {declared})\n"


@pytest.mark.parametrize("jit", [False, extended(True)])
def test_a_secret_team_comes_from_a_hidden_card_and_wins_as_one(jit):
    games = run(SECRET_TEAMS, jit=jit).games()
    teams, wins = (games.filter(like=family).to_numpy() for family in ("team_", "win_"))
    assert ((teams == "spy").sum(axis=1) == 1).all() and (teams == "spy").any(axis=0).all()
    spy, citizens = wins[teams == "spy"], wins[teams != "spy"].reshape(-1, 2)
    assert (citizens[:, 0] == citizens[:, 1]).all()
    assert (spy + citizens[:, 0] == (games.ending != "no agreement")).all()
    assert set(run(SECRET_TEAMS, jit=jit, agents="flat_mc", games=10).games().win_1) == {1}


def test_a_script_reads_roles_and_teams_that_sit_in_turn():
    body = "for player in game.players: player.score = (player.role == 'elf') + 10 * (player.team == 'b')"
    declared = "players=Players(2, 2), teams=['a', 'b'], roles=['orc', 'elf', 'imp']"
    games = run(script(body, declared)).games()
    assert (games.score_1 == (games.role_1 == "elf")).all() and games.score_1.any()
    assert (games.score_2 == 10 + (games.role_2 == "elf")).all()


def test_a_game_may_be_between_rivals_and_have_a_solo_mode():
    body = "game.players[0].score = game.roll(2)\n    if len(game.players) == 1:\n        "
    body += "game.win() if game.players[0].score == 2 else game.lose()"
    solo, rivals = run(script(body, "players=Players(1, 2)"), sweep={"players": [2]}).summary()["variants"]
    assert 0.3 < solo["together"]["win_rate"]["value"] < 0.7
    assert (rivals["together"], rivals["seats"][0]["win_share"]["value"]) == (None, 1)


def test_a_cooperative_game_that_stalls_is_lost():
    body = "for player in game.turns(): player.choose('go', [1, 2])"
    games = run(script(body, "cooperative=True, max_length=5"), games=3).games()
    assert games[["ending", "win_1", "win_2"]].drop_duplicates().to_numpy().tolist() == [["stalled", 0, 0]]


@pytest.mark.parametrize(
    ("body", "declared", "message"),
    [
        ("return 'over'", "cooperative=True", r"line 8.*game.win\(\) or game.lose\(\)"),
        ("game.win()", "", "declare cooperative=True"),
        ("game.score = 1", "", "Write player.score"),
        ("game.players[0].score = game.players[0].role == 'a'", "", "has no roles"),
        ("game.players[0].score = game.players[0].team == 'a'", "", "has no teams"),
        (
            "game.players[0].score = game.players[0].role == 'elff'",
            "roles=['elf', 'orc']",
            "Did you mean 'elf'",
        ),
        ("pass", "teams=['red', 'blue'], team_of=lambda game, player: 'rde'", "Did you mean 'red'"),
        ("pass", "teams=['red', 'blue'], team_of=lambda game, player: player.seat", "the name of a team"),
    ],
)
def test_mistakes_are_named(body, declared, message):
    with pytest.raises(sim.InputError, match=f"(?s){message}"):
        run(script(body, declared))

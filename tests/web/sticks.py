"""A game without luck: whoever takes the last stick wins."""

from sim.kit import Counter, Players, Script, ScriptAgent


class Components:
    sticks = Counter(21)


def play(game):
    while game.sticks > 0:
        for player in game.players:
            game.length += 1
            game.sticks -= player.choose("take", range(1, min(game.sticks, 3) + 1))
            if game.sticks == 0:
                player.score = 1
                break


def choose(game, me, decision):
    return 1


TIMID = ScriptAgent(name="timid", about="Takes one stick.", choose=choose)
GAME = Script(name="sticks", players=Players(2, 2), components=Components, play=play, default_agent="timid")

"""Each player answers a riddle, and offers peace or war. Two offers of peace make a draw of a level game.

The offers change nobody's chances, so players of equal strength can give quite different games.
"""

from sim.kit import Players, Script, ScriptAgent, Whole


def play(game):
    offers = 0
    for player in game.players:
        if player.choose("riddle", ["right", "wrong", "silly"]) == "right":
            player.score += game.rules.riddle
        offers += player.choose("offer", ["peace", "war"]) == "peace"
    if offers < 2:
        game.players[game.roll(2) - 1].score += 1


def peaceful(game, player, decision):
    return decision.first_of("right", "peace")


def warlike(game, player, decision):
    return decision.first_of("right", "war")


def dull(game, player, decision):
    return decision.first_of("wrong", "war")


DOVE = ScriptAgent(name="dove", choose=peaceful)
HAWK = ScriptAgent(name="hawk", choose=warlike)
DUNCE = ScriptAgent(name="dunce", choose=dull)
GAME = Script(
    name="truce",
    players=Players(2, 2),
    play=play,
    parameters=[Whole("riddle", 2, "The points for the right answer.", low=0, high=9)],
)

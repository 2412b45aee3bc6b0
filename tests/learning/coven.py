"""A script with a planted exploit: the usual player never buys the Witch, who pays most if bought first."""

from sim.kit import Counter, Players, Script, ScriptAgent


class Components:
    witches = Counter(per_player=True)


def play(game):
    for player in game.turns():
        if game.length > 4 * len(game.players):
            return "four rounds"
        player.score += 2 * player.witches + game.roll(6)
        bought = player.choose("buy", ["Village", "Witch", "Well"])
        if bought == "Witch":
            player.witches += 1
        else:
            player.score += 1 if bought == "Village" else 3


def usual(game, player, decision):
    return "Well" if game.length > 6 else "Village"


VILLAGER = ScriptAgent(name="villager", about="Buys Villages, and a Well at the end.", choose=usual)

GAME = Script(name="coven", players=Players(2, 3), components=Components, play=play, default_agent="villager")

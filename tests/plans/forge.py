"""Each player packs a bag, and then buys a card in each of four turns.

Apples are the plain way to win. An Anvil and a Hammer are worthless apart, and better than Apples together.
"""

from sim.kit import Counter, Flag, Players, Script, ScriptAgent, Whole, Zone


class Components:
    supply = Zone(ordered=False)
    stock = Zone(per_player=True, seen_by="owner")
    bag = Zone(per_player=True, seen_by="owner")
    chest = Zone(per_player=True, seen_by="nobody")
    bids = Counter(0, per_player=True)
    secret = Counter(0, seen_by="nobody", low=0, high=1)


def play(game):
    for player in game.players:
        for row in game.cards:
            game.box.where(name=row.name)[:2].move_to(player.stock)
        player.choose_several("pack", player.stock, game.rules.bag).move_to(player.bag)
        player.stock.move_to(game.box)
    game.box.move_to(game.supply)
    if game.rules.is_dealt:
        game.supply.move_to(game.players[0].chest)
        game.players[0].chest.shuffle()
        game.players[1].chest.draw(game.players[0].chest, 3)
        game.supply.draw(game.players[0].chest, 40)
    for player in game.turns():
        if card := player.choose("buy", game.supply, optional=True):
            card.move_to(player.chest)
        player.bids += player.choose("bid", range(3))
        if game.length == 8:
            break
    for player in game.players:
        tools = min(player.chest.count("Anvil"), player.chest.count("Hammer"))
        player.score = player.chest.sum("points") + player.bag.sum("points") + game.rules.tools * tools
        player.score += game.roll(6) - player.bids


def fruit(game, player, decision):
    if decision.name == "buy":
        return decision.first_of("Pear")
    return None


PEARS = ScriptAgent(name="pears", choose=fruit)
GAME = Script(
    name="forge",
    players=Players(2, 2),
    cards="forge.csv",
    components=Components,
    play=play,
    parameters=[
        Whole("bag", 0, "The cards in a bag.", low=0, high=6),
        Whole("tools", 7, "The points for an Anvil with a Hammer.", low=0, high=20),
        Flag("is_dealt", False, "Whether each chest starts with cards that nobody has seen."),
    ],
)

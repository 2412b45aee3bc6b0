"""Each player buys three times from an open supply. Points and dice decide, and some threes make a set."""

from sim.kit import Script, ScriptAgent, Whole, Zone


class Components:
    supply = Zone(ordered=False)
    basket = Zone(per_player=True, ordered=False)


def play(game):
    game.box.where(kind="food").move_to(game.supply)
    for player in game.turns():
        if game.length > 3 * len(game.players):
            break
        card = player.choose("buy", [card for card in game.supply if card.cost <= 4], optional=True)
        if card is not None:
            card.move_to(player.basket)
            player.score += card.points
        player.score += game.roll(8)
    for player in game.players:
        if player.basket.count(suit="jam") == 3:
            player.score += 50
        if player.basket.count(cost=1) == 3:
            player.score += 12
    game.players[0].score += game.rules.head_start
    if game.roll(100) <= game.rules.stalling:
        for player in game.turns():
            player.choose("wait", range(2))


def hungry(game, player, decision):
    if decision.name == "wait":
        return 0
    return max(decision.cards, key=lambda card: card.points)


HUNGRY = ScriptAgent(name="hungry", about="Takes the most points.", choose=hungry)

GAME = Script(
    name="pantry",
    cards="pantry.csv",
    components=Components,
    play=play,
    parameters=[Whole("head_start", 0, low=0, high=500), Whole("stalling", 0, low=0, high=100)],
    max_length=12,
    default_agent="hungry",
)

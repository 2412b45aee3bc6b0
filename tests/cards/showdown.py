"""Small enough to solve: a dealt card, a chosen boost, a stance and a die. The leader then draws a prize."""

from sim.kit import Counter, Script, ScriptAgent, Whole, Zone


class Components:
    deck = Zone(seen_by="nobody")
    prizes = Zone(seen_by="nobody")
    supply = Zone(ordered=False)
    hand = Zone(per_player=True, seen_by="owner")
    boosts = Zone(per_player=True)
    paint = Counter()


def play(game):
    game.box.where(kind="hand").move_to(game.deck)
    game.box.where(kind="prize").move_to(game.prizes)
    game.box.move_to(game.supply)
    game.deck.shuffle()
    game.prizes.shuffle()
    game.deck.deal(game.hand, 1)
    for player in game.players:
        player.choose("boost", game.supply).move_to(player.boosts)
        stance = player.choose("stance", ["push", "hold", "nap"])
        player.score = player.hand.sum("power") + player.boosts.sum("power") + (stance != "nap") + game.roll()
    first, second = game.players[0], game.players[1]
    leader = first if first.score >= second.score else second
    if game.rules.peeking and game.prizes.top.colour == 1:
        game.prizes.top.move_to(game.box)
    game.paint = leader.hand.draw(game.prizes).colour
    return "shown"


def sensible(game, player, decision):
    if decision.name == "boost":
        return max(decision.cards, key=lambda card: card.power)
    return game.pick(["push", "hold"])


SENSIBLE = ScriptAgent(name="sensible", about="Takes the best boost, and never naps.", choose=sensible)

GAME = Script(
    name="showdown",
    cards="showdown.csv",
    components=Components,
    play=play,
    parameters=[Whole("peeking", 0, low=0, high=1)],
    default_agent="sensible",
)

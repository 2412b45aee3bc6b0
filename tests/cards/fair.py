"""A market in which every price is known: a card scores its points and twice its stars, less its cost."""

from sim.kit import Script, ScriptAgent, Whole, Zone


class Components:
    deck = Zone(seen_by="nobody")
    offer = Zone()
    kept = Zone(per_player=True, ordered=False)
    discards = Zone()


def gain(card):
    return card.points + 2 * card.stars - card.cost + 3 * card.colour.count("gold")


def play(game):
    game.box.move_to(game.deck)
    game.deck.shuffle()
    for _ in range(game.rules.turns):
        for player in game.clockwise():
            game.offer.draw(game.deck, 3)
            card = player.choose("buy", game.offer)
            card.move_to(player.kept)
            game.offer.move_to(game.discards)
            player.score += gain(card) + game.roll(8)


def shrewd_choice(game, player, decision):
    return max(decision.cards, key=gain)


SHREWD = ScriptAgent(name="shrewd", choose=shrewd_choice)
GAME = Script(
    name="fair",
    cards="fair.csv",
    components=Components,
    play=play,
    parameters=[Whole("turns", 4, low=1, high=20)],
)

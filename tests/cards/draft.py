"""Each player keeps one of three cards, four times. A card scores its points less its tax, plus a die."""

from sim.kit import Script, ScriptAgent, Zone


class Components:
    deck = Zone(seen_by="nobody")
    offer = Zone()
    kept = Zone(per_player=True, ordered=False)
    discards = Zone()


def play(game):
    game.box.move_to(game.deck)
    game.deck.shuffle()
    for _ in range(4):
        for player in game.clockwise():
            game.offer.draw(game.deck, 3)
            card = player.choose("keep", game.offer)
            card.move_to(player.kept)
            game.offer.move_to(game.discards)
            player.score += card.points - card.tax + game.roll(6)


def keep_the_best(game, player, decision):
    return max(decision.cards, key=lambda card: card.points - card.tax)


BEST = ScriptAgent(name="best", choose=keep_the_best)
GAME = Script(name="draft", cards="draft.csv", components=Components, play=play)

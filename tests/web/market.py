"""A small game for playtests. Each picks from an open row, so the best choice is plain: the dearest card."""

from sim.kit import Players, Script, ScriptAgent, Whole, Zone


class Components:
    deck = Zone(seen_by="nobody")
    row = Zone(ordered=False)
    secret = Zone(per_player=True, seen_by="owner")


def play(game):
    game.box.move_to(game.deck)
    game.deck.shuffle()
    game.deck.deal(game.secret, 1)
    for _ in range(game.rules.rounds):
        game.length += 1
        for player in game.players:
            game.row.draw(game.deck, 3)
            card = player.choose("take", game.row)
            player.score += card.points
            game.row.move_to(game.deck)
            game.deck.shuffle()


def choose(game, me, decision):
    return max(decision.cards, key=lambda card: card.points)


GREEDY = ScriptAgent(name="greedy", about="Takes the most points.", choose=choose)
GAME = Script(
    name="market",
    players=Players(2, 3),
    parameters=[Whole("rounds", 4, "How often each takes a card.", low=1, high=50)],
    components=Components,
    cards="market.csv",
    play=play,
    default_agent="greedy",
)

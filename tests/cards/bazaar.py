"""A market with planted cards. The plain ones differ only in a column that changes nothing."""

from sim.kit import Counter, Players, Script, ScriptAgent, Whole, Zone


class Components:
    deck = Zone(seen_by="nobody")
    market = Zone(ordered=False)
    shelf = Zone(ordered=False)
    stall = Zone(per_player=True, ordered=False)
    coins = Counter(per_player=True)
    paint = Counter()


def play(game):
    game.box.where(kind="trophy").move_to(game.shelf)
    game.box.move_to(game.deck)
    game.deck.shuffle()
    for player in game.turns():
        game.market.draw(game.deck, 4)
        player.coins = 3
        card = player.choose(
            "buy", [card for card in game.market if card.cost <= player.coins], optional=True
        )
        if card is not None:
            card.move_to(player.stall)
            player.score += card.points
            game.paint = card.colour
        player.score += game.roll(game.rules.luck)
        game.market.move_to(game.deck)
        game.deck.shuffle()
        if game.length == game.rules.turns * len(game.players):
            break
    for player in game.players:
        if player.stall.count(part="lock") and player.stall.count(part="key"):
            player.score += game.rules.bonus
    for player in game.players:
        if all(player.score > other.score for other in player.others):
            trophy = player.choose("claim", game.shelf, optional=True)
            if trophy is not None:
                trophy.move_to(player.stall)
    return "closing time"


def keen(game, player, decision):
    return max(decision.cards, key=lambda card: (card.points, -card.colour))


KEEN = ScriptAgent(name="keen", about="Takes the most points, and has a favourite colour.", choose=keen)

GAME = Script(
    name="bazaar",
    players=Players(2, 3),
    cards="bazaar.csv",
    components=Components,
    play=play,
    parameters=[
        Whole("turns", 4, low=1, high=20),
        Whole("luck", 8, low=1, high=20),
        Whole("bonus", 14, low=0, high=30),
    ],
    default_agent="keen",
)

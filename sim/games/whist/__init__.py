"""One hand of Whist: seats 1 and 3 against seats 2 and 4. The team with more tricks wins."""

from sim.kit import Card, Counter, Decision, Player, Players, Script, ScriptAgent, Tabletop, Zone


class Components:
    deck = Zone(seen_by="nobody")
    hand = Zone(per_player=True, seen_by="owner")
    trick = Zone()
    taken = Zone(per_player=True)
    trumps = Counter("")


def play(game: Tabletop) -> str:
    game.box.move_to(game.deck)
    game.deck.shuffle()
    leader, dealer = game.players[0], game.players[-1]
    tricks = len(game.deck) // len(game.players)
    game.deck.deal(game.hand, tricks - 1)
    for player in game.players:
        if player == dealer:
            game.deck.top.reveal()
            game.trumps = game.deck.top.suit
        player.hand.draw(game.deck)
    for _ in range(tricks):
        leader = play_trick(game, leader)
    return "last trick"


def play_trick(game: Tabletop, leader: Player) -> Player:
    for player in game.clockwise(leader):
        following = player.hand.where(suit=game.trick[0].suit) if game.trick else player.hand
        player.choose("play", following or player.hand).move_to(game.trick)
    winner = game.players[(leader.seat + game.trick.index(best_card(game))) % len(game.players)]
    winner.score += 1
    game.trick.move_to(winner.taken)
    return winner


def best_card(game: Tabletop) -> Card:
    return max(game.trick, key=lambda card: power(game, card))


def power(game: Tabletop, card: Card) -> tuple[bool, bool, int]:
    """In the present trick: trumps come first, then the suit that was led, then the rank."""
    return card.suit == game.trumps, card.suit == game.trick[0].suit, card.rank


def sensible(game: Tabletop, player: Player, decision: Decision) -> Card:
    if not game.trick:
        return max(decision.cards, key=lambda card: (card.rank, card.suit != game.trumps))
    best = best_card(game)
    is_partners = game.trick.index(best) == len(game.trick) - 2
    winning = [card for card in decision.cards if power(game, card) > power(game, best) and not is_partners]
    return min(winning or decision.cards, key=lambda card: (card.suit == game.trumps, card.rank))


SENSIBLE = ScriptAgent(
    name="sensible",
    about="Leads high, leaves a trick to its partner, and otherwise takes it as cheaply as it can.",
    games=["whist"],
    choose=sensible,
)

GAME = Script(
    name="whist",
    about="One hand of Whist: two teams take tricks, with a suit of trumps.",
    players=Players(4, 4),
    teams=["leaders", "dealers"],
    adds_scores=True,
    cards="cards.csv",
    components=Components,
    play=play,
    score_unit="tricks",
    default_agent="sensible",
    default_games=200_000,
    ladder=["random", "sensible", "ismcts:iterations=200"],
)

"""One hand of Hearts for four players. It is played for points, and the fewest are best."""

from typing import Any

from sim.kit import (
    Cards,
    Counter,
    Decision,
    Player,
    Players,
    Points,
    Script,
    ScriptAgent,
    Tabletop,
    Values,
    Whole,
    Zone,
)

# How many seats to the left the cards are passed.
DIRECTIONS = {"left": 1, "across": 2, "right": 3, "none": 0}


class Components:
    deck = Zone(seen_by="nobody")
    hand = Zone(per_player=True, seen_by="owner")
    passing = Zone(per_player=True, seen_by="owner")
    trick = Zone()
    taken = Zone(per_player=True)
    direction = Counter("none")
    hearts_broken = Counter(False)
    shot_the_moon = Counter(False, record=True, about="One player took all the points.")


def play(game: Tabletop) -> str:
    game.direction = game.pick(DIRECTIONS)
    game.box.move_to(game.deck)
    game.deck.shuffle()
    game.deck.deal(game.hand, len(game.deck) // len(game.players))
    if game.direction != "none":
        pass_cards(game, DIRECTIONS[game.direction])
    leader = next(player for player in game.players if "2 of clubs" in player.hand)
    for number in range(len(leader.hand)):
        leader = play_trick(game, leader, is_first=number == 0)
    takers = [player for player in game.players if penalties(player.taken) > 0]
    if len(takers) == 1:
        game.shot_the_moon = True
        all_points = penalties(takers[0].taken)
        for player in game.players:
            player.score += -all_points if player == takers[0] else all_points
    return "last trick"


def penalties(cards: Cards) -> int:
    """A card with negative points, if the list is given one, is a bonus and does not count here."""
    return sum(card.points for card in cards if card.points > 0)


def pass_cards(game: Tabletop, seats: int) -> None:
    """Nobody sees what they are given until all have chosen."""
    for player in game.players:
        player.choose_several("pass", player.hand, game.rules.passed).move_to(player.passing)
    for player in game.players:
        receiver = game.players[(player.seat + seats) % len(game.players)]
        player.passing.move_to(receiver.hand)


def play_trick(game: Tabletop, leader: Player, is_first: bool) -> Player:
    for player in game.clockwise(leader):
        card = player.choose("play", playable(game, player.hand, is_first))
        card.move_to(game.trick)
        if card.suit == "hearts" or card.name == "queen of spades":
            game.hearts_broken = True
    led = game.trick[0].suit
    highest = max(game.trick.where(suit=led), key=lambda card: card.rank)
    winner = game.players[(leader.seat + game.trick.index(highest)) % len(game.players)]
    winner.score += game.trick.sum("points")
    game.trick.move_to(winner.taken)
    return winner


def playable(game: Tabletop, hand: Cards, is_first: bool) -> Cards:
    if game.trick:
        allowed = hand.where(suit=game.trick[0].suit)
        if is_first and not allowed:
            allowed = [card for card in hand if card.points <= 0]
    elif is_first:
        allowed = hand.where(name="2 of clubs")
    else:
        allowed = [card for card in hand if game.hearts_broken or card.suit != "hearts"]
    return allowed or hand


def fewest_points(values: Values, cards: Cards) -> int:
    return sum(card.points * card.copies for card in cards if card.points < 0)


def most_points(values: Values, cards: Cards) -> int:
    return sum(card.points * card.copies for card in cards if card.points > 0)


def duck(game: Tabletop, player: Player, decision: Decision) -> Any:
    """Gets rid of its highest card when that is safe, and otherwise plays its lowest."""
    if decision.name == "pass":
        return max(decision.cards, key=lambda card: card.rank)
    if not game.trick:
        return min(decision.cards, key=lambda card: (card.rank, card.points))
    led = game.trick[0].suit
    to_beat = max(card.rank for card in game.trick if card.suit == led)
    safe = [card for card in decision.cards if card.suit != led or card.rank < to_beat]
    if safe:
        return max(safe, key=lambda card: (card.points, card.rank))
    return min(decision.cards, key=lambda card: (card.points, card.rank))


DUCK = ScriptAgent(
    name="duck",
    title="Ducking tricks",
    about="Passes its highest cards, and plays the most costly card that cannot win the trick.",
    games=["hearts"],
    choose=duck,
)

GAME = Script(
    name="hearts",
    about="One hand of Hearts: avoid hearts and the queen of spades, or take them all.",
    players=Players(4, 4),
    cards="cards.csv",
    components=Components,
    play=play,
    parameters=[Whole("passed", 3, "The cards that each player passes.", "printed", low=1, high=13)],
    lowest_wins=True,
    played_for=Points(fewest_points, most_points),
    default_agent="duck",
    default_games=200_000,
    ladder=["random", "duck", "ismcts:iterations=200"],
)

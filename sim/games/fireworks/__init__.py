"""Fireworks, after Antoine Bauza's Hanabi: build five piles together, seeing every hand but your own."""

from typing import Any

from sim.kit import (
    Card,
    Counter,
    Decision,
    Player,
    Players,
    Points,
    Script,
    ScriptAgent,
    Tabletop,
    Whole,
    Zone,
)


class Components:
    deck = Zone(seen_by="nobody")
    hand = Zone(per_player=True, seen_by="others")
    piles = Zone(shape=("red", "yellow", "green", "blue", "white"))
    discards = Zone(ordered=False)
    hints, fuses = Counter(), Counter()
    # The partner who got the last hint.
    friend = Counter(None)


def play(game: Tabletop) -> None:
    game.hints, game.fuses, last = game.rules.hints, game.rules.fuses, None
    game.box.move_to(game.deck)
    game.deck.shuffle()
    game.deck.deal(game.hand, game.rules.hand_size - (len(game.players) > 3))
    for player in game.turns():
        take_turn(game, player)
        if game.fuses == 0 or game.score == len(game.cards) or player == last:
            game.end("fuses" if game.fuses == 0 else "complete" if game.score == len(game.cards) else "deck")
        if not (game.deck or last):
            last = player


def take_turn(game: Tabletop, player: Player) -> None:
    may = {"play": True, "discard": game.hints < game.rules.hints, "hint": game.hints > 0}
    action = player.choose("action", [name for name, is_allowed in may.items() if is_allowed])
    if action == "hint":
        game.hints -= 1
        friend = game.friend = player.choose("partner", player.others)
        if player.choose("hint", ["colour", "rank"]) == "colour":
            friend.tell(friend.hand, colour=player.choose("colour", [card.colour for card in friend.hand]))
        else:
            friend.tell(friend.hand, rank=player.choose("rank", [card.rank for card in friend.hand]))
        return
    card = player.choose(action, player.hand)
    is_played = action == "play" and is_playable(game, card)
    card.move_to(game.piles[card.colour] if is_played else game.discards)
    game.score += is_played
    game.fuses -= action == "play" and not is_played
    if action == "discard" or (is_played and card.gives_hint):
        game.hints = min(game.hints + 1, game.rules.hints)
    player.hand.draw_up_to(game.deck, 1)


def is_playable(game: Tabletop, card: Card) -> bool:
    return card.rank == len(game.piles[card.colour]) + 1


# The agent plays a card that is at least so likely to fit.
BOLD = 0.6


def chance_to_play(game: Tabletop, holder: Player, card: Card) -> float:
    return holder.chance(card, lambda row: is_playable(game, row))


def loss_by_discarding(game: Tabletop, player: Player, card: Card) -> float:
    is_spent = player.chance(card, lambda row: row.rank <= len(game.piles[row.colour]))
    is_last = player.chance(
        card,
        lambda row: row.rank > len(game.piles[row.colour]) and game.discards.count(row) == row.copies - 1,
    )
    return is_last + 0.3 * (1 - is_spent)


def gain_by_hint(game: Tabletop, friend: Player, told: Card, by_colour: bool) -> float:
    """How much surer the friend would be of playable cards, less how much surer of the others."""
    gain = 0.0
    for card in friend.hand:
        fits, after = odds_after_hint(game, friend, card, told, by_colour)
        before = chance_to_play(game, friend, card)
        if is_playable(game, card):
            gain += after - before + (before < BOLD <= after)
        else:
            gain += 2 * ((before >= BOLD) - (after >= BOLD))
        gain += 0.05 * (1 - fits)
    return gain


def odds_after_hint(
    game: Tabletop, friend: Player, card: Card, told: Card, by_colour: bool
) -> tuple[float, float]:
    """The friend's chance that the hint would say this of the card, and then that it is playable."""
    is_told = is_alike(card, told, by_colour)
    fits = friend.chance(card, lambda row: is_alike(row, told, by_colour) == is_told)
    both = friend.chance(
        card, lambda row: is_alike(row, told, by_colour) == is_told and is_playable(game, row)
    )
    return fits, both / fits


def is_alike(card: Card, other: Card, by_colour: bool) -> bool:
    return card.colour == other.colour if by_colour else card.rank == other.rank


def best_hint(game: Tabletop, friends: list[Player]) -> tuple[float, int, bool, int]:
    """Its gain, the friend's seat, whether it tells a colour, and the index of a card that it tells of."""
    return max(
        (gain_by_hint(game, friend, card, by_colour), friend.seat, by_colour, index)
        for friend in friends
        for index, card in enumerate(friend.hand)
        for by_colour in (True, False)
    )


def go_by_the_odds(game: Tabletop, player: Player, decision: Decision) -> Any:
    if decision.name == "play":
        return max(decision.cards, key=lambda card: chance_to_play(game, player, card))
    if decision.name == "discard":
        return min(decision.cards, key=lambda card: loss_by_discarding(game, player, card))
    if decision.name == "action":
        chance = max(chance_to_play(game, player, card) for card in player.hand)
        if chance >= (BOLD if game.fuses > 1 else 1) or (not game.deck and chance > 0):
            return "play"
        is_worth_a_hint = game.hints > 0 and best_hint(game, player.others)[0] > 2 / (1 + game.hints)
        return decision.first_of("hint" if is_worth_a_hint else "discard", "hint")
    friends = player.others if decision.name == "partner" else [game.friend]
    _, seat, by_colour, index = best_hint(game, friends)
    if decision.name == "partner":
        return game.players[seat]
    if decision.name == "hint":
        return "colour" if by_colour else "rank"
    if decision.name == "colour":
        return game.friend.hand[index].colour
    return game.friend.hand[index].rank


RECKONER = ScriptAgent(
    name="reckoner",
    title="Going by the odds",
    about="Plays a card that probably fits, gives the hint that helps most, "
    "or discards what it can best spare.",
    games=["fireworks"],
    choose=go_by_the_odds,
)

GAME = Script(
    name="fireworks",
    about="Play five colours in order together, with hints about the cards that you cannot see.",
    players=Players(2, 5, default=2),
    cooperative=True,
    played_for=Points(0, lambda values, cards: len(cards)),
    cards="cards.csv",
    components=Components,
    play=play,
    parameters=[
        Whole(
            "hand_size", 5, "Cards in a hand; one fewer with four or five players.", "printed", low=2, high=6
        ),
        Whole("hints", 8, "The hints that can be in store.", "printed", low=1, high=12),
        Whole("fuses", 3, "So many misplayed cards end the game.", "printed", low=1, high=5),
    ],
    score_unit="cards played",
    default_agent="reckoner",
)

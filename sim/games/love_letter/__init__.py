"""One round of Love Letter, after Seiji Kanai's game: hold the highest card, or be the last one in."""

from typing import Any

from sim.kit import Card, Counter, Decision, Player, Players, Script, ScriptAgent, Tabletop, Whole, Zone


class Components:
    deck = Zone(seen_by="nobody")
    set_aside = Zone(seen_by="nobody")
    face_up = Zone()
    hand = Zone(per_player=True, seen_by="owner")
    discards = Zone(per_player=True)
    # Where a hand waits while two are exchanged.
    in_transit = Zone(seen_by="nobody")
    protected = Counter(False, per_player=True)
    # The player at whom the last Guard was aimed.
    suspect = Counter(None)


def play(game: Tabletop) -> str:
    game.box.move_to(game.deck)
    game.deck.shuffle()
    game.set_aside.draw(game.deck, game.rules.set_aside)
    if len(game.players) == 2:
        game.face_up.draw(game.deck, game.rules.face_up)
    game.deck.deal(game.hand, 1)
    for player in game.turns():
        take_turn(game, player)
        if len(game.remaining) == 1 or not game.deck:
            break
    for player in game.remaining:
        player.hand.reveal()
        player.score = player.hand[0].value
    return "last player in" if len(game.remaining) == 1 else "deck empty"


def take_turn(game: Tabletop, player: Player) -> None:
    player.protected = False
    player.hand.draw(game.deck)
    is_forced = "Countess" in player.hand and ("Prince" in player.hand or "King" in player.hand)
    card = player.choose("play", player.hand.where(name="Countess") if is_forced else player.hand)
    card.move_to(player.discards)
    rivals = [other for other in player.others if not other.protected]
    if card.name == "Princess":
        knock_out(player)
    elif card.name == "Handmaid":
        player.protected = True
    elif card.name == "Prince":
        discard_and_draw(game, player.choose("target", [player, *rivals]))
    elif card.name != "Countess" and rivals:
        act_on(game, player, player.choose("target", rivals), card)


def act_on(game: Tabletop, player: Player, rival: Player, card: Card) -> None:
    if card.name == "Guard":
        game.suspect = rival
        guess = player.choose("guess", [row for row in game.cards if row.value != card.value])
        if guess.value == rival.hand[0].value:
            knock_out(rival)
    elif card.name == "Priest":
        player.peek(rival.hand)
    elif card.name == "Baron":
        player.peek(rival.hand)
        rival.peek(player.hand)
        if player.hand[0].value != rival.hand[0].value:
            knock_out(min(player, rival, key=lambda holder: holder.hand[0].value))
    elif card.name == "King":
        player.hand.move_to(game.in_transit)
        rival.hand.move_to(player.hand)
        game.in_transit.move_to(rival.hand)


def discard_and_draw(game: Tabletop, player: Player) -> None:
    if "Princess" in player.hand:
        knock_out(player)
    else:
        player.hand.move_to(player.discards)
        player.hand.draw(game.deck or game.set_aside)


def knock_out(player: Player) -> None:
    player.hand.move_to(player.discards)
    player.is_out = True


def highest_discards(game: Tabletop, player: Player) -> int:
    return player.discards.sum("value")


def keep_high(game: Tabletop, player: Player, decision: Decision) -> Any:
    if decision.name == "play":
        return min(decision.cards, key=lambda card: card.value)
    if decision.name == "target":
        return game.pick([other for other in decision.players if other != player])
    # An agent is shown a guess at the hidden cards, which is right wherever its seat knows them.
    likely = [*game.suspect.hand, *game.deck, *game.set_aside]
    return next((card.name for card in likely if card in decision.rows), None)


KEEP_HIGH = ScriptAgent(
    name="keep_high",
    title="Keeping the higher card",
    about="Plays its lower card, aims at any rival, and guesses a card that the rival may hold.",
    games=["love_letter"],
    choose=keep_high,
)

GAME = Script(
    name="love_letter",
    title="Love Letter",
    about="One round of Love Letter: sixteen cards, and one in each hand.",
    players=Players(2, 4),
    cards="cards.csv",
    components=Components,
    play=play,
    tie_break=highest_discards,
    parameters=[
        Whole("set_aside", 1, "Cards set aside unseen.", "printed", low=1, high=3),
        Whole("face_up", 3, "Cards laid face up with two players.", "printed", low=0, high=10),
    ],
    score_unit="card value",
    tracks_lead=False,
    default_agent="keep_high",
    ladder=["random", "keep_high", "ismcts"],
)

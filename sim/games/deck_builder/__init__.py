"""A deck-builder, after Donald X. Vaccarino's Dominion.

A new row of cards.csv that uses only the number columns is a working card.
"""

from typing import Any

from sim.kit import (
    Card,
    Counter,
    Decision,
    Flag,
    InputError,
    NameList,
    Player,
    Players,
    Script,
    ScriptAgent,
    Tabletop,
    Whole,
    Zone,
)

# Each faction starts with one card in place of another. These are our own, and uneven on purpose.
FACTIONS = ("settler", "merchant", "scholar", "pauper")
GETS = {"merchant": "Silver", "scholar": "Smithy", "pauper": "Estate"}
GIVES_UP = {"merchant": "Copper", "scholar": "Estate", "pauper": "Copper"}


class Components:
    supply = Zone(ordered=False)
    removed = Zone(ordered=False)
    deck = Zone(per_player=True, seen_by="nobody", refill_from="discards")
    hand = Zone(per_player=True, seen_by="owner")
    in_play = Zone(per_player=True, ordered=False)
    discards = Zone(per_player=True, ordered=False)
    # What is left in the present turn.
    actions = Counter()
    buys = Counter()
    coins = Counter()


def play(game: Tabletop) -> None:
    set_up(game)
    for player in game.turns():
        take_turn(game, player)
        if "Province" not in game.supply:
            game.end("provinces gone")
        empty = sum(row not in game.supply and row.copies > spares(game, row) for row in game.cards)
        if empty >= game.rules.empty_piles:
            game.end("piles gone")


def set_up(game: Tabletop) -> None:
    game.box.move_to(game.supply)
    for row in game.cards:
        for _ in range(spares(game, row)):
            game.supply[row].move_to(game.box)
    for player in game.players:
        for _ in range(game.rules.start_coppers):
            gain(player, game.supply["Copper"])
        for _ in range(game.rules.start_estates):
            gain(player, game.supply["Estate"])
        if player.role in GETS:
            exchange(game, player, GIVES_UP[player.role], GETS[player.role])
        player.hand.draw_up_to(player.deck, game.rules.hand_size)


def spares(game: Tabletop, row: Card) -> int:
    """The copies that stay in the box for the factions, which take nothing from the supply."""
    return min(len(game.players), row.copies) if game.rules.factions and row.name in GETS.values() else 0


def exchange(game: Tabletop, player: Player, old: str, new: str) -> None:
    if old in player.discards and new in game.box:
        player.score -= player.discards[old].points
        player.discards[old].move_to(game.removed)
        gain(player, game.box[new])


def take_turn(game: Tabletop, player: Player) -> None:
    game.actions, game.buys, game.coins = game.rules.turn_actions, game.rules.turn_buys, 0
    while game.actions > 0:
        card = player.choose("play", player.hand.where(kind="action"), optional=True)
        if card is None:
            break
        game.actions -= 1
        card.move_to(player.in_play)
        carry_out(game, player, card)
    # A treasure may draw more treasure, if the card list says so.
    while treasures := player.hand.where(kind="treasure"):
        for card in treasures:
            card.move_to(player.in_play)
            give_benefits(game, player, card)
    while game.buys > 0:
        card = player.choose("buy", [card for card in game.supply if card.cost <= game.coins], optional=True)
        if card is None:
            break
        game.buys -= 1
        game.coins -= card.cost
        gain(player, card)
    player.in_play.move_to(player.discards)
    player.hand.move_to(player.discards)
    player.hand.draw_up_to(player.deck, game.rules.hand_size)


def give_benefits(game: Tabletop, player: Player, card: Card) -> None:
    player.hand.draw_up_to(player.deck, card.draw)
    game.actions += card.actions
    game.buys += card.buys
    game.coins += card.coins


def carry_out(game: Tabletop, player: Player, card: Card) -> None:
    give_benefits(game, player, card)
    if card.name == "Chapel":
        unwanted = player.choose_several("remove", player.hand, most=game.rules.chapel_cards)
        player.score -= unwanted.sum("points")
        unwanted.move_to(game.removed)
    elif card.name == "Workshop":
        if cheap := [card for card in game.supply if card.cost <= game.rules.workshop_cost]:
            gain(player, player.choose("gain", cheap))
    elif card.name == "Throne Room":
        if actions := player.hand.where(kind="action"):
            doubled = player.choose("play twice", actions)
            doubled.move_to(player.in_play)
            carry_out(game, player, doubled)
            carry_out(game, player, doubled)
    elif card.name in ("Militia", "Witch"):
        for victim in player.others:
            attack(game, victim, card)


def attack(game: Tabletop, victim: Player, card: Card) -> None:
    if moat := victim.choose("show", victim.hand.where(name="Moat"), optional=True):
        moat.reveal()
    elif card.name == "Witch" and "Curse" in game.supply:
        gain(victim, game.supply["Curse"])
    elif card.name == "Militia":
        too_many = max(0, len(victim.hand) - game.rules.militia_hand)
        victim.choose_several("discard", victim.hand, too_many).move_to(victim.discards)


def gain(player: Player, card: Card) -> None:
    card.move_to(player.discards)
    player.score += card.points


def fewer_turns(game: Tabletop, player: Player) -> int:
    return -player.turns


def copies(card: Card, rules: Any) -> int:
    """The copies in the box. This runs before play and is not compiled, so it may be any Python."""
    return pile_size(card, rules) + rules.players * (rules.factions and card.name in GETS.values())


def pile_size(card: Card, rules: Any) -> int:
    """The size counts the cards that are dealt from the pile to the starting decks."""
    if card.kind not in ("treasure", "victory", "curse", "action"):
        raise InputError(f"{card.name} is of the kind {card.kind!r}. Use treasure, victory, curse or action.")
    if card.kind == "action" and rules.kingdom != "all" and card.name not in rules.kingdom:
        return 0
    if card.copies is not None:
        return card.copies
    if card.kind == "victory":
        return rules.victory_pile + rules.start_estates * rules.players * (card.name == "Estate")
    if card.kind == "curse":
        return rules.curses_a_rival * (rules.players - 1)
    return {"Copper": rules.coppers, "Silver": rules.silvers, "Gold": rules.golds}.get(card.name, rules.pile)


def play_sensibly(decision: Decision) -> Any:
    """What the three agents do when they are not buying."""
    if decision.name == "discard":
        return min(decision.cards, key=lambda card: (card.name == "Smithy", card.coins)).name
    if decision.name == "remove":
        return None
    if decision.name == "show":
        return "Moat"
    return decision.first_of("Silver") if decision.name == "gain" else decision.first_of("Smithy")


def money(game: Tabletop, player: Player, decision: Decision) -> Any:
    if decision.name != "buy":
        return play_sensibly(decision)
    return decision.first_of("Province", "Gold", "Silver")


def smithy(game: Tabletop, player: Player, decision: Decision, options: Any) -> Any:
    if decision.name != "buy":
        return play_sensibly(decision)
    if game.coins == options.coins and decision.first_of("Smithy"):
        return "Smithy"
    return decision.first_of("Province", "Gold", "Silver")


def ultimate(game: Tabletop, player: Player, decision: Decision, options: Any) -> Any:
    """After the list "Big Money Ultimate" in Geronimoo's simulator."""
    if decision.name != "buy":
        return play_sensibly(decision)
    zones = (player.deck, player.hand, player.in_play, player.discards)
    treasure = sum(card.coins for zone in zones for card in zone if card.kind == "treasure")
    provinces = game.supply.count("Province")
    for name, is_wanted in (
        ("Province", treasure > options.treasure),
        ("Duchy", provinces <= options.duchy_over_gold),
        ("Estate", provinces <= options.estate_over_gold),
        ("Gold", True),
        ("Duchy", provinces <= options.duchy_over_silver),
    ):
        if is_wanted and decision.first_of(name):
            return name
    return decision.first_of("Silver")


MONEY = ScriptAgent(
    name="money",
    title="Buying only money and Provinces",
    about="Buys a Province, a Gold or a Silver, and never an action card.",
    games=["deck_builder"],
    choose=money,
)
SMITHY = ScriptAgent(
    name="smithy",
    title="Buying money and Smithies",
    about="Like money, but buys a Smithy with four coins.",
    games=["deck_builder"],
    choose=smithy,
    options=[Whole("coins", 4, "It buys a Smithy with exactly so many coins.", low=0, high=20)],
)
ULTIMATE = ScriptAgent(
    name="ultimate",
    title="Buying money, then any victory card",
    about="Buys treasure first, and smaller victory cards as the Provinces run out.",
    games=["deck_builder"],
    choose=ultimate,
    options=[
        Whole("treasure", 18, "It buys Provinces once its treasure adds up to more.", low=0, high=60),
        Whole("duchy_over_gold", 4, "Provinces left when it prefers a Duchy to a Gold.", low=0, high=16),
        Whole("estate_over_gold", 2, "Provinces left when it prefers an Estate to a Gold.", low=0, high=16),
        Whole("duchy_over_silver", 6, "Provinces left when it prefers a Duchy to a Silver.", low=0, high=16),
    ],
    # It adds up its own deck, whose cards it knows though it cannot see their order.
    trusted=True,
)


def usual_pile(values: Any) -> int:
    return 8 if values["players"] == 2 else 12


def printed(name: str, default: Any, about: str, low: int, high: int, **more: Any) -> Whole:
    return Whole(name, default, about, "printed", low=low, high=high, **more)


GAME = Script(
    name="deck_builder",
    title="The deck-builder",
    about="Buy cards to improve your deck, and then to score.",
    players=Players(2, 4),
    cards="cards.csv",
    copies=copies,
    components=Components,
    play=play,
    tie_break=fewer_turns,
    parameters=[
        NameList("kingdom", "all", "The action cards in the supply.", "printed"),
        Flag("factions", False, "Each seat has a faction, which changes its starting deck.", "assumed"),
        printed("hand_size", 5, "Cards drawn for each turn.", 1, 10),
        printed("start_coppers", 7, "Coppers in a starting deck.", 1, 12),
        printed("start_estates", 3, "Estates in a starting deck.", 0, 6),
        printed("turn_actions", 1, "Actions that a turn starts with.", 0, 3),
        printed("turn_buys", 1, "Buys that a turn starts with.", 1, 3),
        printed("empty_piles", 3, "Empty piles that end the game.", 1, 6),
        printed("pile", 10, "Copies of each action card.", 1, 12),
        printed(
            "victory_pile", usual_pile, "Copies of a victory card.", 1, 16, default_text="8 for two, else 12"
        ),
        printed("curses_a_rival", 10, "Curses for each player but one.", 0, 15),
        printed("coppers", 60, "Coppers, with those that are dealt.", 48, 80),
        printed("silvers", 40, "Silvers in the supply.", 1, 60),
        printed("golds", 30, "Golds in the supply.", 1, 50),
        printed("chapel_cards", 4, "The most cards that a Chapel removes.", 1, 8),
        printed("workshop_cost", 4, "The highest cost that a Workshop gains.", 0, 8),
        printed("militia_hand", 3, "The cards that a Militia leaves in a hand.", 0, 5),
    ],
    roles=FACTIONS,
    roles_in_play=lambda values: FACTIONS if values["factions"] else (),
    default_agent="money",
    default_games=100_000,
    ladder=["random", "money", "ultimate"],
    strategies=["money", "smithy", "ultimate"],
)

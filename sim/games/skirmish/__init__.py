"""Skirmish, after Hearthstone: a duel of minions and spells, with made-up cards and decks of twenty."""

from typing import Any

from sim.kit import Card, Choice, Counter, Decision, Player, Script, ScriptAgent, Tabletop, Whole, Zone

DECKS = ["rush", "wall", "curve", "swarm"]


class Components:
    deck = Zone(per_player=True, seen_by="nobody")
    hand = Zone(per_player=True, seen_by="owner")
    board, graveyard = Zone(per_player=True), Zone(per_player=True)
    mana, fatigue = Counter(per_player=True), Counter(per_player=True)
    damage, bonus, ready = Counter(per_card=True), Counter(per_card=True), Counter(False, per_card=True)


# A player's score is their hero's health.
def play(game: Tabletop) -> None:
    for player in game.players:
        if game.rules.decks == "ready_made":
            player.deck.create_deck(player.role)
        else:
            at_random = game.rules.decks == "random"
            player.build_deck("include", player.deck, game.rules.deck_size, at_random=at_random)
        player.deck.shuffle()
        player.score = game.rules.health
        draw(player, game.rules.second_hand if player.seat else game.rules.first_hand)
    for player in game.turns():
        player.mana = min(player.turns, game.rules.most_mana)
        for minion in player.board:
            minion.ready = True
        draw(player, 1)
        bury(game)
        play_cards(game, player)
        attack(game, player)
        for minion in [own for own in player.board if "fleeting" in own.keywords]:
            minion.damage += health_of(minion)
        bury(game)


def draw(player: Player, count: int) -> None:
    for _ in range(count - len(player.deck)):
        player.fatigue += 1
        player.score -= player.fatigue
    player.hand.draw_up_to(player.deck, count)


def play_cards(game: Tabletop, player: Player) -> None:
    while card := player.choose("play", playable(game, player), optional=True):
        player.mana -= card.cost
        card.move_to(player.board if card.type == "minion" else player.graveyard)
        card.ready = "charge" in card.keywords
        if card.trigger == "play":
            resolve(game, player, card)
        bury(game)


def playable(game: Tabletop, player: Player) -> list[Card]:
    has_room = len(player.board) < game.rules.board_size
    cards = [card for card in player.hand if card.cost <= player.mana and (has_room or card.type != "minion")]
    return [card for card in cards if card.type == "minion" or not card.target or targets(player, card)]


def attack(game: Tabletop, player: Player) -> None:
    rival = player.next
    while attacker := player.choose(
        "attack with", [m for m in player.board if m.ready and attack_of(m)], optional=True
    ):
        taunts = [minion for minion in rival.board if "taunt" in minion.keywords]
        defender = player.choose("attack", taunts or [*rival.board, rival])
        attacker.ready = False
        attacker.damage += attack_of(defender) if isinstance(defender, Card) else 0
        hurt(defender, attack_of(attacker))
        bury(game)


def targets(player: Player, card: Card) -> list[Any]:
    if card.target == "friend":
        return [minion for minion in player.board if minion is not card]
    return [*player.next.board, player.next] if card.target == "any" else list(player.next.board)


def resolve(game: Tabletop, player: Player, card: Card) -> None:
    if card.target and targets(player, card):
        target = player.choose("target", targets(player, card))
        if card.effect == "buff":
            target.bonus += card.amount
        else:
            hurt(target, health_of(target) if card.effect == "destroy" else card.amount)
    elif card.effect == "face":
        player.next.score -= card.amount
    elif card.effect == "heal":
        player.score = min(player.score + card.amount, game.rules.health)
    elif card.effect == "draw":
        draw(player, card.amount)
    elif card.effect == "sweep":
        for minion in player.next.board:
            minion.damage += card.amount
    elif card.effect == "summon":
        player.board.create(card.token, max(0, min(card.amount, game.rules.board_size - len(player.board))))


def hurt(target: Any, amount: int) -> None:
    if isinstance(target, Card):
        target.damage += amount
    else:
        target.score -= amount


def bury(game: Tabletop) -> None:
    while dead := [minion for player in game.players for minion in player.board if health_of(minion) <= 0]:
        for minion in dead:
            owner = minion.owner
            minion.destroy() if minion.type == "token" else minion.move_to(owner.graveyard)
            tolls = [bell for bell in owner.board if bell.trigger == "toll" and minion.attack == 0]
            for card in [minion] * (minion.trigger == "death") + tolls:
                resolve(game, owner, card)
    if any(player.score <= 0 for player in game.players):
        game.end("hero slain")


def attack_of(minion: Card) -> int:
    auras = [other for other in minion.owner.board if other.trigger == "aura" and other is not minion]
    return minion.attack + minion.bonus + sum(other.amount for other in auras)


def health_of(minion: Card) -> int:
    return minion.health + minion.bonus - minion.damage


def keep_the_tempo(game: Tabletop, player: Player, decision: Decision) -> Any:
    if decision.name == "play":
        return max(decision.cards, key=lambda card: card.cost)
    if decision.name == "attack with":
        return max(decision.cards, key=attack_of)
    if decision.name == "include":
        return decision.at_random()
    minions = [own for own in decision.values if isinstance(own, Card)]
    heroes = [own for own in decision.values if isinstance(own, Player)]
    if decision.name == "target":
        return max(minions, key=lambda minion: 10 * minion.attack - health_of(minion))
    attacker = max((own for own in player.board if own.ready), key=attack_of)
    kills = [own for own in minions if health_of(own) <= attack_of(attacker)]
    trades = [own for own in kills if attack_of(own) < health_of(attacker) or own.cost > attacker.cost]
    if heroes and (not trades or player.next.score <= attack_of(attacker)):
        return player.next
    return max(trades or minions, key=lambda minion: minion.cost)


TEMPO = ScriptAgent(
    name="tempo",
    title="Keeping the tempo",
    about="Plays its dearest card, makes good trades, and otherwise hits the hero.",
    games=["skirmish"],
    choose=keep_the_tempo,
)

GAME = Script(
    name="skirmish",
    about="A duel of minions and spells: bring your rival's hero from 30 health to none.",
    cards="cards.csv",
    components=Components,
    play=play,
    parameters=[
        Choice("decks", "ready_made", "The decks.", "printed", among=["ready_made", "random", "built"]),
        Whole("deck_size", 20, "Cards in a deck that is random or built.", "printed", low=5, high=40),
        Whole("health", 30, "Each hero's health.", "printed", low=1, high=60),
        Whole("first_hand", 3, "Cards that seat 1 starts with.", "printed", low=1, high=7),
        Whole("second_hand", 5, "Cards that seat 2 starts with.", "printed", low=1, high=7),
        Whole("most_mana", 10, "The most mana in a turn.", "printed", low=3, high=15),
        Whole("board_size", 7, "The most minions that a player has.", "printed", low=1, high=10),
    ],
    roles=DECKS,
    roles_in_play=lambda rules: DECKS if rules["decks"] == "ready_made" else [],
    score_unit="health",
    default_agent="tempo",
)

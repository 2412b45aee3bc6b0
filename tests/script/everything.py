"""A game of no merit, which uses every construct that docs/scripts.md shows."""

import collections
import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.kit import (
    AgentOption,
    Card,
    Choice,
    Counter,
    Flag,
    NameList,
    PerSeat,
    Players,
    Real,
    Script,
    ScriptAgent,
    Whole,
    WholeList,
    Zone,
)

COLOURS = ("red", "blue")
SPACES = {"red": {"slots": 2}, "blue": {"slots": 3}}
NOBLES = [{"red": 1, "blue": 0}, {"red": 2, "blue": 2}]
SQUARES = np.arange(3000) ** 2


class Components:
    deck = Zone(seen_by="nobody", refill_from="discards")
    discards = Zone(seen_by="top")
    bag = Zone(seen_by="nobody", ordered=False)
    hand = Zone(per_player=True, seen_by="owner")
    table = Zone(per_player=True)
    tiers = Zone(shape=2)
    stalls = Zone(shape=(2, 2))
    piles = Zone(shape=COLOURS)
    coins = Counter(3, per_player=True, record=True, about="Coins left.")
    gems = Counter(per_player=True, shape=COLOURS)
    board = Counter(shape=(2, 2))
    track = Counter(shape=3, low=-5, high=500)
    rate = Counter(0.5, record=True)
    is_night = Counter(False, record=True)
    phase = Counter("dawn")
    holder = Counter(None)
    wanted = Counter(None)
    code = Counter(per_player=True, seen_by="owner", high=3)
    omen = Counter(False, seen_by="nobody")
    damage = Counter(per_card=True)
    is_ready = Counter(False, per_card=True)
    finder = Counter(None, per_card=True)
    mood = Counter("calm", per_card=True)


def copies(card, rules):
    return card.copies + rules.players if card.name == "Lamp" else card.copies


def set_up(game):
    game.box["Gold"].move_to(game.piles["red"])
    game.box.where(suit="tools", cost=(1, 2))[:3].move_to(game.bag)
    game.box.move_to(game.deck)
    game.deck.shuffle()
    game.deck.deal(game.hand, game.rules.hand_size)
    for tier in range(2):
        game.tiers[tier].draw(game.deck, 2)
    game.stalls[0, 1].draw(game.bag)
    game.omen = game.pick([True, False])
    for player in game.clockwise():
        player.coins += game.rules.purses[player] + game.rules.steps[0]
        player.code = player.choose("code", range(4))


def draft(game):
    picks = game.choose_together("pick", lambda player: player.hand)
    for player in game.players:
        picks[player].move_to(player.table)
    game.hand.pass_on(backwards=game.rules.mode == "long")
    bids = game.choose_together("bid", range(3))
    game.holder = max(game.players, key=lambda player: bids[player])


def trade(game, player):
    card = player.choose("buy", [own for tier in game.tiers for own in tier], optional=True)
    if card is not None and card.name in game.rules.wares:
        card.move_to(player.table, bottom=True)
        card.is_ready, card.finder, card.mood = True, player, "proud"
        player.score += card.victory_points + int(card.rare) + round(card.weight * game.rules.luck)
        for colour in COLOURS:
            player.gems[colour] += card[colour] * SPACES[colour]["slots"]
        game.wanted = game.cards["Silk"]


def raid(game, player):
    rival = player.choose("target", player.others, optional=True)
    if rival and rival.table:
        card = player.choose("wound", rival.table)
        card.damage += 1 + ("attack" in card.types)
        if card.owner is rival and card.zone == rival.table and card == game.wanted:
            rival.extra_turns -= 1
        player.peek(rival.hand)
        if shield := rival.choose("shield", rival.hand.where(name="Rug"), optional=True):
            shield.reveal()


def build(game, player):
    x, y = player.choose("place", [(x, y) for x in range(2) for y in range(2)])
    game.board[x, y] += game.roll(6)
    game.track[player.seat] += divmod(SQUARES[game.board[x][y]], 7)[1]
    player.score += sum(all(player.gems[c] >= noble[c] for c in COLOURS) for noble in NOBLES)
    player.score += game.board[0] == game.board[1]


def search(game, player):
    player.hand.draw_up_to(game.deck, 1)
    if len(game.deck) > 2:
        player.choose("keep", game.deck[-2:], look=True).move_to(player.hand)
    player.choose_several("discard", player.hand, fewest=1, most=2).move_to(game.discards)
    if player.hand:
        game.pick(player.hand).move_to(game.bag)


def haggle(game, player, depth=2):
    if depth and player.choose("again", [True, False]):
        return 1 + haggle(game, player.next, depth - 1)
    return 0


def talk(game, player):
    player.coins += haggle(game, player)
    game.rate = math.sqrt(game.rate + abs(math.log(2)))
    game.phase, game.is_night = "dusk", not game.is_night
    game.is_reversed = game.rules.reverses and not game.is_reversed
    row = player.choose("name", game.cards)
    player.score += sorted({own.cost for own in player.table} or [0])[-1] > row.cost


class Gift(NamedTuple):
    card: Card
    stall: int


@dataclass
class Stall:
    prices: list[float]
    owners: set[int]


def hold_a_fair(game):
    stalls, tags = [Stall([], set()) for _ in range(2)], collections.Counter()
    for player in game.remaining:
        gifts = [Gift(*pair) for pair in itertools.product(player.table, range(2))]
        if gift := player.choose("give", gifts, optional=True):
            stalls[gift.stall].prices.append(gift.card.weight)
            stalls[gift.stall].owners.add(player.seat)
            tags.update(gift.card.types.lower().split())
        if player.choose("praise", [*player.table, *player.others], optional=True) in player.others:
            player.score += tags["goods"] + int(sum(stalls[0].prices)) + len(stalls[1].owners)


ACTIONS = {"trade": trade, "raid": raid, "build": build, "search": search, "talk": talk}


def play(game):
    set_up(game)
    draft(game)
    for player in game.turns(game.holder):
        ACTIONS[player.choose("action", list(ACTIONS))](game, player)
        print(player, game.board, player.gems, player.table.top, NOBLES[player.seat % 2])
        match game.roll(12):
            case 1:
                player.extra_turns += 1
            case 2 | 3 if len(game.remaining) > 2:
                player.previous.is_out = True
        assert player.coins >= 0, "a debt"
        if player.table.count("Silk") > 2:
            game.end("silk road", winner=player)
        if player.turns == 3:
            break
    hold_a_fair(game)
    for player in game.players:
        player.score += player.table.sum("cost") + player.code * game.omen
    return "closing time"


def most_gems(game, player):
    return sum(player.gems.values()), -player.turns


def shrewd(game, player, decision, options):
    """Buys what is dear, and raids a rich hand."""
    if decision.name == "action":
        is_rich = player.next.hand.sum("cost") > options.rich
        return decision.first_of("raid" if is_rich else "trade", "build")
    if decision.cards and not decision.is_optional:
        return max(decision.cards, key=lambda card: card.cost - card.damage)
    if decision.pairs or decision.triples or decision.rows or decision.values:
        return decision.at_random()
    if decision.numbers or decision.players:
        return None
    return decision.ask(options.other)


SHREWD = ScriptAgent(
    name="shrewd",
    choose=shrewd,
    options=[Whole("rich", 4, "What a rich hand costs.", low=0, high=9), AgentOption("other", "random")],
)

GAME = Script(
    name="everything",
    players=Players(2, 3, 3),
    cards="everything.csv",
    copies=copies,
    components=Components,
    play=play,
    tie_break=most_gems,
    max_depth=4,
    max_length=40,
    parameters=[
        Whole("hand_size", 2, "Cards dealt to each player.", "printed", low=1, high=3),
        Real("luck", 1.0, "What weight is worth.", low=0, high=3),
        Flag("reverses", True, "Talk reverses the order of play."),
        PerSeat("purses", 0, "Further coins.", low=0, high=5),
        WholeList("steps", [1, 2], "Coins for all.", length=2, low=0, high=5),
        Choice("mode", "short", "Which way hands are passed.", among=["short", "long"]),
        NameList("wares", "all", "The cards that are for sale."),
    ],
    default_agent="shrewd",
)

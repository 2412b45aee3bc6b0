"""A script that uses all that the manual shows of the language, and asserts what it says of each part.

It is no game, and needs three players. surface.py plays it, and pins the members and keywords that it uses,
by the names of the variables: `game`, `player`, `card` and `decision`.
"""

# The rules below would have it use Python that a script does not know, or skip what is to be tried.
# ruff: noqa: B905, C405, C408, C416, SIM118

import collections
import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

from sim.kit import (
    AgentOption,
    Card,
    Check,
    Choice,
    Counter,
    Distribution,
    Flag,
    InputError,
    NameList,
    PerSeat,
    Players,
    Points,
    Real,
    Script,
    ScriptAgent,
    Whole,
    WholeList,
    Zone,
)

PRICES = {"red": 2, "blue": 3}
NOBLES = [{"red": 1}, {"red": 4}]


class Components:
    deck = Zone(seen_by="nobody", refill_from="discards")
    discards = Zone(seen_by="top")
    hand = Zone(per_player=True, seen_by="owner")
    pile = Zone(seen_by="all", ordered=True)
    piles = Zone(shape=("red", "blue"))
    squares = Zone(shape=(2, 2))
    coins = Counter(3, per_player=True, low=0, high=9, record=True, about="Coins at the end.")
    gems = Counter(1, per_player=True, shape=("red", "blue"))
    board = Counter(0, shape=(2, 2))
    damage = Counter(0, per_card=True)
    code = Counter(0, per_player=True, seen_by="owner", high=6)
    holder = Counter(None)


class Move(NamedTuple):
    card: Card
    column: int


@dataclass
class Farm:
    crops: list[float]

    def harvest(self):
        return sum(self.crops)


def use_cards(game):
    assert len(game.box) == 12 + game.rules.players
    card = game.box["Two"]
    assert card.name == "Two" and card.rank == 2 and card.copies == 4 and "attack" in card.types
    assert card.zone == game.box and card.owner is None
    colour = "red"
    assert card[colour] == card.red == game.cards["Four"].red == 0
    assert card == game.cards["Two"] and len([row for row in game.cards]) == 4
    card.damage += 2
    card.move_to(game.pile)
    assert card is game.pile.top and card is not game.box["Two"] and game.box["Two"].damage == 0
    card.reveal()


def use_zones(game):
    game.box["Three"].move_to(game.pile, bottom=True)
    assert game.pile[0].name == "Three" and [card.rank for card in game.pile[-1:]] == [2]
    assert "Two" in game.pile and game.pile.count("Two") == game.pile.count(suit="spades") == 1
    assert game.pile.sum("rank") == 5 and len(game.box.where(suit="spades", rank=(2, 3))) == 3
    game.pile.top.move_to(game.piles["red"])
    game.pile.move_to(game.squares[1, 0])
    assert not game.pile and len(game.piles["red"]) == len(game.squares[1, 0]) == 1
    game.box.move_to(game.discards)
    game.pile.draw_up_to(game.deck, 99)
    assert len(game.pile) == 13 and not game.discards
    game.pile.move_to(game.deck)
    game.deck.shuffle()
    game.deck.deal(game.hand, 2)
    player = game.players[0]
    player.hand.draw(game.deck, 2)
    card = player.hand.draw(game.deck)
    assert card.owner == player
    card.move_to(game.pile)
    game.hand.pass_on()
    assert len(game.players[1].hand) == 4
    game.hand.pass_on(backwards=True)
    assert len(player.hand) == 4
    player.peek(game.deck.top)


def use_counters(game):
    player = game.players[0]
    player.coins -= 2
    player.gems["red"] += 2
    game.board[1, 0] = 5
    game.holder = player
    player.code = game.roll(6)
    assert player.coins == 1 and sum(player.gems.values()) == 4 and game.holder == player
    assert [colour for colour in player.gems.keys()] == ["red", "blue"]
    assert sum(PRICES[colour] * count for colour, count in player.gems.items()) == 9
    assert [sum(row) for row in game.board] == [0, 5]


def use_players(game):
    player = game.players[1]
    assert player.seat == 1 and player.score == 0 and player.role in ("elf", "dwarf", "troll")
    assert player.team == "south" and player.next == game.players[2] and player.previous == game.players[0]
    assert player.others == [game.players[2], game.players[0]]
    assert [player.seat for player in game.clockwise(player)] == [1, 2, 0]
    game.is_reversed = True
    assert player.next == game.players[0]
    game.is_reversed = False
    player.is_out = True
    assert [player.seat for player in game.remaining] == [0, 2]
    player.is_out = False
    player.extra_turns += 1
    seats = []
    for player in game.turns(game.players[0]):
        seats.append(player.seat)
        if len(seats) == 4:
            break
    player = game.players[1]
    assert seats == [0, 1, 1, 2] and player.turns == 2
    assert game.pick([4, 5]) in (4, 5)
    game.length += 1


def use_decisions(game):
    player = game.players[0]
    player.choose("play", player.hand).move_to(game.pile)
    target = player.choose("target", player.others)
    assert target == player.next
    number = player.choose("bid", range(3))
    assert number == 2
    action = player.choose("action", ["build", "trade"])
    assert action == "trade"
    x, y = player.choose("place", [(0, 1), (1, 0)])
    assert (x, y) == (1, 0)
    x, y, z = player.choose("stack", [(0, 1, 2), (2, 1, 0)])
    assert z == 0
    row = player.choose("name", game.cards)
    assert row.name == "Four"
    answer = player.choose("pass", [True, False], optional=True)
    assert answer is None
    player.choose("search", game.deck, look=True).move_to(game.pile)
    player.choose_several("discard", player.hand, 2).move_to(game.pile)
    assert len(player.hand) == 1
    player = game.players[1]
    player.choose_several("keep", player.hand, fewest=1, most=2).move_to(game.pile)
    bids = game.choose_together("bid", range(4))
    assert bids[game.players[0]] == 3
    picks = game.choose_together("pick", lambda player: player.hand, optional=True)
    assert picks[game.players[0]] is None


def factorial(number):
    return number * factorial(number - 1) if number else 1


def use_python(game):
    numbers = [number for number in range(1, 4)]
    assert sorted(numbers, key=lambda number: -number) == list(reversed(numbers))
    assert min(numbers) == 1 and max(numbers) == 3 and next(number for number in numbers if number > 1) == 2
    assert any(a == b for a, b in zip(numbers, [3, 2, 1])) and all(i < n for i, n in enumerate(numbers))
    assert len(set([1, 1, 2])) == 2 and divmod(7, 2) == (3, 1) and abs(-2) == round(1.8) == int(float(2))
    assert math.floor(math.sqrt(10)) == math.ceil(math.log(math.exp(2.5))) == 3 and bool(factorial(3))
    assert numbers.index(2) == 1
    numbers.remove(2)
    while (count := len(numbers)) < 4:
        numbers.append(count)
    match NOBLES[1]["red"]:
        case 4:
            assert numbers == [1, 3, 2, 3]
        case _:
            assert not numbers
    assert game.rules.size + game.rules.first[game.players[2]] + game.rules.steps[1] == 7
    assert game.rules.share == 0.5 and game.rules.is_long and "Ace" in game.rules.banned


def use_containers(game):
    grid, stock = [[1, 2], [3, 4]], dict(red=1)
    grid[0][1] = 5
    stock["blue"] = 2
    del stock["red"]
    first, *rest = zip(*grid)
    assert first == (1, 3) and tuple(map(sum, rest)) == (9,) and next(iter(stock)) == "blue"
    assert frozenset([1, 2]) == {2, 1} and max(grid, key=sum) == [3, 4]
    farm = Farm([0.5])
    farm.crops.append(1.0)
    assert farm.harvest() == 1.5 and isinstance(farm, Farm)
    assert len(list(itertools.combinations(range(4), 2))) == len(list(itertools.permutations(range(3))))
    assert len(list(itertools.combinations_with_replacement(range(2), 2))) == 3
    assert list(itertools.chain(*itertools.product([1], [2]))) == [1, 2]
    queue, sums = collections.deque([1, 2]), collections.defaultdict(int)
    sums[queue.popleft()] += 4
    assert sums[1] == 4 and collections.Counter([1, 1, 2])[1] == 2


def use_text(game):
    card = game.cards["Two"]
    assert card.name.lower().count("t") == 1 and "attack" in card.types.split()
    assert card.name.strip().replace("T", "t").startswith("tw") and not card.name[1:].isdigit()


def use_other_options(game):
    player = game.players[0]
    move = player.choose("place", [Move(card, column) for card in game.pile for column in range(2)])
    assert move == Move(game.pile.top, 1)
    target = player.choose("target", [*game.pile, *player.others])
    assert target in player.others and target not in game.pile


def play(game):
    use_cards(game)
    use_zones(game)
    use_counters(game)
    use_players(game)
    use_decisions(game)
    use_python(game)
    use_containers(game)
    use_text(game)
    use_other_options(game)
    if game.rules.ends_by == "end":
        game.end("named", winner=game.players[0])
    return "returned"


def play_together(game):
    game.score = 2
    if game.roll(2) == 1:
        game.win("harvest")
    game.lose("raven")


def choose_curiously(game, player, decision, options):
    if decision.is_optional:
        return None
    if decision.name == "action":
        return decision.first_of("steal", decision.names[-1])
    if decision.players:
        return decision.players[0]
    if decision.numbers:
        return max(decision.numbers)
    if decision.pairs:
        return decision.pairs[-1]
    if decision.triples:
        return decision.triples[-1]
    if decision.values:
        return decision.values[-1]
    if decision.rows:
        return decision.rows[-1]
    return decision.cards[0]


def choose_carefully(game, player, decision):
    return decision.at_random()


def choose_as_told(game, player, decision, options):
    return decision.ask(options.guide)


def copies(card, rules):
    return rules.players if card.name == "Four" else card.copies


def prepare(values):
    if values["size"] > values["players"]:
        raise InputError("The size cannot be above the number of players.")


def tie_break(game, player):
    return player.coins


def team_of(game, player):
    return "south" if player.seat == 1 else "north"


CURIOUS = ScriptAgent(name="curious", choose=choose_curiously, title="Curious", about="Tries each kind.")
CAREFUL = ScriptAgent(name="careful", choose=choose_carefully, trusted=True)
TOLD = ScriptAgent(name="told", choose=choose_as_told, options=[AgentOption("guide", "random")])

GAME = Script(
    name="language",
    title="The Language",
    about="Uses all of it.",
    version=2,
    play=play,
    players=Players(3, 3, 3),
    components=Components,
    cards="language.csv",
    placeholders={"?": 0},
    parameters=[
        Whole("size", 3, "A whole number.", "printed", low=1, high=9),
        Real("share", 0.5, "Any number.", low=0, high=1),
        Flag("is_long", True, "Yes or no."),
        PerSeat("first", (2, 2, 2), "A number for each seat.", low=0, high=9),
        WholeList("steps", (1, 2), "Two numbers.", low=0, high=9, length=2),
        Choice("ends_by", "end", "How the game ends.", among=["end", "return"]),
        NameList("banned", "all", "Some cards."),
    ],
    default_agent="careful",
    default_games=3,
    lowest_wins=True,
    fractional_scores=True,
    tie_break=tie_break,
    copies=copies,
    prepare=prepare,
    max_length=50,
    max_depth=8,
    max_tokens=24,
    length_unit="rounds",
    score_unit="coins",
    tracks_lead=False,
    ladder=["random", "careful"],
    strategies=["curious"],
    fixes=lambda values: [{"size": 2}],
    charts=[Distribution("coins", "Coins at the end", "coins")],
    audit=lambda values: [Check("There are three players.", "the box", str(values["players"]), True)],
    teams=["north", "south"],
    team_of=team_of,
    adds_scores=True,
    roles=["elf", "dwarf", "troll", "giant"],
    roles_in_play=lambda values: ["elf", "dwarf", "troll"],
)
TOGETHER = Script(name="together", play=play_together, cooperative=True, played_for=Points(0, 9))

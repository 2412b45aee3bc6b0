"""Each part of the manual gives what the same lines give when Python runs them on `direct.py`."""

import re

import pytest

from sim.authoring.explain import explaining
from sim.authoring.narrated import NarratedGame
from sim.engine.engine import Mode
from sim.errors import ExplainedError
from sim.loading.registry import find_game
from sim.loading.variants import make_variant
from tests.script import direct
from tests.script.comparing import direct_story, simulator_for, translated_story, write_script

COMPONENTS = """    board = Counter(shape=(2, 3))
    gems = Counter(1, per_player=True, shape=("red", "blue"))
    damage = Counter(per_card=True)
    holder = Counter(None)
    phase = Counter("dawn")
    rate = Counter(0.5)
    has_passed = Counter(False, per_player=True)
"""
HELPERS = """

PRICES = {"Gold": 6, "Moat": 2}
WEIGHTS = (0.5, 2, 1.25)
ODD = {3, 1}
SPACES = {"red": {"slots": 2, "cost": 7}, "blue": {"slots": 5}}


def show_all(game, numbers):
    for number in numbers:
        show(game, number)


def bump(game):
    game.marker += 1
    return 10


def tie_break(game, player):
    return player.turns, -player.gems["red"]


def by_match(number):
    match number:
        case 0:
            return [1]
        case _:
            return [2, 3]


def by_else(numbers):
    for number in numbers:
        if number > 2:
            return number / 2
    else:
        return 0.25


def by_assertion(number):
    if number:
        return [number]
    assert False, "never"


def numbers_or_none(number):
    return ([number, 1], 2) if number else None


def first_of(pair):
    return pair[0]


def is_another(card, other):
    return card is not other


def triple(game, number=1, *, times=3):
    return number * times


ACTIONS = {"bump": bump, "triple": triple}
"""
CASES = """

def check_arithmetic(game):
    a, b = game.roll(9) - 12, game.roll(3) + 1
    show_all(game, [a // b, a % b, a % -b, a**b, abs(a), ~a, a & 6, a | b, a ^ b])
    show_all(game, [b << 2, a >> 1, divmod(a, b)[1]])
    show_all(game, [round(b + 0.5), round(a / 2), int(a / 4), math.floor(a / 4), math.ceil(a / 4), bool(a)])
    show(game, int(100 * (math.sqrt(b) + math.log(b) + math.exp(b) + float(a))))
    show(game, int(100 * (b**-1 + a / b // 1 + a % 1.5)))
    mixed = a < b
    mixed += True
    mixed /= 4
    show(game, int(8 * (mixed + max(a, 0.5, True) + WEIGHTS[b % 3] + sum(WEIGHTS) + min(WEIGHTS))))
    show_all(game, [(a < b) + (a < b), -(a < b), (a < b) & (b > 2)])
    show_all(game, [a < b <= 3, (a, b) < (a, 3), b > float("-inf")])


def check_lists(game):
    items = [game.roll(4) for _ in range(4)] + [0] * 2
    items.insert(-1, 9)
    items.remove(0)
    items.extend(items[1:3])
    items[0], items[-1] = items[-1], items.pop(1)
    items.sort(key=lambda item: item % 3, reverse=True)
    items *= 2
    items.reverse()
    show_all(game, [*items, items.index(9), items.count(2), items == [], len(set(items)), len([] + [])])
    places = [(x, -x) for x in items]
    show_all(game, [x * y + n for n, (x, y) in enumerate(sorted(places), 1)])
    game.marker = 0
    items[game.marker] += bump(game)
    for one, other in zip(items, reversed(items)):
        items = [one - other]
        show(game, items[0])
    show_all(game, [max([], default=3), sum(x + 1 for x in []), next((x for x in items if x > 50), -1)])


def check_changes_in_loops(game):
    items = [1, 2, 3]
    for item in reversed(items):
        items[0] += show(game, item)
    show(game, len(items + (items := [4])))
    show(game, len(items[: game.players[0].choose("end", [0], optional=True)]))
    show(game, int(first_of((0.5, 1))) + items[first_of((0, 1))] + game.players.index(game.players[2]))


def check_sets_and_constants(game):
    items = [3, game.roll(2), 3]
    show_all(game, [set(items) == {1, 3}, set(items) == ODD, {x for x in items} != {2, 3}, len({1, 1, 2})])
    name = game.pick(["Gold", "Moat", "Duchy"])
    show_all(game, [PRICES.get(name, 7), name in PRICES, sum(PRICES.values()), PRICES["Gold"]])
    show(game, ACTIONS[game.pick(["bump", "triple"])](game) + triple(game, times=2, number=4))


def check_returns(game):
    number = game.roll(3) - 1
    show_all(game, [*by_match(number), int(4 * by_else([number + 2])), *by_assertion(number + 1)])
    found = numbers_or_none(number)
    show(game, sum(found[0]) if found else -1)
    match (number, 1) if number else None:
        case (1, _):
            show(game, 1)
        case None:
            show(game, 2)
    pair = ([1], [2, 3], 0)
    pair = (pair[1], pair[0], len(pair[0]))
    show_all(game, [*pair[0], *pair[1], pair[2]])
    best = None
    for _ in range(2):
        best = [5, 6, 7][(best or 1) % 3]
    show(game, int((best or 0) * 0.5))


def check_cards(game):
    player, gold = game.players[1], game.cards["Gold"]
    game.box["Witch"].move_to(game.piles["red"])
    game.box.where(suit="coins", cost=(6, 7)).move_to(game.piles["red"], bottom=True)
    game.box.move_to(game.deck)
    game.deck.shuffle()
    game.deck.deal(game.hand, 2)
    card = player.hand.draw(game.piles["red"])
    show_all(game, [card.cost, card.copies, card["cost"], "attack" in card.types, card.owner == player])
    red = game.piles["red"]
    show_all(game, [red[0] == red[1], red[0] is red[1], red[0] == gold])
    show_all(game, [card.zone == player.hand, gold in red])
    show_all(game, [row.cost for row in game.cards] + [own.cost for own in game.deck[-2:]])
    show_all(game, ["Moat" in player.hand, player.hand.count("Copper"), player.hand.count(suit="spells")])
    show_all(game, [player.hand.sum("cost"), game.discards.top is None, len(game.deck), red.top.cost])
    for own in player.hand:
        own.reveal()
        own.move_to(game.discards)
    game.deck.draw(player.next.hand)
    player.peek(game.deck.top)
    player.hand.draw(game.deck, 5)
    red.move_to(game.piles["blue"], bottom=True)
    game.piles["blue"].draw_up_to(game.deck, 9)


def check_counters(game):
    player = game.players[game.roll(3) - 1]
    game.board[1, player.seat] += 4
    game.board[0][2] = 7
    player.gems[game.pick(["red", "blue"])] += 2
    show_all(game, [*game.board[0], *game.board[1]])
    for colour, count in player.gems.items():
        show(game, count * SPACES[colour]["slots"])
    show_all(game, [player.gems[colour] + SPACES["red"]["cost"] for colour in player.gems.keys()])
    show_all(game, [sum(player.gems.values()), player.gems["blue"], game.holder is None])
    game.holder, game.phase, player.has_passed = player, "dusk", True
    game.rate *= 3
    show_all(game, [game.holder.seat, game.phase == "dawn", int(game.rate * 2), sum(game.has_passed)])
    player.hand.draw(game.box, 9)
    player.choose("wound", player.hand).damage += 2
    player.choose("heal", player.hand).damage -= 1


def check_turns(game):
    for player in game.turns(game.players[1]):
        show_all(game, [player.seat, player.turns, player.next.seat, player.previous.seat])
        show_all(game, [other.seat for other in player.others + game.remaining])
        show_all(game, [other.seat for other in game.clockwise(player)])
        match player.choose("event", ["again", "miss", "skip", "reverse", "leave", "score"]):
            case "again":
                player.extra_turns += 1
            case "miss":
                player.extra_turns -= 1
            case "skip":
                player.next.extra_turns -= 2
            case "reverse":
                game.is_reversed = not game.is_reversed
            case "leave":
                player.is_out = True
            case _:
                player.score += 1
        if player.turns == 6:
            break


def check_decisions(game):
    player = game.players[2]
    game.deck.draw(game.box, 2)
    game.box.deal(game.hand, 3)
    rival = player.choose("target", player.others)
    x, y, z = rival.choose("place", [(x, -1, x * x) for x in range(3)])
    bid = player.choose("bid", range(10, 2, -3), optional=True)
    show_all(game, [x, y, z, bid or 0, player.choose("sure", [True, False]), player.choose("forced", [4, 4])])
    player.choose("keep", game.deck, look=True).move_to(player.hand)
    kept = player.choose("first", player.hand)
    player.choose("second", [card for card in player.hand if is_another(card, kept)]).move_to(game.discards)
    player.choose_several("discard", player.hand, 2).move_to(game.discards)
    show(game, len(rival.choose_several("all", rival.hand, 7)))
    show(game, len(rival.choose_several("some", rival.hand, most=2)))
    rival.is_out = True
    bids = game.choose_together("bid", range(3))
    picks = game.choose_together("pick", lambda own: own.hand)
    show_all(game, [bids[own] + picks[own].cost for own in game.remaining] + [bids[rival] is None])


def check_endings(game):
    for player in game.players:
        player.score, player.turns, player.gems["red"] = game.roll(2), game.roll(2), game.roll(2)
    way = game.players[0].choose("way", range(5))
    if way == 0:
        game.end("home", winner=game.players[1])
    if way == 1:
        game.end("team", winner=game.players[1].others)
    for player in game.players:
        player.is_out = way == 2 or (way == 3 and player.seat == 0)
    game.end("even" if way % 2 == 0 else "odd")
"""
# This script takes some forty seconds to compile.
COMPILED = pytest.param(Mode.DEFAULT, marks=pytest.mark.extended)
NAMES = re.findall(r"def (check_\w+)", CASES)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    path = write_script(
        tmp_path_factory.mktemp("language"), HELPERS + CASES, NAMES, COMPONENTS, "tie_break=tie_break"
    )
    return find_game(str(path)), direct.load(path)


@pytest.mark.parametrize("mode", [Mode.PYTHON, COMPILED], ids=["plain", "compiled"])
@pytest.mark.parametrize("name", NAMES)
def test_the_manual_s_lines_give_what_python_gives(scripts, name, mode):
    game, script = scripts
    simulator = simulator_for(game, NAMES.index(name), mode)
    for number in range(15):
        assert translated_story(simulator, number) == direct_story(script, NAMES.index(name), number)


def test_a_counter_is_not_taken_for_the_player_s_of_the_same_name(tmp_path):
    functions = """

def count(game):
    game.box["Witch"].turns += 1
    game.score += 3


def overflow(game):
    game.score += 9
"""
    components = "    turns = Counter(per_card=True)\n    score = Counter(high=5)\n"
    script = find_game(str(write_script(tmp_path, functions, ["count", "overflow"], components)))
    told = NarratedGame(make_variant(script), seed=1).begin(0)
    assert told == ["  Witch (turns 1): turns: 0 → 1", "  score: 0 → 3"]
    simulator = simulator_for(script, 1, Mode.PYTHON)
    with pytest.raises(ExplainedError, match=r"score cannot be 9: .* from 0 to 5"), explaining(simulator):
        simulator.begin(0)

"""Each part of the manual gives what the same lines give when Python runs them on `direct.py`."""

import re

import pytest

from sim.authoring.explain import explaining
from sim.authoring.scripts.narrated import NarratedGame
from sim.engine.engine import Mode
from sim.errors import ExplainedError
from sim.loading.registry import find_game
from sim.loading.variants import make_variant
from sim.model.happenings import Counted
from sim.model.views import Card
from tests.script import direct
from tests.script.comparing import direct_story, simulator_for, translated_story, write_script

COMPONENTS = """    board = Counter(shape=(2, 3))
    gems = Counter(1, per_player=True, shape=("red", "blue"))
    damage = Counter(per_card=True)
    secret = Counter(shape=3)
    wealth = Counter()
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
NOBLES = [{"red": 4, "blue": 0}, {"red": 3, "blue": 3, "gold": 1}, {}]
MODE = "long"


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


def price_of(name):
    return PRICES[name] if name in PRICES else 0


def needs(noble):
    return sum(noble.values())


def with_more(items):
    items = list(items)
    items.append(7)
    return items


def turn_round(game):
    game.is_reversed = not game.is_reversed


ACTIONS = {"bump": bump, "triple": triple}
STEPS = [bump, triple]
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


def check_generators_and_identity(game):
    seen = []
    seen.extend(x for x in [1, 2, 2] if x not in seen)
    seen += (x for x in [3, 3] if x not in seen)
    one, other = [1], [1]
    pair__0 = 5
    pair = (len(seen), 2)
    show_all(game, [*seen, one is not other, one is one, {"a": 1, "b": 0, "a": 2}["a"], pair__0, pair[0]])
    show(game, ((1, 2) if game.roll(2) == 1 else None) == ((1, 2, 3) if game.roll(2) == 1 else None))
    show_all(game, [*{"a": 1, "b": 0, "a": 2}.values()])


def check_lists_with_two_names(game):
    items, spare = [1] * (game.roll(2) - 1), [1, 5]
    for x in items or spare:
        show(game, x)
        if x == 1:
            items.append(2)
            spare.append(game.players[0].choose("more", [3, 4]))
    for x, y in zip(items if game.roll(2) == 1 else spare, range(4)):
        items.append(show(game, x + y))
    wanted = []
    for _ in range(2):
        wanted += [game.roll(6)]
        targets = wanted or [1]
        show_all(game, targets)
    best = current = []
    for _ in range(3):
        current = []
        current.append(game.roll(6))
        best = max(best, current, key=sum)
    show_all(game, [*best, *with_more(wanted), *wanted])


def check_constant_dicts(game):
    show_all(game, ["Gold" in PRICES, "Witch" in PRICES, MODE == "short", price_of("Gold"), price_of("Inn")])
    show(game, NOBLES[game.roll(2) - 1]["red"] + STEPS[game.roll(2) - 2](game))
    favourite = None
    for noble in NOBLES:
        show_all(game, [len(noble), bool(noble), "gold" in noble, noble.get("gold", 9), needs(noble)])
        if noble and game.players[1].choose("visit", [True, False]):
            favourite = noble
    for colour in favourite or NOBLES[0]:
        show(game, (favourite or NOBLES[0])[colour])
    keen = [noble for noble in NOBLES if noble.get("red", 0) > game.roll(4) - 1]
    space = SPACES[game.pick(["red", "blue"])]
    show_all(game, [noble["blue"] + space["slots"] for noble in keen])


def check_shapes(game):
    for place in range(3):
        game.secret[place], game.board[0, place] = game.roll(2), game.roll(2)
    first, second, _ = game.players
    first.gems["red"] = game.roll(2)
    show_all(game, [game.secret == game.board[0], game.board[0] != game.board[1], first.gems == second.gems])
    show_all(game, [game.secret == [1, 2, 1], game.secret == [1, 2], game.secret in game.board])
    show_all(game, [game.board[0] is game.board[game.roll(2) - 1], game.secret is game.board[0]])
    for number in reversed(game.secret):
        game.secret[0] += show(game, number)
    game.wealth = first.choose("fortune", [3_000_000_000, -4_000_000_000])
    show(game, game.wealth * 1000 % 9973)


def check_a_round_that_reverses(game):
    for _ in range(2):
        for player in game.clockwise(game.players[game.roll(3) - 1]):
            show(game, player.seat)
            if player.choose("reverse", [True, False]):
                turn_round(game)


def check_cards_that_go_underneath(game):
    game.box["Duchy"].move_to(game.piles["red"])
    game.box.where(cost=(0, 6)).move_to(game.piles["red"], bottom=True)
    game.piles["red"][2:].move_to(game.piles["red"], bottom=True)
    show_all(game, [card.cost for card in game.piles["red"]])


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
    assert told == [Counted("turns", (0, 1), card=Card("Witch")), Counted("score", (0, 3))]
    simulator = simulator_for(script, 1, Mode.PYTHON)
    with pytest.raises(ExplainedError, match=r"score cannot be 9: .* from 0 to 5"), explaining(simulator):
        simulator.begin(0)

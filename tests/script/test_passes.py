"""The passes that only make a script faster leave its games as Python plays them."""

import re

import pytest

from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.errors import PlayError
from sim.kernel.bits import select
from sim.loading.registry import find_game
from sim.script.compiler.ir.steps import Loop, NewList
from sim.script.runtime import lists, moving, placing
from tests.script import direct
from tests.script.comparing import (
    calls_of,
    direct_story,
    simulator_for,
    steps_of,
    translated_story,
    write_script,
)

HELPERS = """
PRICES = {"coins": 2, "spells": 7, "land": -3}
RATES = {"coins": 0.5, "spells": 1.25, "land": 2.0}
TARIFFS = {1: {"coins": 1, "spells": 2, "land": 3}, 2: {"coins": 4, "spells": 5, "land": 6}}
# These keys share all of their lowest bits.
FAR = {0: 5, 2**40: 6, 2**41: 7}


def rolls(game, count):
    return [game.roll(6) for _ in range(count)]


def total(game, numbers):
    for number in numbers:
        show(game, number)
    return len(numbers)


def deal(game):
    game.box.move_to(game.deck)
    game.deck.shuffle()
    game.deck.deal(game.hand, 3)


def price(card):
    return PRICES[card.suit] + TARIFFS[card.cost % 2 + 1][card.suit] + int(4 * RATES[card.suit])


def descend(game, depth, above):
    own = [game.roll(6) for _ in range(depth + 1)]
    if depth:
        descend(game, depth - 1, own)
    total(game, above + own)
"""
COMPONENTS = """    purse = Counter(per_player=True, shape=("coins", "spells", "land"))
    rate = Counter(0.0)
"""
CASES = """
def check_a_list_that_is_done_with(game):
    for count in (3, 200, 1, 900):
        show(game, sum([game.roll(6) for _ in range(count)]))


def check_two_results_of_one_function(game):
    first, second = rolls(game, 2), rolls(game, 3)
    total(game, first)
    total(game, second)


def check_the_list_of_the_round_before(game):
    before = [0]
    for _ in range(3):
        now = [game.roll(6) + number for number in before] + [1]
        older, before = before, now
        total(game, older)


def check_lists_that_another_list_keeps(game):
    rows, long_rows = [], []
    for _ in range(3):
        row = [game.roll(6), game.roll(6)]
        rows.append(row)
        pair = [game.roll(6)]
        long_rows += [own for own in (pair, pair) if len(own) > 0]
    for row in rows + long_rows:
        total(game, row)


def check_lists_of_a_recursion(game):
    descend(game, 3, [9])


def check_a_list_through_decisions(game):
    for player in game.players:
        numbers = [game.roll(50) for _ in range(40)]
        show(game, player.choose("first", [1, 2]))
        other = [number + 1 for number in numbers]
        numbers.append(player.choose("second", [3, 4]))
        total(game, numbers + other)


def check_a_long_list_while_others_are_collected(game):
    kept = [game.roll(6) for _ in range(300)]
    rows = [[0]]
    for _ in range(400):
        rows[0] = [game.roll(6) for _ in range(60)]
    total(game, kept + rows[0])


def check_lists_that_meet(game):
    for _ in range(4):
        numbers = [1, 2] if game.roll(2) == 1 else [game.roll(6) for _ in range(40)]
        numbers.append(3)
        total(game, numbers)


def check_lists_that_meet_while_both_are_wanted(game):
    for _ in range(4):
        first = [game.roll(6)]
        second = [game.roll(6), 7]
        chosen = first if game.roll(2) == 1 else second
        total(game, chosen)


def check_tables(game):
    deal(game)
    for card in game.players[0].hand:
        show(game, price(card))
    show(game, FAR[game.pick([0, 2**40, 2**41])])


def check_branches_on_cards(game):
    deal(game)
    dearest, sum_of_costs, weight, huge = None, 0, 0.0, 2**61 * 3 + (2**61 - 3)
    for card in game.players[0].hand:
        if card.suit == "spells" or card.cost > 5:
            game.marker = 1
        if card.cost > 2:
            sum_of_costs += card.cost
            weight += 0.25
        if card.cost > 9:
            huge += card.cost
        if card.cost == 5:
            sum_of_costs = +sum_of_costs
        if dearest is None or card.cost > dearest.cost:
            dearest = card
    absent = game.discards.top
    if absent is not None and absent.cost > 0:
        game.marker = 2
    for number in (game.marker, sum_of_costs, int(4 * weight), dearest.cost, huge % 7):
        show(game, number)


def check_filters_of_a_hand(game):
    deal(game)
    for player in game.players:
        rival = player.next
        for _ in range(3):
            player.score, game.marker = game.roll(6), game.roll(6)
            player.hand.draw_up_to(game.deck, 1)
            player.purse["coins"], player.purse["spells"] = game.roll(6), game.roll(6)
            game.rate = game.roll(6) / 2
            show(game, len([card for card in player.hand if card.cost < len(player.hand)]))
            show(game, len([card for card in player.hand if card.cost < len(rival.hand) + len(game.deck)]))
            show(game, len([card for card in player.hand if card.cost <= player.purse[card.suit]]))
            show(game, len([card for card in player.hand if card.cost <= player.purse["coins"]]))
            show(game, len([card for card in player.hand if card.cost > player.next.score - game.marker]))
            show(game, len([card for card in player.hand if card.cost > game.rate * player.score]))
            show(game, len([card for card in player.hand if card.cost > player.turns + game.marker]))
            show(game, len([card for card in player.hand if card.owner == player and card.zone != game.deck]))
            show(game, len([card for card in player.hand if card in rival.hand]))
            show(game, len([card for card in player.hand if game.discards or card.cost > game.rules.case]))
            show(game, len([card for card in player.hand if game.deck and card.suit == game.deck.top.suit]))


def check_sums_over_a_pile(game):
    deal(game)
    show(game, game.deck.sum("cost") + game.deck.count(suit="spells"))
    show(game, sum(card.cost for card in game.deck if card.suit != "land"))


def check_loops_whose_order_counts(game):
    deal(game)
    last, digits, running, until, fraction = 0, 0, 0, 0, 2.0**53
    for card in game.deck:
        last = card.cost
    for card in game.deck:
        digits = digits + digits + card.cost
    for card in game.deck:
        if running < 4:
            running += card.cost
    for card in game.deck:
        if card.suit == "spells":
            break
        until += card.cost + 1
    for card in game.deck:
        fraction += card.cost
    for number in (last, digits, running, until, int(fraction - 2.0**53)):
        show(game, number)


def check_the_best_of_a_filter(game):
    game.box.move_to(game.deck)
    game.deck.shuffle()
    suit = game.deck[0].suit
    show(game, game.deck.index(max(game.deck.where(suit=suit), key=lambda card: card.cost)))


def check_filters_that_must_come_first(game):
    game.box.move_to(game.deck)
    game.deck.shuffle()
    limit, seen = 1, game.deck[0]
    for card in [own for own in game.deck if own.cost > limit]:
        if card.cost < 6:
            limit = card.cost + 2
    show(game, limit)
    for other in game.deck.where(suit="spells"):
        seen = other
        if other.cost > 2:
            limit = 0
    show(game, seen.cost)
    kept = game.deck.where(suit="coins")
    show(game, min(kept, key=lambda card: card.cost).cost + len(kept))


def check_a_shuffle_after_a_move(game):
    deal(game)
    for player in game.players:
        player.hand.move_to(game.deck)
        game.deck.shuffle()
        show(game, game.deck.top.cost)
    game.deck.move_to(game.discards)
    game.discards.shuffle()
    game.discards.move_to(game.piles["red"])
    game.deck.shuffle()
    total(game, [card.cost for card in game.piles["red"]])
"""
FAILING = """
def look_up_a_missing_key(game):
    show(game, FAR[game.roll(6)])
"""
NAMES = re.findall(r"def (check_\w+)", CASES)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    names = [*NAMES, "look_up_a_missing_key"]
    path = write_script(tmp_path_factory.mktemp("passes"), HELPERS + CASES + FAILING, names, COMPONENTS)
    return find_game(str(path)), direct.load(path)


@pytest.mark.parametrize("name", NAMES)
def test_compiled_code_gives_what_python_gives(scripts, name):
    (game, script), case = scripts, NAMES.index(name)
    simulator, spare = (simulator_for(game, case, Mode.DEFAULT) for _ in range(2))
    for number in range(10):
        assert translated_story(simulator, number, spare) == direct_story(script, case, number)


@pytest.mark.extended
def test_a_table_refuses_a_key_that_it_lacks(scripts):
    simulator = simulator_for(scripts[0], len(NAMES), Mode.DEFAULT)
    with (
        pytest.raises(PlayError, match=r"FAR\[game.roll.*\nThere is no \d in this dict"),
        explaining(simulator),
    ):
        simulator.play(0, 1)


@pytest.mark.parametrize(
    ("name", "is_fixed"), [("check_a_list_that_is_done_with", True), ("rolls", False), ("descend", False)]
)
def test_a_handle_is_fixed_only_where_the_list_before_is_done_with(scripts, name, is_fixed):
    first = next(step for step in steps_of(scripts[0], name) if isinstance(step, NewList))
    assert (first.handle is not None) == is_fixed


@pytest.mark.parametrize(
    ("name", "count"), [("check_lists_that_meet", 1), ("check_lists_that_meet_while_both_are_wanted", 2)]
)
def test_lists_share_a_handle_only_where_one_excludes_the_other(scripts, name, count):
    handles = [step.handle for step in steps_of(scripts[0], name) if isinstance(step, NewList)]
    assert len(handles) == 2 and len(set(handles) - {None}) == count


def test_constant_dicts_become_tables(scripts):
    assert not any(isinstance(step, Loop) for step in steps_of(scripts[0], "price"))


def test_small_branches_on_cards_become_selections(scripts):
    assert len(calls_of(scripts[0], "check_branches_on_cards", select)) >= 4


@pytest.mark.parametrize(
    ("name", "function", "count"),
    [
        ("check_sums_over_a_pile", placing.next_in_any_order, 3),
        ("check_loops_whose_order_counts", placing.next_in_any_order, 0),
        ("check_the_best_of_a_filter", lists.append_unless, 0),
        ("check_filters_that_must_come_first", lists.append_unless, 3),
        ("check_a_shuffle_after_a_move", moving.shuffle_into, 2),
    ],
)
def test_a_shortcut_is_taken_only_where_it_is_safe(scripts, name, function, count):
    assert len(calls_of(scripts[0], name, function)) == count


def test_a_sum_that_was_too_large_is_compiled_anew_once_it_is_put_right(tmp_path):
    """Python folds both into the same bytecode."""

    def play(name, sum_of_powers):
        source = f"def case(game):\n    show(game, ({sum_of_powers}) % 7)\n"
        path = write_script(tmp_path / name, source, ["case"])
        return simulator_for(find_game(str(path)), 0, Mode.DEFAULT).play(0, 1)

    with pytest.raises(PlayError, match="too large"):
        play("before", "2**63 - 2**62 - 1")
    assert len(play("after", "2**61 + 2**61 - 1")) == 1

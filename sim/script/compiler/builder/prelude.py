"""Parts of the language that are written in the language itself. Each is translated in place of its call.

A function here has one `return`, at its end.
"""

from typing import Any

from sim.script.runtime.basics import Fault


def unset() -> Any:
    """Stands for a value that is set before it is read, where the translator could not prove that."""


def fail(fault: Fault, *details: int) -> None:
    """Stops the run."""


def total(items: Any, start: Any) -> Any:
    result = start
    for item in items:
        result = result + item
    return result


def count(items: Any, wanted: Any) -> Any:
    result = 0
    for item in items:
        if wanted(item):
            result += 1
    return result


def exists(items: Any, wanted: Any) -> Any:
    result = False
    for item in items:
        if wanted(item):
            result = True
            break
    return result


def select(items: Any, wanted: Any) -> Any:
    return [item for item in items if wanted(item)]


def transformed(items: Any, transform: Any) -> Any:
    return [transform(item) for item in items]


def distinct(items: Any) -> Any:
    result = []
    for item in items:
        if item not in result:
            result.append(item)
    return result


def first_index(items: Any, wanted: Any) -> Any:
    result = None
    for index, item in enumerate(items):
        if wanted(item):
            result = index
            break
    return result


def best(items: Any, key: Any, is_better: Any, default: Any, has_default: Any) -> Any:
    result, best_key, is_first = default, unset(), True
    for item in items:
        own_key = key(item)
        if is_first or is_better(own_key, best_key):
            result, best_key, is_first = item, own_key, False
    if is_first and not has_default:
        fail(Fault.NOTHING_TO_COMPARE)
    return result


def in_order(items: Any, key: Any, comes_before: Any) -> Any:
    """An insertion sort, which keeps equal items in their order, as Python's does."""
    result: Any = []
    for item in items:
        own_key, index = key(item), len(result)
        while index > 0 and comes_before(own_key, key(result[index - 1])):
            index -= 1
        result.insert(index, item)
    return result


def repeated(items: Any, times: Any) -> Any:
    return [item for _ in range(times) for item in items]


def are_equal(first: Any, second: Any) -> Any:
    return len(first) == len(second) and all(one == other for one, other in zip(first, second))  # noqa: B905


def first_difference(first: Any, second: Any) -> Any:
    """The length of what they begin with alike."""
    index = 0
    while index < len(first) and index < len(second) and first[index] == second[index]:
        index += 1
    return index


def stepped(items: Any, start: Any, stop: Any, step: Any) -> Any:
    """items[start:stop:step]"""
    lowest, highest = (0, len(items)) if step > 0 else (-1, len(items) - 1)
    first, last = (lowest, highest) if step > 0 else (highest, lowest)
    if start is not None:
        first = max(start + len(items), lowest) if start < 0 else min(start, highest)
    if stop is not None:
        last = max(stop + len(items), lowest) if stop < 0 else min(stop, highest)
    return [items[index] for index in range(first, last, step)]


def require_equal_lengths(rows: Any, is_strict: Any) -> None:
    for row in rows:
        if is_strict and len(row) != len(rows[0]):
            fail(Fault.UNPACKING, len(rows[0]), len(row))


def transposed(rows: Any) -> Any:
    count = min([len(row) for row in rows], default=0)
    return [tuple(row[index] for row in rows) for index in range(count)]


def have_equal_places(first: Any, second: Any) -> Any:
    return len(first) == len(second) and all(first[place] == second[place] for place in range(len(first)))


def have_same_items(first: Any, second: Any) -> Any:
    return all(item in second for item in first) and all(item in first for item in second)


def is_subset(first: Any, second: Any) -> Any:
    return all(item in second for item in first)


def among(items: Any, others: Any, is_wanted: Any) -> Any:
    return [item for item in items if (item in others) == is_wanted]


def have_same_entries(first: Any, second: Any) -> Any:
    return len(first) == len(second) and all(
        key in second and second[key] == own for key, own in first.items()
    )


def have_same_counts(first: Any, second: Any) -> Any:
    return all(second[key] == first[key] for key in first) and all(
        second[key] == first[key] for key in second
    )


def put_pairs(entries: Any, pairs: Any) -> None:
    for key, value in pairs:
        entries[key] = value


def count_each(counts: Any, items: Any, sign: Any) -> None:
    for item in items:
        counts[item] += sign


def add_counts(counts: Any, pairs: Any, sign: Any) -> None:
    for key, number in pairs:
        counts[key] += sign * number


def combine_counts(result: Any, first: Any, second: Any, combine: Any) -> None:
    for key in [*first, *second]:
        if (number := combine(first[key], second[key])) > 0:
            result[key] = number


def most_common(counts: Any) -> Any:
    return sorted(counts.items(), key=lambda entry: entry[1], reverse=True)


def elements(counts: Any) -> Any:
    return [key for key, number in counts.items() for _ in range(number)]


def deal(source: Any, hands: Any, players: Any, rounds: Any) -> None:
    for _ in range(rounds):
        for player in players:
            if not player.is_out:
                hands[player].draw(source)


def choose_several(options: Any, fewest: Any, most: Any, choose: Any, take_out: Any) -> Any:
    left, chosen = list(options), []
    if fewest >= len(left) and most >= len(left):
        chosen, left = list(left), []
    while left and len(chosen) < most:
        option = choose(left, len(chosen) >= fewest)
        if option is None:
            break
        take_out(left, option)
        chosen.append(option)
    return chosen


def choose_together(players: Any, is_open: Any, seal: Any, unseal: Any) -> Any:
    while is_open():
        for player in players:
            seal(player)
    return [unseal(player) for player in players]


def choose_among_remaining(players: Any, is_open: Any, seal: Any, unseal: Any) -> Any:
    while is_open():
        for player in players:
            seal(player)
    return [None if player.is_out else unseal(player) for player in players]


def first(items: Any, default: Any, has_default: Any) -> Any:
    result, is_found = default, False
    for item in items:
        result, is_found = item, True
        break
    if not is_found and not has_default:
        fail(Fault.NOTHING_TO_COMPARE)
    return result


def total_of(items: Any, amount: Any) -> Any:
    return sum(amount(item) for item in items)


def picked_out(items: Any, indexes: Any) -> Any:
    return [items[index] for index in indexes]


def lines(count: Any, length: Any, place_at: Any, present: Any) -> Any:
    return [
        [present(place_at(line, along)) for along in range(length) if place_at(line, along) is not None]
        for line in range(count)
    ]


def regions(board: Any, kinds: Any, take_region: Any) -> Any:
    return [take_region(place) for place in board if kinds[place.number] is not None]


def majority(players: Any, strength: Any) -> Any:
    strengths = [strength(player) for player in players]
    most = max(strengths)
    return [player for player in players if strengths[player] == most and most > 0]


def ranking(players: Any, strength: Any) -> Any:
    strengths = [strength(player) for player in players]
    return [
        [player for player in players if strengths[player] == own]
        for own in sorted({own for own in strengths if own > 0}, reverse=True)
    ]


def create_each(rows: Any, count_of: Any, create: Any) -> None:
    """A row without copies has been taken out of the game."""
    for row in rows:
        if row.copies:
            create(row, count_of(row))


def build_deck(player: Any, name: Any, pool: Any, deck: Any, size: Any, at_random: Any) -> None:
    if at_random:
        deck.draw(pool, size)
    else:
        for _ in range(size):
            player.choose(name, pool).move_to(deck)


def chance(rows: Any, copies_that_fit: Any, test: Any) -> Any:
    passing, possible = 0, 0
    for row in rows:
        if copies := copies_that_fit(row):
            possible += copies
            passing += copies if test(row) else 0
    return passing / max(possible, 1)

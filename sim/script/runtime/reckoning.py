"""What a seat can make of its clues, for a learned player's inputs. `script/inputs/clues.py` calls these.

`seen.of_rows` holds each row's measures. A mean is told in tenths, and only an exact 0 or 1 counts as that.
"""

from typing import Any

from sim.kernel.bits import lowest_bit, without_lowest_bit
from sim.kernel.hooks import inline
from sim.kernel.inputs import Seen, note_step, note_value
from sim.kernel.memory import working_list
from sim.script.runtime.basics import KNOWN, NONE, Facts, Position
from sim.script.runtime.clues import MOST_TRAITS, clue_on, copies_that_fit
from sim.script.runtime.placing import filled_words, next_member
from sim.script.runtime.seeing import group_of

MOST_MEASURES = 4
HIGHEST_MEAN = 48


def see_clues(
    position: Position, facts: Facts, viewer: int, seen: Seen, strides: Any, zones: int, first: int
) -> None:
    """By zone and trait, the cards known to lack it: to the viewer, or if in sight to their owner."""
    counts = working_list(MOST_TRAITS)
    for zone in range(zones):
        seat = facts.owner[zone] if facts.seen_by[zone] >> viewer & 1 else viewer
        if seat == NONE or facts.seen_by[zone] >> seat & 1:
            continue
        met, words, passed = 0, filled_words(position, zone), 0
        while words:
            card, words, passed = next_member(position, zone, words, passed)
            clue = clue_on(position, seat, card)
            while clue:
                bit, clue = lowest_bit(clue), without_lowest_bit(clue)
                counts[bit] = counts[bit] + 1 if met >> bit & 1 else 1
                met |= 1 << bit
        while met:
            bit, met = lowest_bit(met), without_lowest_bit(met)
            note_value(seen, first + group_of(facts, viewer, zone, strides) * MOST_TRAITS + bit, counts[bit])


@inline
def _reckon(
    position: Position, facts: Facts, seat: int, seen: Seen, card: int, count: int, means: Any
) -> None:
    possible = 0
    for measure in range(count):
        means[measure] = 0
    for row in range(facts.row_count):
        copies = copies_that_fit(position, facts, seat, card, row)
        possible += copies
        for measure in range(count if copies else 0):
            means[measure] += copies * seen.of_rows[MOST_MEASURES * row + measure]
    for measure in range(count):
        total = min(max(means[measure], 0), HIGHEST_MEAN * possible)
        means[measure] = min(max(10 * total // max(possible, 1), int(total > 0)), HIGHEST_MEAN)


def see_card(
    position: Position, facts: Facts, seat: int, seen: Seen, card: int, count: int, first: int
) -> None:
    means = working_list(MOST_MEASURES)
    _reckon(position, facts, seat, seen, card, count, means)
    for measure in range(count):
        note_value(seen, first + measure, means[measure])


def see_hand(
    position: Position,
    facts: Facts,
    viewer: int,
    seen: Seen,
    zone: int,
    count: int,
    first: int,
    first_best: int,
) -> None:
    means, best = working_list(MOST_MEASURES), working_list(MOST_MEASURES)
    for measure in range(count):
        best[measure] = 0
    words, passed = filled_words(position, zone), 0
    while words:
        card, words, passed = next_member(position, zone, words, passed)
        _reckon(position, facts, facts.owner[zone], seen, card, count, means)
        for measure in range(count):
            value = seen.of_rows[MOST_MEASURES * facts.row[card] + measure]
            value = min(max(value, 0), 2) if position.pool[viewer, card] == KNOWN else 0
            note_step(seen, first + 3 * measure + value, means[measure], 1.0)
            best[measure] = max(best[measure], means[measure])
    for measure in range(count):
        note_value(seen, first_best + measure, best[measure])

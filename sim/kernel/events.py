"""Notes what happens in a real game, in a log that lies outside its state.

The loop turns noting off while an agent thinks, so the games that a search imagines note nothing. Outside the
sample it stays off, and each note costs one test of a flag. `engine/events.py` reads the log.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from sim.errors import PlayError
from sim.kernel.hooks import hook, inline, never_inline, stays_in_bounds
from sim.kernel.vectors import BY_ADDRESS, words_at
from sim.model.game import Rules, State

Log = Any
NOTING_FIELDS = {"_is_noting": np.bool_, "_log": BY_ADDRESS}

HAS_EVENTS = hook("has_events")
# notes_of(rules) gives the record that has the NOTING_FIELDS: the rules, or one of their tables.
notes_of = hook("notes_of")
# note_counters(state, rules, log) notes each seat's score and counters.
_note_counters = hook("note_counters")
_ZONE_COUNT = hook("zone_count")

NO_SEAT = NO_ZONE = -1
# A counter is noted in millionths, so that fractions fit a log of whole numbers.
COUNTER_SCALE = 1_000_000


class Event(IntEnum):
    """What happened to a card."""

    DEALT = 1
    TURNED_UP = 2
    OFFERED = 3
    TAKEN = 4
    PLAYED = 5
    UNANSWERED = 6


class OwnEvent(IntEnum):
    """What only the engine notes."""

    MOVED = 7
    DECLINED = 8
    COUNTER = 9
    # The game has reached its limit of events, and the rest of it is not noted.
    CUT_SHORT = 10


# The events whose place is a zone. That of any other is a decision.
AT_A_ZONE = (Event.DEALT, Event.TURNED_UP, OwnEvent.MOVED)


class Form(IntEnum):
    """What an event's name stands for."""

    NOTHING = 0
    CARD = 1
    TEXT = 2
    NUMBER = 3
    PLAYER = 4
    PAIR = 5
    TRIPLE = 6
    COUNTER = 7
    # Any other option of a script, such as a list.
    VALUE = 8


class Header(IntEnum):
    """The first words of a log."""

    # Where the next event goes, where this game's must stop, and the end of the log.
    END = 0
    LIMIT = 1
    ROOM = 2
    WORDS_A_GAME = 3
    # A bit for each kind of event that is wanted.
    KINDS = 4
    GAME = 5
    ROUND = 6
    # The events of one decision share a moment, and so do the cards of one deal.
    MOMENT = 7
    # Where the counters of the last round begin and end.
    COUNTERS_START = 8
    COUNTERS_END = 9
    # The rest serves `script/runtime/recording.py`.
    DRAWN_CARD = 10
    SHUFFLED_END = 11
    SHUFFLED_ROOM = 12
    SHUFFLED_START = 13


HEADER_WORDS = len(Header)
# An event's words. `place` is a decision's name or a zone.
EVENT_FIELDS = ("game", "round", "moment", "kind", "seat", "form", "name", "place", "value")
EVENT_WORDS = len(EVENT_FIELDS)
NO_VALUE = -1


@inline
def is_noting(rules: Rules) -> bool:
    return rules._is_noting


@never_inline
@stays_in_bounds
def write(log: Log, kind: int, seat: int, form: int, name: int, place: int, value: int) -> None:
    end = log[Header.END]
    if end >= log[Header.LIMIT] or not log[Header.KINDS] >> kind & 1:
        return
    if end + EVENT_WORDS == log[Header.LIMIT]:
        kind, seat, form = OwnEvent.CUT_SHORT, NO_SEAT, Form.NOTHING
    game, round_number, moment = log[Header.GAME], log[Header.ROUND], log[Header.MOMENT]
    for word in (game, round_number, moment, kind, seat, form, name, place, value):
        log[end], end = word, end + 1
    log[Header.END] = end


@inline
def note(rules: Rules, event: int, seat: int, card: int, zone: int = NO_ZONE) -> None:
    """Record what happens to one of the game's `noted_cards`. A seat of -1 is nobody.

    `zone` is the place in the game's `zones` where a card that is dealt or turned up comes to lie.
    """
    if is_noting(rules):
        _note_card(rules, event, seat, card, zone)


def _note_card(rules: Rules, event: int, seat: int, card: int, zone: int) -> None:
    if not (Event.DEALT <= event <= Event.UNANSWERED and NO_SEAT <= seat < rules.players):
        raise PlayError("note(rules, event, seat, card) needs an Event, and a seat from 0, or -1 for nobody.")
    is_at_a_zone = event <= Event.TURNED_UP
    if not NO_ZONE <= zone < (_ZONE_COUNT if is_at_a_zone else 0):
        raise PlayError("The zone in note(…) is a place in the game's zones, for a card dealt or turned up.")
    write(words_at(rules._log), event, seat, Form.CARD, card, zone if is_at_a_zone else 0, NO_VALUE)


def write_counter(log: Log, counter: int, seat: int, value: float) -> None:
    if abs(value) < 1e12:
        write(log, OwnEvent.COUNTER, seat, Form.COUNTER, counter, 0, round(value * COUNTER_SCALE))


@inline
def has_room_for_a_game(log: Log) -> bool:
    return log[Header.END] + log[Header.WORDS_A_GAME] <= log[Header.ROOM]


def begin_noting(log: Log, game: int) -> None:
    log[Header.GAME], log[Header.ROUND], log[Header.MOMENT] = game, 0, 1
    log[Header.LIMIT] = log[Header.END] + log[Header.WORDS_A_GAME]
    log[Header.DRAWN_CARD], log[Header.SHUFFLED_END] = -1, log[Header.SHUFFLED_START]
    for word in range(HEADER_WORDS, log[Header.SHUFFLED_START]):
        log[word] = 0


@never_inline
def end_round(state: State, rules: Rules) -> None:
    """Round 0 is the set-up."""
    log = words_at(notes_of(rules)._log)
    log[Header.COUNTERS_START] = log[Header.END]
    if log[Header.KINDS] >> OwnEvent.COUNTER & 1:
        _note_counters(state, rules, log)
    log[Header.COUNTERS_END] = log[Header.END]
    log[Header.ROUND] += 1
    log[Header.MOMENT] += 1


def reopen_empty_round(log: Log) -> None:
    """For a game that has just counted its last round: the final scoring then belongs to that round."""
    if log[Header.ROUND] > 1 and log[Header.COUNTERS_END] == log[Header.END] < log[Header.LIMIT]:
        log[Header.END] = log[Header.COUNTERS_START]
        log[Header.ROUND] -= 1

"""What a game can note, and the log that a simulator notes it in."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from sim.kernel import events
from sim.kernel.events import EVENT_FIELDS, EVENT_WORDS, HEADER_WORDS, Event, Form, Header, OwnEvent
from sim.kernel.generated import generated_function
from sim.kernel.hooks import inline
from sim.model.contents import NotedCard, unlisted_card
from sim.model.game import Game, Rules

EVENT = np.dtype([(name, np.int64) for name in EVENT_FIELDS])
ALL_KINDS = (*Event, *OwnEvent)
_BATCH_EVENTS = 100_000


def require_known_cards(game: Game, cards: Mapping[int, NotedCard], noted: np.ndarray) -> None:
    numbers = noted["name"][noted["form"] == Form.CARD]
    if len(unlisted := numbers[~np.isin(numbers, list(cards))]):
        raise unlisted_card(game.name, int(unlisted.min()))


def keys_of(noted: np.ndarray, *fields: str) -> np.ndarray:
    """A number for each event, which is the same for those that agree in these fields."""
    keys = np.zeros(len(noted), np.uint64)
    for name in fields:
        keys = (keys + noted[name].astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    return keys


def bindings(game: Game) -> dict[str, Any]:
    note_counters = generated_function(
        "note_counters", "_state, _rules, _log", _counter_lines(game), write_counter=events.write_counter
    )
    return {
        "has_events": game.has_events,
        "zone_count": len(game.zones),
        "notes_of": _rules_themselves,
        "note_counters": note_counters,
        "loop_ends_rounds": True,
        "counts_own_rounds": False,
        "round_is_a_lap": not game.counts_length or game.length_unit in ("turns", "moves"),
    }


@inline
def _rules_themselves(rules: Rules) -> Any:
    return rules


def _counter_lines(game: Game) -> Iterator[str]:
    """A counter of the whole table is noted once, for the seat -1."""
    for number, counter in enumerate(game.counters):
        yield f"for _seat in {'range(_rules.players)' if counter.per_seat else 'range(-1, 0)'}:"
        yield f"    write_counter(_log, {number}, _seat, 1.0 * {counter.code})"


class EventLog:
    """Room for a batch of games. A game with more than `most_a_game` events is cut short."""

    def __init__(self, game: Game, most_a_game: int, kinds: Iterable[int] = ALL_KINDS) -> None:
        # Between the header and the events, a script has words for each zone and for shuffled cards.
        cleared, further = game.adapter.log_room()
        shuffled = HEADER_WORDS + cleared
        self._start = shuffled + further
        # Memory is taken only as the log is filled.
        self.words = words = np.empty(self._start + EVENT_WORDS * (most_a_game + _BATCH_EVENTS), np.int64)
        words[:shuffled] = 0
        words[Header.ROOM], words[Header.WORDS_A_GAME] = len(words), EVENT_WORDS * most_a_game
        words[Header.KINDS] = sum(1 << kind for kind in set(kinds))
        words[Header.SHUFFLED_START], words[Header.SHUFFLED_ROOM] = shuffled, self._start

    def clear(self) -> None:
        self.words[Header.END] = self._start

    @property
    def events(self) -> np.ndarray:
        """A view, which the next batch overwrites."""
        return self.words[self._start : self.words[Header.END]].view(EVENT)

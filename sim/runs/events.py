"""The long table of what happened in a run's first games. docs/run-format.md describes it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from sim.engine.events import EventLog
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.kernel.events import AT_A_ZONE, COUNTER_SCALE, NO_ZONE, Event, Form, OwnEvent
from sim.model.contents import unlisted_card
from sim.model.game import Game
from sim.model.texts import text_of
from sim.runs.arrays import as_numpy, numbers, portable_writer, text

# Unless the user says: so many games of each variant, but no more than the second number in all.
USUAL_GAMES, USUAL_GAMES_IN_ALL = 1_000, 5_000
MOST_GAMES_IN_ALL = 1_000_000
MOST_EVENTS_A_GAME = 20_000

_TEXT = pa.dictionary(pa.int32(), pa.string())
_TYPES = {
    "variant": _TEXT,
    "game": pa.int64(),
    "round": pa.int32(),
    "seat": pa.int32(),
    "event": _TEXT,
    "name": _TEXT,
    "place": _TEXT,
}
SCHEMA = pa.schema([*(pa.field(name, kind, False) for name, kind in _TYPES.items()), ("value", pa.float64())])
_EVENT_NAMES = ["", *(kind.name.lower() for kind in (*Event, *OwnEvent))]


def sample_size(wanted: int | None, variants: Sequence[Variant]) -> int:
    """How many games of each variant have their events stored."""
    if not variants[0].game.has_events:
        return 0
    if wanted is None:
        return min(USUAL_GAMES, USUAL_GAMES_IN_ALL // len(variants))
    if wanted * len(variants) > MOST_GAMES_IN_ALL:
        raise InputError(
            f"A run stores the events of {MOST_GAMES_IN_ALL:,} games at most, over all its variants. Choose "
            f"--events {MOST_GAMES_IN_ALL // len(variants)} or fewer."
        )
    return wanted


class EventWriter:
    """One part's events, encoded a batch at a time, so that they are never all in memory."""

    def __init__(self, game: Game) -> None:
        self.log, self._sink = EventLog(game, MOST_EVENTS_A_GAME), pa.BufferOutputStream()
        # The long runs of one round pack as well without a dictionary, and sooner.
        self._writer = portable_writer(self._sink, SCHEMA, [name for name in _TYPES if name != "round"])

    def keep_batch(self, variant: Variant) -> None:
        if len(noted := self.log.events):
            self._writer.write_batch(_as_batch(variant, noted))

    def finish(self, stamp: dict[bytes, bytes]) -> bytes:
        self._writer.add_key_value_metadata(stamp)
        self._writer.close()
        return self._sink.getvalue().to_pybytes()


def _as_batch(variant: Variant, noted: np.ndarray) -> pa.RecordBatch:
    kinds = np.ascontiguousarray(noted["kind"])
    is_counter = np.packbits(kinds == OwnEvent.COUNTER, bitorder="little")
    values = [pa.py_buffer(is_counter), pa.py_buffer(noted["value"] / COUNTER_SCALE)]
    columns = [
        text([variant.name], np.zeros(len(noted), np.int32)),
        numbers(noted["game"], "int64"),
        numbers(noted["round"], "int32"),
        numbers(noted["seat"] + 1, "int32"),
        text(_EVENT_NAMES, kinds),
        _names(variant, noted),
        _places(variant.game, kinds, noted["place"]),
        pa.Array.from_buffers(pa.float64(), len(noted), values),
    ]
    return pa.RecordBatch.from_arrays(columns, schema=SCHEMA)


def _names(variant: Variant, noted: np.ndarray) -> pa.Array:
    cards, counters = variant.game.card_set(variant.values).cards, variant.game.counters

    def card_name(number: int) -> str:
        # It is asked once for each card, which is quicker than checking every event.
        if number not in cards:
            raise unlisted_card(variant.game.name, number)
        return cards[number].name

    words: dict[int, Callable[[int], str]] = {
        Form.CARD: card_name,
        Form.TEXT: text_of,
        **variant.game.adapter.option_words,
        Form.COUNTER: lambda number: counters[number].name,
    }
    return _in_words(noted["form"], noted["name"], words)


def _places(game: Game, kinds: np.ndarray, places: np.ndarray) -> pa.Array:
    is_a_zone = np.isin(np.arange(len(_EVENT_NAMES)), AT_A_ZONE)[kinds]
    return _in_words(
        is_a_zone, places, {False: text_of, True: lambda zone: "" if zone == NO_ZONE else game.zones[zone]}
    )


def _in_words(forms: np.ndarray, codes: np.ndarray, words: Mapping[Any, Callable[[int], str]]) -> pa.Array:
    """Each code is put into words by the function for its form, and is left blank where there is none."""
    encoded = numbers(codes, "int64").dictionary_encode()
    distinct, pairs = encoded.dictionary.to_pylist(), as_numpy(encoded.indices) * len(Form) + forms
    is_met = np.zeros(len(distinct) * len(Form), bool)
    is_met[pairs] = True
    met = (divmod(pair, len(Form)) for pair in np.flatnonzero(is_met).tolist())
    names = [words[form](distinct[place]) if form in words else "" for place, form in met]
    return text(names, (np.cumsum(is_met, dtype=np.int32) - 1).take(pairs))

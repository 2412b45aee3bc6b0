"""What a game can note, and the log that a simulator notes it in."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from sim.engine.generated import generated_function
from sim.errors import InputError, PlayError
from sim.kernel import events
from sim.kernel.events import EVENT_FIELDS, EVENT_WORDS, HEADER_WORDS, Event, Form, Header, OwnEvent
from sim.kernel.hooks import inline
from sim.model.game import Game, Rules
from sim.model.parameters import Values
from sim.model.records import NotedCard
from sim.script.game import Script
from sim.script.inputs import distinct_names
from sim.script.runtime.recording import STOCK_WORDS
from sim.script.translation.counters import stored_at

EVENT = np.dtype([(name, np.int64) for name in EVENT_FIELDS])
ALL_KINDS = (*Event, *OwnEvent)
SCORE = "score"
# A counter with more places than this for each seat is a board, and no curve.
MOST_PLACES = 8
MAX_NOTED_CARDS = 10_000
_SHUFFLED_WORDS = 65_536
_BATCH_EVENTS = 100_000


@dataclass(frozen=True)
class NotedCounter:
    name: str
    per_seat: bool
    # Python for its value, in terms of `_state`, `_position` and `_seat`.
    code: str


@cache
def counters_of(game: Game) -> list[NotedCounter]:
    """The score comes first, unless it says nothing until the end."""
    found = [NotedCounter(SCORE, True, "_state.score[_seat]")] if game.tracks_lead else []
    if not isinstance(game, Script):
        for column in game.columns:
            if column.by_round:
                code = f"_state.{column.name}[_seat]" if column.per_seat else f"_state.{column.name}"
                found.append(NotedCounter(column.name, column.per_seat, code))
        return found
    for item in game.program.context.declared.inventory.counters:
        per_seat = item.component.per_player
        each = item.places // item.sizes[0] if per_seat else item.places
        if isinstance(item.component.start, int | float) and each <= MOST_PLACES:
            for place, label in zip(range(each), item.labels(), strict=False):
                offset = f"_seat * {each} + {place}" if per_seat else str(place)
                found.append(NotedCounter(label, per_seat, stored_at(item, offset)))
    return found


def has_events(game: Game) -> bool:
    return bool(isinstance(game, Script) or game.noted_cards or counters_of(game))


def cards_of(game: Game, values: Values) -> Mapping[int, NotedCard]:
    """By the numbers that events know them by, which for a script are the rows of its card list."""
    if isinstance(game, Script):
        return dict(enumerate(map(NotedCard, distinct_names(game.card_rules.deck_for(values).names))))
    cards = game.noted_cards(values) if game.noted_cards else {}
    is_well_formed = isinstance(cards, Mapping) and all(
        isinstance(number, int | np.integer) and 0 <= number < MAX_NOTED_CARDS and isinstance(card, NotedCard)
        for number, card in cards.items()
    )
    if not is_well_formed:
        raise InputError(
            f'noted_cards in {game.name} must return a dict such as {{0: NotedCard("Ace")}}, with numbers '
            f"from 0 to {MAX_NOTED_CARDS - 1:,}."
        )
    return cards


def require_known_cards(game: Game, cards: Mapping[int, NotedCard], noted: np.ndarray) -> None:
    for number in np.unique(noted["name"][noted["form"] == Form.CARD]).tolist():
        if number not in cards:
            raise PlayError(f"{game.name} notes card {number}, which its noted_cards do not list. Add it.")


def bindings(game: Game) -> dict[str, Any]:
    is_script = isinstance(game, Script)
    counts_own_rounds = isinstance(game, Script) and "own" in game.program.context.found.length_counters
    note_counters = generated_function(
        "note_counters", "_state, _rules, _log", _counter_lines(game), write_counter=events.write_counter
    )
    return {
        "has_events": has_events(game),
        "notes_of": _facts_of if is_script else _rules_themselves,
        "note_counters": note_counters,
        "loop_ends_rounds": not is_script,
        "counts_own_rounds": counts_own_rounds,
        "round_is_a_lap": not game.counts_length or game.length_unit in ("turns", "moves"),
    }


@inline
def _facts_of(rules: Rules) -> Any:
    return rules.script


@inline
def _rules_themselves(rules: Rules) -> Any:
    return rules


def _counter_lines(game: Game) -> Iterator[str]:
    """A counter of the whole table is noted once, for the seat -1."""
    if isinstance(game, Script):
        yield "_position = _state.script"
    for number, counter in enumerate(counters_of(game)):
        yield f"for _seat in {'range(_rules.players)' if counter.per_seat else 'range(-1, 0)'}:"
        yield f"    write_counter(_log, {number}, _seat, 1.0 * {counter.code})"


class EventLog:
    """Room for a batch of games. A game with more than `most_a_game` events is cut short."""

    def __init__(self, game: Game, most_a_game: int, kinds: Iterable[int] = ALL_KINDS) -> None:
        zones = len(game.program.context.declared.inventory.zones) if isinstance(game, Script) else 0
        # Between the header and the events, a script has words for each zone and for shuffled cards.
        shuffled = HEADER_WORDS + STOCK_WORDS * zones
        self._start = shuffled + (_SHUFFLED_WORDS if zones else 0)
        # Memory is taken only as the log is filled.
        self.words = words = np.zeros(self._start + EVENT_WORDS * (most_a_game + _BATCH_EVENTS), np.int64)
        words[Header.ROOM], words[Header.WORDS_A_GAME] = len(words), EVENT_WORDS * most_a_game
        words[Header.KINDS] = sum(1 << kind for kind in set(kinds))
        words[Header.SHUFFLED_START], words[Header.SHUFFLED_ROOM] = shuffled, self._start

    def clear(self) -> None:
        self.words[Header.END] = self._start

    @property
    def events(self) -> np.ndarray:
        """A view, which the next batch overwrites."""
        return self.words[self._start : self.words[Header.END]].view(EVENT)

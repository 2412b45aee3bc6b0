"""Looks for a leak within a fixed effort, and remembers the scripts in which it has found none."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.authoring.leaks.comparing import leak_between
from sim.authoring.leaks.survey import SEED, Move, Route, survey
from sim.authoring.leaks.twins import Pair
from sim.engine.engine import Mode, compiles, engine_for
from sim.engine.linker import digest
from sim.engine.user_code import is_shipped
from sim.engine.variant import Variant
from sim.errors import ExplainedError
from sim.script.game import Script


class LeakError(ExplainedError):
    """A script gives away what a seat cannot know."""


@dataclass(frozen=True)
class Effort:
    """Counts and not seconds, so that every machine comes to the same result."""

    # Decisions among which examples are picked.
    surveyed: int
    # Decisions that the twins play, always in plain Python.
    replayed: int


USUAL_EFFORT, THOROUGH_EFFORT = Effort(30_000, 400), Effort(60_000, 1_500)
_WITHOUT_COMPILING = Effort(100, 100)
# A long script gets up to so many times the effort, so that each of its routes is tried.
_FOR_ESSENTIAL_MOVES = 5
# Of the rule values that one command plays at a time, so many are searched.
_MOST_VARIANTS = 4

_SEARCHED: set[str] = set()
# By each script's fingerprint, the routes that have been tried under some rule values.
_TRIED: dict[str, set[Route]] = {}


def refuse_leaks(variants: Sequence[Variant], mode: Mode) -> None:
    """For any command that is about to play. The shipped scripts' own tests search them."""
    script = variants[0].game
    if not isinstance(script, Script) or script.resample is None or is_shipped(script.play):
        return
    distinct = list({repr(variant.values): variant for variant in variants}.values())
    # A sweep's first and last values are the likeliest to bring in a rule of their own.
    places = {round(n * (len(distinct) - 1) / (_MOST_VARIANTS - 1)) for n in range(_MOST_VARIANTS)}
    for place in sorted(places):
        _search_once(distinct[place], mode)


def _search_once(variant: Variant, mode: Mode) -> None:
    effort = USUAL_EFFORT if compiles(mode) else _WITHOUT_COMPILING
    fingerprint = digest(engine_for(variant.fitted_game, mode).fingerprint, effort, variant.players)
    key = digest(fingerprint, variant.rules_record().tobytes())
    if key in _SEARCHED:
        return
    tried = _TRIED.setdefault(fingerprint, set())
    routes = _recall(key) if compiles(mode) else None
    if routes is None:
        moves = [move for move in survey(variant, mode, effort.surveyed) if move.route not in tried]
        compare_twins(variant, moves, effort.replayed)
        routes = {move.route for move in moves}
        if compiles(mode):
            _remember(key, routes)
    tried |= routes
    _SEARCHED.add(key)


def compare_twins(variant: Variant, moves: Sequence[Move], decisions: int) -> int:
    """Raise LeakError, or else return how many pairs of games looked alike and were alike."""
    script = variant.game
    assert isinstance(script, Script)
    chance, compared = random.Random(SEED), 0
    pairs = [Pair(variant, seat, chance) for seat in range(variant.players)]
    for move, seat in _with_seats(moves, variant.players):
        allowed = decisions * (_FOR_ESSENTIAL_MOVES if move.is_essential and seat == move.next_seat else 1)
        if sum(pair.steps for pair in pairs) >= allowed:
            continue
        pair = pairs[seat]
        for _ in pair.lookalikes(move):
            if message := leak_between(script, pair.real, pair.twin):
                raise LeakError(message)
            compared += 1
    return compared


def _with_seats(moves: Sequence[Move], players: int) -> Iterator[tuple[Move, int]]:
    """Most leaks are to the seat that decides next. Each move is tried for that one, then for another."""
    for is_essential in (True, False):
        own = [move for move in moves if move.is_essential == is_essential]
        yield from ((move, move.next_seat) for move in own)
        for number, move in enumerate(own if players > 1 else ()):
            yield move, (move.next_seat + 1 + number % (players - 1)) % players


def _path(key: str) -> Path:
    # Imported late: it loads numba, which a game in plain Python can do without.
    from sim.engine import cache_files

    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return cache_files.cache_folder() / "kernels" / digest(key, sources)


def _recall(key: str) -> Any:
    from sim.engine import cache_files

    return cache_files.load(_path(key))


def _remember(key: str, routes: set[Route]) -> None:
    from sim.engine import cache_files

    cache_files.save(_path(key), routes)

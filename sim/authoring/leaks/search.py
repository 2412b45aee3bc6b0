"""Looks for a leak within a fixed effort, and remembers the scripts in which it has found none."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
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


_USUAL_EFFORT = Effort(30_000, 400)
EFFORT_WITHOUT_COMPILING = Effort(100, 200)
# A long script gets up to so many times the effort, so that each of its routes is tried.
_FOR_ESSENTIAL_MOVES, _FOR_OTHER_SEATS = 5, 2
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
    effort = _USUAL_EFFORT if compiles(mode) else EFFORT_WITHOUT_COMPILING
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
    for move, seat, effort in _tries(moves, variant.players):
        if sum(pair.steps for pair in pairs) >= effort * decisions:
            if effort == 1:
                break
            continue
        pair = pairs[seat]
        for _ in pair.lookalikes(move):
            if message := leak_between(script, pair.real, pair.twin):
                raise LeakError(message)
            compared += 1
    return compared


def _tries(moves: Sequence[Move], players: int) -> Iterator[tuple[Move, int, int]]:
    """Each move with a seat, and the multiple of the effort up to which that is tried. It has no end."""
    # Most leaks are to the seat that decides next.
    essential = [move for move in moves if move.is_essential]
    yield from ((move, move.next_seat, _FOR_ESSENTIAL_MOVES) for move in essential)
    for move in (move for move in essential if move.is_novel):
        yield from ((move, seat, _FOR_OTHER_SEATS) for seat in range(players) if seat != move.next_seat)
    for lap in count() if moves else ():
        for number, move in enumerate(moves):
            if lap or not move.is_essential:
                yield move, move.next_seat, 1
            if players > 1:
                yield move, (move.next_seat + 1 + (lap + number) % (players - 1)) % players, 1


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

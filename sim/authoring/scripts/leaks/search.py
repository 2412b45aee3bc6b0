"""Looks for a leak within a fixed effort, and remembers the scripts in which it has found none."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path

from sim.authoring.scripts.leaks.comparing import leak_between
from sim.authoring.scripts.leaks.survey import SEED, Move, Route, survey
from sim.authoring.scripts.leaks.twins import GameAndTwin
from sim.engine import cache_files
from sim.engine.engine import Mode, compiles, engine_for
from sim.engine.linker import digest
from sim.engine.user_code import is_shipped
from sim.engine.variant import Variant
from sim.errors import ExplainedError
from sim.inputs.cell_keys import CellKey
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


_USUAL_EFFORT = Effort(20_000, 250)
# For further rules or cards of a script that has been searched. Only routes that are new are then tried.
_FURTHER_EFFORT = Effort(3_000, 100)
EFFORT_WITHOUT_COMPILING = Effort(100, 200)
# A long script gets up to so many times the effort, so that each of its routes is tried.
_FOR_ESSENTIAL_MOVES, _FOR_OTHER_SEATS = 5, 2
# Of the variants that one command plays at a time, so many are searched.
_MOST_VARIANTS = 8


@dataclass
class _Searched:
    """What has been searched of one script, and found clean."""

    variants: set[str] = field(default_factory=set)
    routes: set[Route] = field(default_factory=set)


_SEARCHED: dict[str, _Searched] = {}


def refuse_leaks(variants: Sequence[Variant], mode: Mode) -> None:
    """For a command that is about to play. The compiler clears many scripts, and tests cover ours."""
    script = variants[0].game
    if not isinstance(script, Script) or script.program.suspect is None or is_shipped(script.play):
        return
    distinct = {_outline(script, variant): variant for variant in reversed(variants)}
    for outline, variant in [*reversed(distinct.items())][:_MOST_VARIANTS]:
        key = digest(engine_for(variant.fitted_game, mode).fingerprint, _own_source())
        if key not in _SEARCHED:
            _SEARCHED[key] = (_recalled(key) if compiles(mode) else None) or _Searched()
        if outline not in (searched := _SEARCHED[key]).variants:
            _search(variant, mode, searched)
            searched.variants.add(outline)
            if compiles(mode):
                _remember(key, searched)


def _outline(script: Script, variant: Variant) -> str:
    """What may bring other lines of a script into play. Of a number, only whether it is 0 counts."""
    values = {
        name: bool(value) if isinstance(value, int | float) else getattr(value, "sha256", value)
        for name, value in variant.values.items()
        if not isinstance(name, CellKey) or isinstance(value, str)
    }
    return digest(variant.players, values, [file.sha256 for file in script.card_files.values()])


def _search(variant: Variant, mode: Mode, searched: _Searched) -> None:
    effort = _FURTHER_EFFORT if searched.variants else _USUAL_EFFORT
    effort = effort if compiles(mode) else EFFORT_WITHOUT_COMPILING
    moves = [move for move in survey(variant, mode, effort.surveyed) if move.route not in searched.routes]
    compare_twins(variant, moves, effort.replayed)
    searched.routes |= {move.route for move in moves}


def compare_twins(variant: Variant, moves: Sequence[Move], decisions: int) -> int:
    """Raise LeakError, or else return how many pairs of games looked alike and were alike."""
    script = variant.game
    assert isinstance(script, Script)
    chance, compared = random.Random(SEED), 0
    pairs = [GameAndTwin(variant, seat, chance) for seat in range(variant.players)]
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


@cache
def _own_source() -> str:
    """A better search must not trust what an earlier one has found."""
    return digest([path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))])


def _recalled(key: str) -> _Searched | None:
    return cache_files.load(cache_files.cache_folder() / "kernels" / key)


def _remember(key: str, searched: _Searched) -> None:
    cache_files.save(cache_files.cache_folder() / "kernels" / key, searched)

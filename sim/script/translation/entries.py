"""The source of the functions that the engine calls, which start and resume the translated ones."""

from collections.abc import Iterator

import numpy as np

from sim.model.game import IMPOSSIBLE, MAX_SEATS
from sim.model.scoring import NO_TEAM
from sim.model.texts import code_of
from sim.script.components import Counter
from sim.script.inventory import Item
from sim.script.runtime.basics import NONE, Fault, Reality
from sim.script.translation.context import Context, Version
from sim.script.translation.counters import stored_at
from sim.script.translation.emission import PROLOGUE
from sim.script.translation.pausing import Point
from sim.script.translation.values import slot_types

_IS_A_GUESS = f"_position.reality != {Reality.REAL:d}"


def of_game(
    context: Context, points: list[Point], tie_break: Version | None = None, team_of: Version | None = None
) -> dict[str, str]:
    guesses = list(_guessing(context))
    sources = {
        "resume": _function("resume(_state, _rules, _rng)", _resuming(context, points)),
        "setup": _function("setup(_state, _rules, _rng)", _setting_up(context)),
        "apply": _function(
            "apply(_state, _rules, _action, _rng)",
            _applying(may_be_a_guess=bool(guesses)),
        ),
        "winners": _function("winners(_state, _rules)", _finding_winners(tie_break)),
    }
    if tie_break:
        sources["break_ties"] = _function(
            "break_ties(_state, _rules, _seats)", _breaking_ties(context, tie_break)
        )
    if team_of:
        sources["find_team"] = _function("find_team(_state, _rules, _seat)", _finding_team(context, team_of))
        body = [f"return _attempt({_IS_A_GUESS}, {NO_TEAM}, find_team, (_state, _rules, _seat))"]
        sources["team_of"] = _function("team_of(_state, _rules, _seat)", body)
    if guesses:
        # How often the others have had a real choice says something about their cards.
        body = ["_state.decisions = 0", f"_position.reality = {Reality.GUESSED:d}", *guesses]
        sources["resample"] = _function("resample(_state, _rules, _seat, _rng)", body)
    return sources


def of_agent() -> dict[str, str]:
    call = "return _function0(_state, _rules, _rng, _me, _state.seat)"
    return {"choose": f"def choose(_state, _rules, _me, _rng):\n    {call}"}


def _function(signature: str, body: Iterator[str] | list[str]) -> str:
    return "\n    ".join([f"def {signature}:", PROLOGUE, *body])


def _applying(may_be_a_guess: bool) -> Iterator[str]:
    yield "_deciding.accept(_position, _action)"
    if may_be_a_guess:
        yield f"if not _attempt({_IS_A_GUESS}, 0, resume, (_state, _rules, _rng)):"
        yield f"    _state.ending = {IMPOSSIBLE}"
    else:
        yield "resume(_state, _rules, _rng)"


def _resuming(context: Context, points: list[Point]) -> Iterator[str]:
    """Each function goes on until it calls or returns, and says True when there is a decision or an end."""
    context.found.constants.append(np.array([context.reached.index(point.version) for point in points]))
    yield "_has_stopped = False"
    yield "while not _has_stopped:"
    yield "    _faults.poll()"
    yield "    _point = _stacks.pop_point(_position)"
    yield f"    _owner = _constant{len(context.found.constants) - 1}[_point]"
    for number, version in enumerate(context.reached):
        if version.pauses:
            yield f"    if _owner == {number}:"
            yield f"        _has_stopped = _function{number}(_state, _rules, _rng, _point)"
    yield "_position.rounds = 0"
    yield "return 1"


def _setting_up(context: Context) -> Iterator[str]:
    yield "_placing.fill_box(_position, _facts)"
    for item in context.declared.inventory.of_kind(Counter):
        # A new state holds zeros already.
        if number := _as_number(item.component.start):
            yield f"for _place in _range({_places(item)}):"
            yield f"    {stored_at(item, '_place')} = {str(number).replace('inf', '_math.inf')}"
    yield "_stacks.push_point(_position, 0)"
    yield "resume(_state, _rules, _rng)"


def _as_number(start: float | str | None) -> float:
    """A counter's first value, as it is stored."""
    if start is None:
        return NONE
    if isinstance(start, str):
        return code_of(start)
    return int(start) if isinstance(start, bool) else start


def _places(item: Item) -> str:
    """The places of the seats that are playing come first."""
    if item.component.per_card:
        return "_facts.card_count"
    return f"_facts.players * {item.places_per_owner}" if item.component.per_player else str(item.places)


def _guessing(context: Context) -> Iterator[str]:
    inventory = context.declared.inventory
    if inventory.hides_cards:
        yield "_resampling.resample_cards(_position, _facts, _seat, _rng)"
    if context.found.chooses_together:
        yield "_deciding.guess_sealed(_position, _seat, _rng)"
    for item in inventory.counters:
        if item.component.is_hidden:
            low, high = item.component.bounds
            is_own = item.component.seen_by == "owner"
            yield f"for _place in _range({_places(item)}):"
            yield f"    if _place // {item.places_per_owner} != _seat:" if is_own else "    if True:"
            yield f"        {stored_at(item, '_place')} = {low} + _below(_rng, {high - low + 1})"


def _asked_of_seat(context: Context, version: Version) -> str:
    return f"_function{context.reached.index(version)}(_state, _rules, _position.idle_stream, _seat)"


def _finding_team(context: Context, team_of: Version) -> Iterator[str]:
    yield f"_name = {_asked_of_seat(context, team_of)}"
    for place, name in enumerate(context.declared.seating.teams):
        yield f"if _name == {code_of(name)}:"
        yield f"    return {place}"
    yield f"if _name != {NONE} and _name != 0:"
    yield f"    _faults.fail({Fault.NO_SUCH_TEAM:d}, 0, _name)"
    yield f"return {NO_TEAM}"


def _finding_winners(tie_break: Version | None) -> Iterator[str]:
    yield "_seats = _turns.leaders(_state, _rules)"
    if tie_break:
        yield f"_seats = _attempt({_IS_A_GUESS}, _seats, break_ties, (_state, _rules, _seats))"
    yield "return _seats"


def _breaking_ties(context: Context, tie_break: Version) -> Iterator[str]:
    """Each number that the tie-break returns narrows `_seats` in turn, while several are left."""
    call, parts = _asked_of_seat(context, tie_break), len(list(slot_types(tie_break.result)))
    for part in range(parts):
        value = f"{call}[{part}]" if parts > 1 else call
        yield "if _seats & (_seats - 1) and not _position.named_winners:"
        yield f"    _values = _scratch_reals({MAX_SEATS})"
        yield "    for _seat in _range(_facts.players):"
        yield f"        _values[_seat] = {value}"
        yield "    _seats = _turns.best_of(_seats, _values)"
    yield "return _seats"

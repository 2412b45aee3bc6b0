"""Plays one stored game again, a decision at a time, and checks it against its row."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.authoring.explain import describe_error
from sim.authoring.narrated import NarratedGame
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant
from sim.errors import InputError, PlayError
from sim.kernel.interpreted import snapshot
from sim.model.game import State
from sim.results.playthrough import Frame, Playthrough
from sim.runs.parts import Job, play_segments
from sim.runs.restore import Code, restore_variants
from sim.runs.stored import StoredRun
from sim.script.game import Script

# A longer game shows its first decisions and its end.
MAX_FRAMES = 2_000


def replay_stored(
    run: StoredRun, index: int, game: int, code: Code, mode: Mode = Mode.DEFAULT
) -> Playthrough:
    stored, manifest = run.row(index, game), run.manifest
    (variant,) = restore_variants(manifest, run.folder, [index], code)
    job = Job(manifest.run_id, manifest.seed, mode, manifest.columns, {index: variant})
    (again,) = play_segments(job, [(index, game, game + 1)], lambda _: None).to_pylist()
    # NaN is the one value that differs from itself.
    if differing := [name for name in stored if repr(stored[name]) != repr(again[name])]:
        name = differing[0]
        raise InputError(
            f"Game {game} does not replay as stored: {name} was {stored[name]}, and is now {again[name]}. "
            "The game or an agent has changed without raising its version, or the run was made before one "
            "of the corrections in Evenhand's CHANGELOG.md."
        )
    return play_through(variant, manifest.seed, game, mode)


def play_through(variant: Variant, seed: int, game: int, mode: Mode = Mode.DEFAULT) -> Playthrough:
    declared, simulator = variant.game, Simulator(variant, seed, mode)
    (row,) = simulator.play(game, 1)
    actions = simulator.follow(game)
    next(actions)
    narrated = NarratedGame(variant, seed) if isinstance(declared, Script) else None
    opening = "\n".join(["The set-up.", *(narrated.begin(game) if narrated else ())])
    state, frames, left_out = simulator.state, [_frame(simulator, opening)], 0
    while not state.ending:
        before, action = snapshot(state), next(actions)
        assert action is not None
        told = narrated.advance(action) if narrated else []
        if len(frames) >= MAX_FRAMES and not state.ending:
            left_out += 1
            continue
        # Of a script's choices, only those that all make together are told later.
        deed = "chooses in secret." if narrated else f"takes action {action}"
        if declared.describe_action:
            deed = _narrate(declared.describe_action, before, state, simulator.rules, action)
        event = "\n".join(told) or f"Seat {before.seat + 1} {deed}"
        frames.append(
            _frame(simulator, (f"({left_out:,} decisions are left out.) " if left_out else "") + event)
        )
    if not all(np.array_equal(row[name], getattr(state, name), equal_nan=True) for name in row.dtype.names):
        raise PlayError(
            f"{declared.name} plays game {game} differently each time. Run `evenhand check` on it."
        )
    people = [player.label for player in variant.line_up]
    if variant.team_line_up:
        people = [variant.team_line_up[state.final_team[seat]].label for seat in range(variant.players)]
    if variant.skills:
        people = [f"{agent} ({skill.label})" for agent, skill in zip(people, variant.skills, strict=False)]
    return Playthrough(
        f"{declared.name}, game {game} of seed {seed}: {', '.join(people)}", frames, outcome_of(simulator)
    )


def _frame(simulator: Simulator, event: str) -> Frame:
    game, state = simulator.variant.game, simulator.state
    draw = game.draw_state
    shapes = _narrate(lambda: tuple(draw(state, simulator.rules))) if draw else ()
    return Frame(event, position_of(simulator), shapes, state.length)


def position_of(simulator: Simulator) -> str:
    describe = simulator.variant.game.describe_state
    return _narrate(describe, simulator.state, simulator.rules) if describe else _fields(simulator)


def _narrate(describe: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return describe(*arguments)
    except Exception as error:
        raise PlayError(
            f"The game cannot describe a position: {describe_error(error)} Run `evenhand check` on it."
        ) from error


def _fields(simulator: Simulator) -> str:
    """For a game that does not describe itself."""
    lines = [f"score = {simulator.state.score[: simulator.variant.players].tolist()}"]
    lines += [
        f"{name} = {np.asarray(getattr(simulator.state, name)).tolist()}"[:200]
        for name in simulator.variant.game.state
    ]
    return "\n".join(lines)


def outcome_of(simulator: Simulator) -> str:
    state, variant = simulator.state, simulator.variant
    game, scoring, seats = variant.game, variant.scoring, range(variant.players)
    has_one_score = scoring.is_together and not scoring.adds_scores
    scores = ", ".join(f"{state.score[seat]:g}" for seat in (seats[:1] if has_one_score else seats))
    text = (
        f"{_result_of(state, variant)} after {state.length} {game.length_unit} "
        f"({game.ending_names()[state.ending]}). Score{'' if has_one_score else 's'}: {scores} "
        f"{game.score_unit}."
    )
    if scoring.teams:
        text += f" Teams: {', '.join(game.teams[state.final_team[seat]] for seat in seats)}."
    if scoring.roles:
        text += f" Roles: {', '.join(game.roles[state.role[seat]] for seat in seats)}."
    return text


def _result_of(state: State, variant: Variant) -> str:
    won = [seat for seat in range(variant.players) if state.winners >> seat & 1]
    if variant.scoring.is_together:
        return "The game ends" if variant.scoring.is_for_points else f"The game is {'won' if won else 'lost'}"
    if not won:
        return "Everybody loses"
    noun, names = "Seat", [str(seat + 1) for seat in won]
    if variant.scoring.teams:
        noun, names = "Team", list(dict.fromkeys(variant.game.teams[state.final_team[seat]] for seat in won))
    return f"{noun} {names[0]} wins" if len(names) == 1 else f"{noun}s {', '.join(names)} share the win"

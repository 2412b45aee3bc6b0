"""Plays one stored game again, a decision at a time, and checks it against its row."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.engine.variant import NOBODY, Variant
from sim.errors import InputError, PlayError
from sim.model.game import State
from sim.model.views import ONLOOKER
from sim.results.playtests import PlayedGame
from sim.results.playthrough import Frame, Playthrough
from sim.runs.parts import Job, play_segments
from sim.runs.restore import Code, restore_variants
from sim.runs.stored import StoredRun
from sim.studies.table import GameTable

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
    (row,) = Simulator(variant, seed, mode).play(game, 1)
    table = GameTable(variant, seed, number=game, mode=mode)
    frames = list(_frames(table, table.let_agent_move))
    if not all(np.array_equal(row[n], getattr(table.state, n), equal_nan=True) for n in row.dtype.names):
        raise PlayError(
            f"{variant.game.name} plays game {game} differently each time. Run `evenhand check` on it."
        )
    return Playthrough(variant.game.name, game, seed, _players(variant, table.state), frames)


def replay_playtest(run: StoredRun, game: PlayedGame, code: Code, mode: Mode) -> Playthrough:
    """A game that people played is repeated from its choices."""
    (variant,) = restore_variants(run.manifest, run.folder, [game.index], code)
    seats, actions = range(variant.players), iter(game.actions)
    table = GameTable(variant.played_by(NOBODY), game.seed, number=game.deal, mode=mode)
    try:
        frames = list(_frames(table, lambda: table.repeat(next(actions, -1))))
    except PlayError:
        raise
    except InputError:
        raise game.replay_error() from None
    if next(actions, None) is not None or any(
        table.state.score[n] != game.row[f"score_{n + 1}"] for n in seats
    ):
        raise game.replay_error()
    return Playthrough(variant.game.name, game.number, None, tuple(map(game.name_of, seats)), frames)


def _frames(table: GameTable, move: Callable[[], None]) -> Iterator[Frame]:
    told = left_out = 0
    for step in count():
        happenings = tuple(table.happenings(ONLOOKER, since=told))
        told += len(happenings)
        if step < MAX_FRAMES or table.is_over:
            yield Frame(happenings, table.view(ONLOOKER), table.state.length, left_out)
        else:
            left_out += 1
        if table.is_over:
            return
        move()


def _players(variant: Variant, end: State) -> tuple[str, ...]:
    players = [player.label for player in variant.line_up]
    if variant.team_line_up:
        players = [variant.team_line_up[end.final_team[seat]].label for seat in range(variant.players)]
    if variant.skills:
        players = [f"{agent} ({skill.label})" for agent, skill in zip(players, variant.skills, strict=False)]
    return tuple(players)

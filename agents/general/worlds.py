"""Keeps the worlds of one search. Each action is tried in the same ones, and a copy is quicker to make."""

import numpy as np

from sim.kit import HIDES_INFORMATION, STREAM, Me, Rules, State, copy_state, inline

from .determinisation import determinise, start_streams

# About what a processor's second cache holds.
_MOST_BYTES = 1_000_000


def _room_for_worlds(state: np.dtype) -> tuple[np.dtype, int]:
    """Each has the key that it was drawn with, and the stream of chance as the guess left it."""
    world = np.dtype([("key", np.int64), ("chance", STREAM), ("state", state)], align=True)
    return world, max(_MOST_BYTES // world.itemsize, 1)


TABLES = {"world_count": np.int64, "worlds": _room_for_worlds}


@inline
def forget_worlds(me: Me) -> None:
    me.world_count = 0


@inline
def enter_world(state: State, rules: Rules, me: Me, key: int, world: int) -> None:
    """Does what `determinise` does."""
    if HIDES_INFORMATION and world < me.world_count and me.worlds[world].key == key:
        start_streams(me, key, world)
        copy_state(me.chance, me.worlds[world].chance)
        copy_state(me.trial, me.worlds[world].state)
        return
    determinise(state, rules, me, key, world)
    if HIDES_INFORMATION and world == me.world_count < len(me.worlds):
        me.world_count, me.worlds[world].key = world + 1, key
        copy_state(me.worlds[world].chance, me.chance)
        copy_state(me.worlds[world].state, me.trial)

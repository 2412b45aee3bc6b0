"""Selects and matches rows of an event log."""

import numpy as np

from sim.engine.events import keys_of
from sim.kernel.events import Event


def of_kind(events: np.ndarray, *kinds: int) -> np.ndarray:
    return events[np.isin(events["kind"], kinds)]


def real_choices(events: np.ndarray) -> np.ndarray:
    """What was chosen where there was more than one option. Its offers come just before it in the log."""
    kinds, moments = events["kind"], events["moment"]
    is_chosen = (kinds[1:] == Event.TAKEN) | (kinds[1:] == Event.PLAYED)
    return events[1:][is_chosen & (kinds[:-1] == Event.OFFERED) & (moments[1:] == moments[:-1])]


def at_same_moment(events: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of the events that share a game and a moment with one of the others, and its place."""
    keys, other_keys = (keys_of(own, "game", "moment") for own in (events, others))
    places, order = np.flatnonzero(np.isin(keys, other_keys)), np.argsort(other_keys, kind="stable")
    return places, order[np.searchsorted(other_keys, keys[places], sorter=order)]

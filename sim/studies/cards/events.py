"""Selects and matches rows of an event log."""

import numpy as np

from sim.kernel.events import Event


def of_kind(events: np.ndarray, *kinds: int) -> np.ndarray:
    return events[np.isin(events["kind"], kinds)]


def keys_of(events: np.ndarray, *fields: str) -> np.ndarray:
    """A number for each event, which is the same for those that agree in these fields."""
    keys = np.zeros(len(events), np.uint64)
    for name in fields:
        keys = (keys + events[name].astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    return keys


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

"""Players with random weights, which need no compiling."""

from dataclasses import replace

import numpy as np

from sim.engine.learned import places_of
from sim.kernel.network import TAPE_START
from sim.kernel.vectors import WIDTH
from sim.learning.lanes import LEARNER
from sim.loading.networks import Network, tables_for

ENTRIES = 2_000_000


def recording(variant, spread=0.1):
    """The variant with a recording player in every seat, and that player's tables."""
    network = Network(tuple(places_of(variant.game, variant.values)))
    weights = np.random.default_rng(1).normal(0, spread, (network.rows, WIDTH)).astype(np.float32)
    tables = tables_for(variant.game, variant.values, network, weights) | {
        "tape": np.zeros(ENTRIES, np.int32),
        "tape_fractions": np.zeros(ENTRIES, np.float32),
        "is_recording": 1,
        "sharpness": 1,
    }
    rewind(tables)
    return replace(variant, line_up=(replace(LEARNER, tables=tables),) * variant.players), tables


def rewind(tables):
    """Returns what the tape held."""
    length = tables["tape"][0]
    held = tables["tape"][TAPE_START:length].copy(), tables["tape_fractions"][TAPE_START:length].copy()
    tables["tape_fractions"][:length] = 0
    tables["tape"][:TAPE_START] = TAPE_START, ENTRIES
    return held

"""Players with random weights, which need no compiling."""

from dataclasses import replace

import numpy as np

from sim.engine.learned import places_of
from sim.kernel.tape import TAPE_START
from sim.kernel.vectors import WIDTH
from sim.learning.lanes import LEARNER
from sim.loading.networks import Network, settings_of, tables_for
from sim.loading.player_files import Foresight
from sim.loading.players import advised

ENTRIES = 2_000_000


def recording(variant, looks_ahead=False, advice=None, spread=0.1):
    """The variant with a recording player in every seat, and that player's tables."""
    network = Network(tuple(places_of(variant.game, variant.values)))
    shape = 1 + looks_ahead, network.rows, WIDTH
    weights = np.random.default_rng(1).standard_normal(shape, np.float32) * np.float32(spread)
    settings = settings_of(advice, Foresight(value_weight=0.5, points_weight=2.0))
    tables = tables_for(variant.game, variant.values, network, weights, settings) | {
        "tape": np.zeros(ENTRIES, np.int32),
        "tape_fractions": np.zeros(ENTRIES, np.float32),
        "is_recording": 1,
        "sharpness": 1,
    }
    rewind(tables)
    player = advised(replace(LEARNER, tables=tables), variant.game, advice, variant.values)
    return variant.played_by(player), tables | {"all_weights": weights}


def rewind(tables):
    """Returns what the tape held."""
    length = tables["tape"][0]
    held = tables["tape"][TAPE_START:length].copy(), tables["tape_fractions"][TAPE_START:length].copy()
    tables["tape_fractions"][:length] = 0
    tables["tape"][:TAPE_START] = TAPE_START, ENTRIES
    return held

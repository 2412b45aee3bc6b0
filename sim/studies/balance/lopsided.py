"""Finds what in a random set-up favours a side: a card in a zone, a counter's value, dice, or a piece."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sim.analysis.estimates import ALPHA, Estimate, bounded_mean_of_sample
from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.engine.variant import NOBODY, Variant
from sim.model.view_text import faces_text, piece_text, value_text
from sim.model.views import ONLOOKER, View

# Each is looked at in plain Python.
MOST_DEALS = 3_000
FEWEST_DEALS = 20
MOST_FOUND = 12


@dataclass(frozen=True)
class Lopsided:
    """The set-ups that have one thing in common, and the side that they do most for."""

    feature: str
    side: str
    # The share of all set-ups that have it, and the number of the first game that does.
    share: float
    example: int
    # The side's share of the wins in those, and in the others.
    wins: Estimate
    wins_otherwise: Estimate

    @property
    def least_shift(self) -> float:
        """The two intervals lie at least so far apart."""
        return max(self.wins.low - self.wins_otherwise.high, self.wins_otherwise.low - self.wins.high)


def lopsided_set_ups(
    variant: Variant, seed: int, mode: Mode, wins: np.ndarray, margin: float
) -> list[Lopsided] | None:
    """`wins` has each side's mean share by [deal, side]. The worst come first; None if no set-up differs.

    The shuffle makes each comparison a fair test, and the intervals allow for how many are made.
    """
    deals, by_feature = min(len(wins), MOST_DEALS), defaultdict[str, list[int]](list)
    simulator = Simulator(variant.played_by(NOBODY), seed, mode)
    witness = variant.game.witness(simulator, ONLOOKER, lambda: simulator)
    with explaining(simulator):
        for deal in range(deals if witness.listens else 0):
            simulator.begin(deal)
            for feature in dict.fromkeys(_features(witness.view(None))):
                by_feature[feature].append(deal)
    varying = {
        name: own for name, own in by_feature.items() if FEWEST_DEALS <= len(own) <= deals - FEWEST_DEALS
    }
    alpha, found = ALPHA / max(len(varying) * wins.shape[1], 1), []
    for feature, having in varying.items():
        has_it = np.isin(np.arange(deals), having)
        parts = wins[:deals][has_it], wins[:deals][~has_it]
        shifts = parts[0].mean(axis=0) - parts[1].mean(axis=0)
        # Between two sides, one's loss is the other's gain, and the gain is the plainer to tell.
        side = int(np.argmax(shifts if len(shifts) == 2 else abs(shifts)))
        shares = (bounded_mean_of_sample(part[:, side], alpha=alpha) for part in parts)
        found.append(Lopsided(feature, _name_of(variant, side), len(having) / deals, having[0], *shares))
    clear = sorted((own for own in found if own.least_shift > margin), key=lambda own: -own.least_shift)
    return clear[:MOST_FOUND] if varying else None


def _name_of(variant: Variant, side: int) -> str:
    teams = variant.scoring.teams
    is_alone = variant.scoring.side_count(variant.players) == 1
    return teams[side] if teams else "the players" if is_alone else f"seat {side + 1}"


def _features(view: View) -> Iterator[str]:
    for area in view.areas:
        whose = "the " if area.owner is None else f"seat {area.owner + 1}’s "
        for zone in area.zones:
            # What is left in a shared deck follows from the rest.
            if area.owner is not None or (zone.seen_by != "nobody" and zone.name.label != "box"):
                cards = zone.cards[-1:] if zone.seen_by == "top" else zone.cards
                yield from (f"{card.name} is in {whose}{zone.name.label}" for card in cards)
        for counter in area.counters:
            for place, value in enumerate(counter.values or ()):
                names = (
                    counter.axes[0] if len(counter.axes) == 1 and isinstance(counter.axes[0], tuple) else None
                )
                index = f"[{names[place] if names else place}]" if counter.axes else ""
                yield f"{whose}{counter.name}{index} is {value_text(value)}"
        yield from (f"{whose}{own.name} show {faces_text(sorted(own.faces, key=str))}" for own in area.dice)
        for board in area.boards:
            for spot in board.places:
                yield from (
                    f"{spot.name} of {whose}{board.name} has {piece_text(own)}" for own in spot.pieces
                )

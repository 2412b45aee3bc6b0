"""Lays a learned player's weights out for one variant, and says whether the player fits it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sim.engine.learned import OWN_PLACES, fixed_tables, places_of
from sim.errors import InputError
from sim.inputs.files import UserFile
from sim.kernel.inputs import CARD_MARK, NETWORK_MARK, SCRIPT_MARK, Place
from sim.kernel.layers import OWN_ROWS
from sim.kernel.vectors import zero_rows
from sim.loading.player_files import Advice, Foresight, PlayerFile, Training, Weights, read_player
from sim.model.game import Game
from sim.model.parameters import Values

_MOST_CACHED = 32
# It outweighs any score of the policy's, but not a high temperature.
_FOLLOWERS_WEIGHT = 1_000
_LAID_OUT: dict[tuple[Any, ...], tuple["Network", np.ndarray]] = {}


@dataclass(frozen=True)
class Network:
    """Which rows of the weights belong to which place."""

    places: tuple[Place, ...]

    @cached_property
    def table(self) -> np.ndarray:
        """By place: its first row, and its steps above and below 0."""
        steps = np.array([place.steps for place in self.places], np.int32)
        sizes = 1 + steps.sum(axis=1)
        return np.column_stack([OWN_ROWS + np.cumsum(sizes) - sizes, steps]).astype(np.int32)

    @property
    def rows(self) -> int:
        return int(self.table[-1].sum()) + 1

    def weights_from(self, player: PlayerFile) -> np.ndarray:
        """By [policy or judge, row, unit]. A place that the player never met has weights of 0."""
        numbers = {place.name: number for number, place in enumerate(self.places)}
        # For each of the file's places, its number here; -1 for one that this variant lacks.
        here = np.array([numbers.get(name, -1) for name in player.training.places] or [-1])
        weights = zero_rows(1 + (player.judge is not None), self.rows)
        for target, stored in zip(weights, filter(None, [player.policy, player.judge]), strict=True):
            own, steps = here[stored.row_places], stored.row_steps
            first, above, below = self.table[own].T
            fits = (own >= 0) & (steps <= above) & (-steps <= below)
            target[:OWN_ROWS] = stored.weights[:OWN_ROWS]
            # A place's rows for values below 0 follow those for values above it.
            rows = first + np.where(steps < 0, above - steps, steps)
            target[rows[fits]] = stored.weights[OWN_ROWS:][fits]
        return weights

    def stored(self, rows: np.ndarray, weights: np.ndarray) -> Weights:
        """`weights` are those of the rows that have been trained, which begin with the network's own."""
        rows = rows[OWN_ROWS:]
        own = np.searchsorted(self.table[:, 0], rows, side="right") - 1
        first, above, _ = self.table[own].T
        return Weights(weights, own, np.where(rows - first > above, above + first - rows, rows - first))


def learned_tables(game: Game, values: Values, file: UserFile) -> dict[str, Any]:
    """The tables of the learned agent. Variants with the same inputs share one copy of the weights."""
    player, places = read_player(file), tuple(places_of(game, values))
    training = player.training
    require_fit(training, game, values, places, file.name)
    if (key := (file, places)) not in _LAID_OUT:
        if len(_LAID_OUT) >= _MOST_CACHED:
            _LAID_OUT.clear()
        network = Network(places)
        _LAID_OUT[key] = network, network.weights_from(player)
    own = {"sharpness": training.sharpness, "knows_script": training.knows_script}
    tables = tables_for(game, values, *_LAID_OUT[key], settings_of(training.advice, training.foresight)) | own
    if training.follows_advice:
        tables |= {"looks_ahead": False, "settings": np.array([_FOLLOWERS_WEIGHT, 0, 0], np.float32)}
    return tables


def settings_of(advice: Advice | None, foresight: Foresight | None) -> np.ndarray:
    """As `kernel/network.py` reads them."""
    ahead = (foresight.value_weight, foresight.points_weight) if foresight else (0, 0)
    return np.array([advice.weight if advice else 0, *ahead], np.float32)


def tables_for(
    game: Game, values: Values, network: Network, weights: np.ndarray, settings: np.ndarray
) -> dict[str, Any]:
    return {
        "weights": weights[0].reshape(-1),
        "judge": weights[-1].reshape(-1),
        "looks_ahead": len(weights) > 1,
        "settings": settings,
        "places": network.table.reshape(-1),
        "first_own_place": len(network.places) - len(OWN_PLACES),
        "knows_script": True,
        **fixed_tables(game, values),
    }


def cards_in_play(game: Game, values: Values) -> list[str]:
    """Those of a card list. Cards that have only names are nothing that a player's file depends on."""
    cards = game.card_set(values).cards.values()
    return list(dict.fromkeys(card.listed_name for card in cards if card.copies and card.cells))


def require_same_game(training: Training, game: Game, name: str) -> None:
    if training.game != game.name:
        raise InputError(
            f"{name} was trained on {training.game}, not {game.name}. `evenhand train {game.name}` makes a "
            "player for this game."
        )


def require_fit(training: Training, game: Game, values: Values, places: tuple[Place, ...], name: str) -> None:
    """A player may meet other rule values, but not a card or a component that it has never seen."""
    require_same_game(training, game, name)
    again = f"Teach it with: evenhand train GAME --from {name} --out NEW.npz, and the same --set."
    known = set(training.cards)
    if unknown := [card for card in cards_in_play(game, values) if card not in known]:
        more = f" and {len(unknown) - 1} more" if len(unknown) > 1 else ""
        raise InputError(f"{name} was trained without the card {unknown[0]}{more}. {again}")
    had, has = (
        {
            own
            for own in names
            if own and CARD_MARK not in own and not own.startswith((SCRIPT_MARK, NETWORK_MARK))
        }
        for names in (training.places, (p.name for p in places))
    )
    if had != has:
        change = (
            f"has “{min(has - had)}”, which it has not seen" if has - had else f"lacks “{min(had - has)}”"
        )
        raise InputError(f"{game.name} has changed since {name} was trained: it {change}. {again}")

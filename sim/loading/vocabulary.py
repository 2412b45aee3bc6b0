"""Finds what a plan may name and count in a variant."""

from sim.engine.planned import Vocabulary
from sim.errors import InputError
from sim.model.game import Game
from sim.model.parameters import Values


def vocabulary_of(game: Game, values: Values) -> Vocabulary:
    if not game.decisions:
        raise InputError(
            f"A plan goes by the names of decisions, and {game.name} has none. A game that is written by "
            "hand declares them as `decisions`."
        )
    card_set = game.card_set(values)
    cells = (
        cell for card in card_set.cards.values() for cell in card.cells.values() if isinstance(cell, str)
    )
    further = ["yes", "no", *filter(None, cells)] if game.has_named_options else []
    return Vocabulary(
        [decision.name for decision in game.decisions],
        card_set,
        list(dict.fromkeys([*game.options, *further])),
        game.adapter.countable(),
    )

"""Finds what a plan may name and count in a variant."""

from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from sim.engine.engine import Mode
from sim.engine.planned import Vocabulary
from sim.engine.simulator import Simulator, unheard
from sim.engine.variant import BASELINE, NOBODY, Variant
from sim.errors import InputError, PlayError
from sim.inputs.cell_keys import CellKey
from sim.loading.scoring import scoring_of
from sim.model.game import Game
from sim.model.parameters import Values

# So many random games are followed for so many decisions, of which one in so many is looked at.
_GAMES, _DECISIONS, _GAP = 3, 100, 5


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
        partial(_knows_what_it_owns, game, _Rules(values)),
    )


class _Rules:
    """Rule values as the key of a cache. A card's numbers are left out, so that a sweep of them is quick."""

    def __init__(self, values: Values) -> None:
        self.values = values
        self._text = repr([pair for pair in values.items() if not isinstance(pair[0], CellKey)])

    def __hash__(self) -> int:
        return hash(self._text)

    def __eq__(self, other: Any) -> bool:
        return self._text == other._text


@lru_cache(maxsize=256)
def _knows_what_it_owns(game: Game, rules: _Rules) -> bool:
    """Whether a seat knows which cards lie in its own face-down zones, as in a deck that it has built."""
    values = dict(rules.values)
    line_up, scoring = (NOBODY,) * values["players"], scoring_of(game, values, ())
    variant = Variant(BASELINE, game, values, line_up, tables=game.prepared(values), scoring=scoring)
    real, guess = (Simulator(variant, 0, Mode.PYTHON, unheard) for _ in range(2))
    # A game's mistake is reported where it is played in earnest.
    with suppress(PlayError):
        for number in range(_GAMES):
            real.begin(number)
            for step in range(_DECISIONS):
                if real.state.ending:
                    break
                if step % _GAP == number % _GAP or step < _GAP:
                    guess.copy_from(real)
                    guess.resample(real.state.seat, step)
                    if (
                        len({tuple(game.adapter.cards_owned(own.state, own.rules)) for own in (real, guess)})
                        > 1
                    ):
                        return False
                real.advance(real.decide())
    return True

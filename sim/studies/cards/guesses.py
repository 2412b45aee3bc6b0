"""Which assumed values a card's flag rests on. Its headline names them."""

from statistics import median_low
from typing import Any

from sim.engine.variant import Variant
from sim.model.parameters import DataFile
from sim.studies.cards.figures import Figures
from sim.studies.cards.listing import card_set_of
from sim.studies.cards.trials import TrialResults
from sim.studies.cards.verdicts import SWING_RATIO, Judge


def guesses_behind(place: int, trials: TrialResults, judge: Judge) -> dict[str, Any]:
    """The fields of a flagged subject's rows."""
    variant = trials.variant
    listed = card_set_of(variant).cards
    cards = [listed[number] for number in judge.subjects[place].cards]
    traits = variant.game.skills.traits if variant.game.skills else ()
    assumed = [trait.name for trait in traits if trait.provenance == "assumed"]
    if assumed and _comes_from_answers(place, trials, judge):
        named = next((card.answered_by for card in cards if card.answered_by in assumed), None)
        return {"is_modelled": True, "guess": named}
    return {"guess": next((card.listed_by for card in cards if _is_a_guess(card.listed_by, variant)), None)}


def _is_a_guess(rule: str, variant: Variant) -> bool:
    """A list or a value of the designer's own is none."""
    parameter = next((own for own in variant.game.parameters if own.name == rule), None)
    if parameter is None or parameter.provenance != "assumed":
        return False
    built_in = parameter.built_in if isinstance(parameter, DataFile) else ()
    return variant.values[rule] in (parameter.default_for(variant.values), *parameter.readings, *built_in)


def _comes_from_answers(place: int, trials: TrialResults, judge: Judge) -> bool:
    """Whether it is turned up, and would have no flag if people answered every card."""
    verdict, own = trials.judgements[place].verdict, trials.figures[place]
    if own.unanswered is None:
        return False
    if verdict == "dead":
        return True
    field = [trials.figures[other] for other in judge.profiles[place].field]
    if not any(other.unanswered and other.unanswered.value for other in field):
        return False
    usual = median_low(_swing_if_answered(other) for other in field if other.worth)
    swing = _swing_if_answered(own)
    return swing <= usual * SWING_RATIO if verdict == "strong" else swing >= usual / SWING_RATIO


def _swing_if_answered(own: Figures) -> float:
    assert own.worth is not None
    return own.worth.value / max(1 - (own.unanswered.value if own.unanswered else 0), 1e-9)

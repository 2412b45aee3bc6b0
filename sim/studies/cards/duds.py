"""Finds the cards that are turned up and may do nothing, by playing the same deals with a blank in place.

A swing counts all that is scored in the round, so where much else scores, it cannot show that.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from sim.engine.variant import Variant
from sim.errors import InputError, PlayError
from sim.inputs.cell_keys import CellKey
from sim.studies.cards.listing import card_set_of
from sim.studies.cards.players import Expert
from sim.studies.cards.trials import TrialResults
from sim.studies.cards.verdicts import FLAGS, Judge, Judgement, beyond
from sim.studies.playing.batch import Batch
from sim.studies.playing.step import Step

# One game that differs shows that a card does something. It must come up so often to seem to do nothing.
FEWEST_TIMES, MOST_DEALS = 20, 2_000


def changes_by_blanks(expert: Expert, trials: TrialResults, judge: Judge, step: Step) -> dict[int, bool]:
    """By place, for those that could be tried: whether a blank card in its place changes any game."""
    places = [
        place
        for place, found in trials.judgements.items()
        if _may_do_nothing(place, trials, judge) and found.verdict not in FLAGS
    ]
    # Only a script's card list can be edited.
    if not (places and card_set_of(trials.variant).files):
        return {}
    # A player who reads the card would choose otherwise on seeing a blank, whatever the rules do with it.
    variant, found = expert.at_random(), {}
    for done, place in enumerate(places):
        subject = judge.subjects[place]
        # The rules may look a card up by its name or divide by its number, and so refuse a blank.
        with suppress(InputError, PlayError):
            with step.budget.paused():
                blanked = _with_blanks(variant, subject.cards)
            # Most cards need only a few games, so each may use more than its even share.
            trial = step.step(subject.name, min(3 / (len(places) - done + 1), 1))
            deals, differs = _until_one_differs(variant, blanked, trial)
            if differs or deals * (trials.tally["met"].value(place) or 0) >= FEWEST_TIMES:
                found[place] = differs
    return found


def _may_do_nothing(place: int, trials: TrialResults, judge: Judge) -> bool:
    """One that players answer plainly does something."""
    subject, own = judge.subjects[place], trials.figures[place]
    is_turned_up = subject.method == "turn-up" and not subject.is_a_group
    return is_turned_up and bool(own.meetings) and own.unanswered is None


def _with_blanks(variant: Variant, numbers: Sequence[int]) -> Variant:
    """These cards lose their names and all that the rules read of them. No user's setting can do that."""
    card_set, blanks = card_set_of(variant), dict[str, object]()
    for card in (card_set.cards[number] for number in numbers):
        cells = {
            rule: type(card.cells[column])()
            for column, rule in card.set_by.items()
            if not card_set.columns[column].sets_copies
        }
        blanks |= cells | {CellKey.of(card.listed_name, "name"): "(blank)"}
    values = variant.values | blanks
    return replace(variant, values=values, tables=variant.game.prepared(values))


def _until_one_differs(variant: Variant, blanked: Variant, step: Step) -> tuple[int, bool]:
    """The deals that were played, and whether any went otherwise with the blank."""

    def compare(batch: Batch) -> tuple[int, bool]:
        first, second = (batch.play(own).rows for own in (variant, blanked))
        columns = first.dtype.names or ()
        is_same = all(np.array_equal(first[name], second[name], equal_nan=True) for name in columns)
        return len(batch.deals), not is_same

    deals = 0
    for found in step.play([variant, variant], compare, range(MOST_DEALS)):
        deals += sum(count for count, _ in found)
        if any(differs for _, differs in found):
            return deals, True
    return deals, False


def after_blanks(place: int, differs: bool | None, trials: TrialResults, judge: Judge) -> Judgement:
    """`differs` is None where no blank was tried. Only a swing above the least then shows an effect."""
    found, swing = trials.judgements[place], trials.figures[place].worth
    if differs or found.verdict in FLAGS or not (swing and _may_do_nothing(place, trials, judge)):
        return found
    if differs is not None:
        return found.left_open("like a blank", "dead")
    others = (trials.figures[other].worth for other in judge.profiles[place].field)
    has_an_effect = found.reason == "printed" or any(own and beyond(swing, own).low > 0 for own in others)
    return found if has_an_effect or found.verdict != "fine" else found.left_open("no effect shown", "dead")

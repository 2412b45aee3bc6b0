"""What a player loses who is barred from a card, once it has learned to do without."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sim.analysis.estimates import ALPHA, ZERO, Estimate, bounded_mean, bounded_mean_of_sample
from sim.engine.outcomes import teams_of
from sim.engine.steering import order_for, steered
from sim.engine.variant import Player
from sim.kernel.steering import Steer
from sim.loading.player_files import read_player
from sim.studies.cards.players import Expert
from sim.studies.cards.trials import NARROW_ENOUGH, TrialResults
from sim.studies.cards.verdicts import Judge, Judgement, excess
from sim.studies.cards.witnesses import of_one_training
from sim.studies.playing.batch import Batch, Played
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.coaching import FEWEST_TRAINING_GAMES, train
from sim.studies.training.course import Course, playing_all_seats
from sim.studies.training.matches import tables_of

MOST_ADAPTED = 3
# The training's part of the budget.
TRAINING = 0.55
# Nobody plans for the lack of a card that they seldom have, so rarer ones are not retried.
OFTEN_HAD = 0.3
# A loss from fewer deals is so vague that it would put even the strongest card in doubt.
FEWEST_DEALS = 300
# As a bit mask.
_EVERY_SEAT = -1


def worth_adapting(trials: TrialResults, judge: Judge) -> list[int]:
    """The cards that may be strong, the worst first. For the others, a smaller loss would change nothing."""
    found = []
    for place, judgement in trials.judgements.items():
        loss, tally = trials.figures[place].barred_loss, trials.tally
        is_often_had = (tally["met"].value(place) or 0) * (tally["taken"].value(place) or 0) >= OFTEN_HAD
        is_in_question = judgement.verdict == "strong" or (
            "strong" in judgement.may_be
            and not (judgement.reason or judge.subjects[place].is_an_action)
            and excess(loss or ZERO, judgement.typical_loss).value > judge.margin
        )
        can_be_barred = len(judge.subjects[place].targets) == 1 and not judge.has_stand_ins(place)
        if loss and loss.value > judge.margin and is_often_had and is_in_question and can_be_barred:
            found.append((judgement.verdict != "strong", -loss.value, place))
    return [place for *_, place in sorted(found)[:MOST_ADAPTED]]


def adapted_losses(
    expert: Expert, trials: TrialResults, judge: Judge, places: Sequence[int], step: Step
) -> dict[int, Estimate]:
    """A free player gets the same further training, so that more practice does not hide the loss."""
    assert expert.file is not None
    field, start, span = expert.variant(), read_player(expert.file), expert.variant().scoring.unit.span
    if not step.affords([field], (len(places) + 1) * (FEWEST_TRAINING_GAMES + FEWEST_DEALS * field.players)):
        return {}
    restrictions: list[Callable[[Player], Player]] = [lambda player: player]
    for place in places:
        barred = Steer.NEVER_TAKE, judge.subjects[place].targets[0]
        restrictions.append(partial(steered, orders=order_for(_EVERY_SEAT, barred, hides_at_once=True)))
    course = Course([field], "adapted.npz", step.seed, is_response=True, start=start)
    try:
        files = train(
            step.step("training", TRAINING), [replace(course, restrict=own) for own in restrictions]
        )
    except OutOfTimeError:
        return {}
    # By [player, side]. The free player comes first.
    tables = [
        tables_of(playing_all_seats(field, file).with_each_player(restrict), field)
        for restrict, file in zip(restrictions, files, strict=True)
    ]

    def work(batch: Batch) -> np.ndarray:
        payoffs = np.array(
            [[_side_payoffs(batch.play(table), side) for side, table in enumerate(own)] for own in tables]
        )
        by_deal = payoffs.mean(axis=1).reshape(len(tables), len(batch.deals), -1).mean(axis=2)
        return by_deal[0] - by_deal[1:]

    losses, alpha = np.zeros((len(places), 0)), ALPHA / len(places)
    line_ups = [table for own in tables for table in own]
    for found in step.step("meetings").play(line_ups, work, fewest_deals=FEWEST_DEALS):
        losses = np.hstack([losses, *found])
        # This looks only at the spread, so stopping here favours no result.
        widest = bounded_mean(0, losses.var(axis=1).max(), losses.shape[1], span, alpha)
        if widest.half_width < NARROW_ENOUGH * judge.margin:
            break
    if not losses.size:
        return {}
    # Each loss is counted per game in which the card is on offer, as the other figures are.
    by_deals = {
        place: bounded_mean_of_sample(own, span, alpha).scaled(1 / (trials.tally["met"].value(place) or 1))
        for place, own in zip(places, losses, strict=True)
    }
    # Adapting can only lessen a loss, and a free player could do as the barred one does. A loss beyond those
    # bounds shows only the luck of the two trainings.
    unadapted = {place: trials.figures[place].barred_loss or own for place, own in by_deals.items()}
    return {
        place: of_one_training(own, unadapted[place].value) if expert.league else own
        for place, own in by_deals.items()
        if own.high >= 0 and own.value <= unadapted[place].high
    }


def _side_payoffs(played: Played, side: int) -> np.ndarray:
    is_its_seat = teams_of(played.variant, played.rows) == side
    return (played.payoffs * is_its_seat).sum(axis=1) / np.maximum(is_its_seat.sum(axis=1), 1)


def after_adapting(judgement: Judgement, loss: Estimate, margin: float) -> Judgement:
    """A card that a player can learn to do without may not be too strong. One retraining cannot clear it."""
    above = excess(loss, judgement.typical_loss)
    if judgement.verdict != "strong" or above.low > margin:
        return judgement
    return judgement.left_open("adapted", "strong")

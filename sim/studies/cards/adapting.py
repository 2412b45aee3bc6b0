"""What a player loses who is barred from a card, once it has learned to do without."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sim.analysis.estimates import ALPHA, Estimate, bounded_mean, bounded_mean_of_sample
from sim.engine.steering import order_for, steered
from sim.engine.variant import Player
from sim.loading.player_files import read_player
from sim.script.runtime.steering import Steer
from sim.studies.cards.allowance import Allowance
from sim.studies.cards.bench import Batch, Bench, in_batches
from sim.studies.cards.coaching import FEWEST_TRAINING_GAMES, train
from sim.studies.cards.players import Expert
from sim.studies.cards.trials import NARROW_ENOUGH, Trials
from sim.studies.cards.verdicts import Judge, Judgement, excess
from sim.studies.training.course import Course, playing_all_seats
from sim.studies.training.crew import Crew
from sim.studies.training.matches import tables_of

MOST_ADAPTED = 3
# The training's part of the allowance.
TRAINING = 0.55
# Nobody plans for the lack of a card that they seldom have, so rarer ones are not retried.
OFTEN_HAD = 0.3
# As a bit mask.
_EVERY_SEAT = -1


def worth_adapting(trials: Trials, judge: Judge) -> list[int]:
    """The cards that may be strong, the worst first. For the others, a smaller loss would change nothing."""
    found = []
    for place, judgement in trials.judgements.items():
        loss, tally = trials.figures[place].barred_loss, trials.tally
        is_often_had = (tally["met"].value(place) or 0) * (tally["taken"].value(place) or 0) >= OFTEN_HAD
        is_in_question = judgement.verdict == "strong" or (
            "strong" in judgement.may_be and not judgement.reason
        )
        can_be_barred = len(judge.subjects[place].targets) == 1 and not judge.companies[place].has_stand_ins
        if loss and loss.value > judge.margin and is_often_had and is_in_question and can_be_barred:
            found.append((judgement.verdict != "strong", -loss.value, place))
    return [place for *_, place in sorted(found)[:MOST_ADAPTED]]


def adapted_losses(
    expert: Expert,
    trials: Trials,
    judge: Judge,
    places: Sequence[int],
    seed: int,
    crew: Crew,
    allowance: Allowance,
) -> dict[int, Estimate]:
    """A free player gets the same further training, so that more practice does not hide the loss."""
    assert expert.file is not None
    field, start, span = expert.variant(), read_player(expert.file), expert.variant().scoring.unit.span
    if not allowance.affords((len(places) + 1) * FEWEST_TRAINING_GAMES):
        return {}
    restrictions: list[Callable[[Player], Player]] = [lambda player: player]
    for place in places:
        barred = Steer.NEVER_TAKE, judge.subjects[place].targets[0]
        restrictions.append(partial(steered, orders=order_for(_EVERY_SEAT, barred, hides_at_once=True)))
    course, benches = Course([field], "adapted.npz", seed, is_response=True, start=start), []
    files = train([replace(course, restrict=own) for own in restrictions], crew, allowance.part(TRAINING))
    for restrict, file in zip(restrictions, files, strict=True):
        lone = playing_all_seats(field, file).with_each_player(restrict)
        benches.append([Bench(table, seed, crew.mode) for table in tables_of(lone, field)])

    def work(deals: range) -> Batch[np.ndarray]:
        # By [player, side, game]. The free player comes first.
        payoffs = np.array(
            [[bench.side_payoffs(deals, side) for side, bench in enumerate(own)] for own in benches]
        )
        by_deal = payoffs.mean(axis=1).reshape(len(benches), len(deals), -1).mean(axis=2)
        return Batch(by_deal[0] - by_deal[1:], payoffs.size, 0)

    losses, alpha = np.zeros((len(places), 0)), ALPHA / len(places)
    for found in in_batches(crew, allowance.part(1), field, work, plays=sum(map(len, benches))):
        losses = np.hstack([losses, *found])
        # This looks only at the spread, so stopping here favours no result.
        widest = bounded_mean(0, losses.var(axis=1).max(), losses.shape[1], span, alpha)
        if widest.half_width < NARROW_ENOUGH * judge.margin:
            break
    if losses.shape[1] < 2:
        return {}
    # Each loss is counted per game in which the card is on offer, as the other figures are.
    return {
        place: bounded_mean_of_sample(own, span, alpha).scaled(1 / (trials.tally["met"].value(place) or 1))
        for place, own in zip(places, losses, strict=True)
    }


def after_adapting(judgement: Judgement, loss: Estimate, margin: float) -> Judgement:
    """A card that a player can learn to do without is not too strong."""
    above = excess(loss, judgement.typical_loss)
    if judgement.verdict != "strong" or above.low > margin:
        return judgement
    if above.high < margin:
        return replace(judgement, verdict="fine", reason="adapted", may_be=())
    return judgement.left_open("adapted", "strong")

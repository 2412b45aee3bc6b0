"""Tells whether a dead card is only crowded out, by trying it in a game without the strong cards."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sim.analysis.estimates import Estimate
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.inputs.cell_keys import CellKey
from sim.studies.cards.figures import HARDLY_TAKEN, Figures
from sim.studies.cards.listing import card_set_of
from sim.studies.cards.orders import trying_out
from sim.studies.cards.players import Expert
from sim.studies.cards.survey import Survey
from sim.studies.cards.trials import TrialResults, run_trials
from sim.studies.cards.verdicts import Judge
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.coaching import train
from sim.studies.training.course import Course, playing_all_seats

# The training's part of the budget. With less than the fewest, a new player would show nothing.
TRAINING = 0.8
FEWEST_SECONDS, FEWEST_GAMES = 4, 20_000


@dataclass(frozen=True)
class Crowding:
    """How a dead card fares once the strong cards are cut."""

    without: list[str]
    # Whether players then take it, and are right to. If not, it is clearly poor there too.
    is_crowded_out: bool
    taken: Estimate
    worth: Estimate


def crowding_of(
    expert: Expert, trials: TrialResults, surveyed: Survey, judge: Judge, step: Step
) -> dict[int, Crowding]:
    """By place, for those dead cards that the games decide."""
    subjects = judge.subjects
    chosen = [
        place
        for place in trials.judgements
        if subjects[place].method == "choice" and subjects[place].cards and not subjects[place].is_handed_out
    ]
    strong, dead = (
        [place for place in chosen if trials.judgements[place].verdict == verdict]
        for verdict in ("strong", "dead")
    )
    if not (strong and dead):
        return {}
    # The rules may need a card, and then refuse to do without it.
    with suppress(InputError, OutOfTimeError):
        if variant := _with_new_players(expert, judge, strong, dead, step):
            figures = run_trials(variant, surveyed, judge, step.step("trials"), dead, looks=()).figures
            names = [name for place in strong for name in subjects[place].names]
            return {place: own for place in dead if (own := _crowding(figures[place], names, judge.margin))}
    return {}


def _with_new_players(
    expert: Expert, judge: Judge, strong: Sequence[int], dead: Sequence[int], step: Step
) -> Variant | None:
    """The game without the strong cards. A learned player is replaced, since its habits rest on them."""
    cards, budget = card_set_of(expert.variant()).cards, step.budget
    cut = [number for place in strong for number in judge.subjects[place].cards]
    with budget.paused():
        changes = {CellKey.of(cards[number].listed_name, "copies"): 0 for number in cut}
        variant = expert.setting.changed(changes | ({"agents": ["random"]} if expert.file else {})).variant()
    if any(card_set_of(variant).cards[number].copies for number in cut):
        return None
    if not expert.file:
        return variant
    if budget.size < (FEWEST_GAMES if budget.counts_games else FEWEST_SECONDS):
        return None
    targets = [target for place in dead for target in judge.subjects[place].targets]
    course = Course([variant], "new.npz", step.seed, restrict=trying_out(targets, variant.players, step.seed))
    (file,) = train(step.step("training", TRAINING), [course])
    return playing_all_seats(variant, file)


def _crowding(own: Figures, without: list[str], margin: float) -> Crowding | None:
    if not (own.taken and own.worth and own.barred_loss):
        return None
    is_good = own.taken.low >= HARDLY_TAKEN and (own.worth.low > -margin or own.barred_loss.low > 0)
    is_poor = own.taken.high < HARDLY_TAKEN and own.worth.high < -margin / 2
    return Crowding(without, is_good, own.taken, own.worth) if is_good or is_poor else None

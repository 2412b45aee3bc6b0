"""Where players build decks, looks for a use of each card that the study's players leave.

They may never have come to its moment, such as a close ending, or to the deck that wants it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sim.analysis.estimates import ALPHA, Estimate, bounded_mean_of_sample
from sim.loading.plan_files import read_plan
from sim.loading.player_files import Advice
from sim.loading.vocabulary import vocabulary_of
from sim.model.plans import Plan
from sim.studies.cards.better_play import owes_it_to_a_text
from sim.studies.cards.figures import HARDLY_TAKEN
from sim.studies.cards.players import Expert
from sim.studies.cards.trials import TrialResults
from sim.studies.cards.verdicts import OFTEN_TAKEN, Judge, Judgement, excess
from sim.studies.plans.lines import SURVEYED_GAMES, Lines
from sim.studies.plans.menus import Bonds
from sim.studies.plans.mutations import doing_without
from sim.studies.plans.tuning import Tuner
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.advisers import played_by_adviser

MOST_TRIED = 12
# The noise at the start and end of a tuning, and its part of a card's games. The rest test what it found.
NOISE, TUNING = (0.6, 0.35), 0.7
# A shorter search would find nothing. Each test plays two plans for at most so many games.
FEWEST_SECONDS, FEWEST_GAMES, MOST_TEST_GAMES = 4, 100_000, 6_000


@dataclass(frozen=True)
class Use:
    # What a plan that holds its own, and often takes the card, would lose without it. None if none was found.
    gain: Estimate | None
    # Whether any of the league's plans often takes it.
    is_in_the_league: bool


def in_need_of_a_use(trials: TrialResults, judge: Judge) -> list[int]:
    def is_left(place: int, found: Judgement) -> bool:
        taken, flags = trials.figures[place].taken, {found.verdict, *found.may_be}
        is_poor = bool(flags & {"weak", "dead"}) or found.reason == "unused"
        return is_poor and "strong" not in flags and taken is not None and taken.value < HARDLY_TAKEN

    return [
        place
        for place, found in trials.judgements.items()
        if judge.subjects[place].method == "choice"
        and judge.subjects[place].cards
        and judge.gives_some_value(place)
        and is_left(place, found)
    ][:MOST_TRIED]


def find_uses(expert: Expert, judge: Judge, places: Sequence[int], step: Step) -> dict[int, Use]:
    """Only a league's plans are good enough to start from."""
    variant, budget, found = expert.variant(), step.budget, dict[int, Use]()
    if not (places and expert.plans) or budget.size < (
        FEWEST_GAMES if budget.counts_games else FEWEST_SECONDS
    ):
        return found
    vocabulary = vocabulary_of(variant.game, variant.values)
    plans = [read_plan(file, vocabulary)[0] for file in expert.plans]
    best, agent = plans[0], plans[0].otherwise
    with suppress(OutOfTimeError):
        lines = Lines(played_by_adviser(variant, Advice(agent=agent)), agent, step)
        if not (tuner := Tuner.of(lines, best, step.seed)):
            return found
        search, usages = (
            _Search(lines, tuner, best, ALPHA / len(places)),
            lines.arena.watch(plans, [best], SURVEYED_GAMES),
        )
        for done, place in enumerate(places):
            name = vocabulary.card_set.cards[judge.subjects[place].cards[0]].name
            if (choice := (tuner.menus.gaining, name)) in lines.survey.offered:
                gain = search.gain_by(name, budget.share(1 / (len(places) - done)))
                found[place] = Use(gain, any(own.taken[choice] >= OFTEN_TAKEN * own.games for own in usages))
    return found


@dataclass(frozen=True)
class _Search:
    lines: Lines
    tuner: Tuner
    best: Plan
    alpha: float

    def gain_by(self, name: str, budget: Budget) -> Estimate | None:
        """The best plan is tuned, and must take the card at least when it wants nothing else."""
        arena, menus, best, whole = (
            self.lines.arena,
            self.tuner.menus,
            self.best,
            self.lines.arena.step.budget,
        )
        menu = self.tuner.tuned(
            menus.menu_of(best), [best], NOISE, budget.share(TUNING), Bonds(tried=(name,))
        )
        plan, choice, arena.budget = menus.plan_of(menu), (menus.gaining, name), budget
        games = min(max(int(budget.left * whole.games / whole.spent / 3), 1), MOST_TEST_GAMES)
        found = arena.play([(plan, choice), (doing_without(plan, choice), None), (best, None)], [best], games)
        with_it, without, usual = found.payoffs - found.has_stalled
        if found.has_taken[0].mean() < OFTEN_TAKEN or (usual - with_it).mean() > self.lines.margin:
            return None
        span = arena.variant.scoring.unit.span
        by_deal = (with_it - without).reshape(-1, arena.variant.games_a_deal).mean(axis=1)
        gain = bounded_mean_of_sample(span * by_deal, span, self.alpha)
        return gain if gain.low > 0 else None


def after_looking_for_a_use(place: int, found: Judgement, use: Use, judge: Judge) -> Judgement:
    subject, flags = judge.subjects[place], {found.verdict, *found.may_be}
    if "strong" in flags or found.verdict == "fine":
        return found
    if use.gain:
        if owes_it_to_a_text(place, judge) and excess(use.gain, found.typical_loss).value > judge.margin:
            return found.left_open("unused", "strong")
        return replace(found, verdict="fine", reason="used by a plan", may_be=())
    if use.is_in_the_league:
        is_flagged = found.verdict != "undecided"
        return found.left_open("poor for this player", found.verdict) if is_flagged else found
    # Better play cannot make much of a card that has only drawbacks and is never played.
    is_a_curse = max(subject.numbers.values(), default=0) < 0 and not subject.is_played_by_choice
    if found.reason == "poor for this player" and is_a_curse:
        return replace(found, verdict=found.may_be[0], reason="no use", may_be=())
    return found

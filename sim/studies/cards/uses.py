"""Where players build decks, looks for a use of each card that the study's players leave.

They may never have come to its moment, such as a close ending, or to the deck that wants it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from sim.analysis.estimates import ALPHA, Estimate, bounded_mean_of_sample
from sim.engine.planned import Choice
from sim.loading.plan_files import read_plan
from sim.loading.player_files import Advice
from sim.loading.vocabulary import vocabulary_of
from sim.model.plans import Condition, Count, Pick, Plan, Quantity, Rule
from sim.studies.cards.better_play import owes_it_to_a_text
from sim.studies.cards.figures import HARDLY_TAKEN
from sim.studies.cards.players import Expert
from sim.studies.cards.trials import TrialResults
from sim.studies.cards.verdicts import OFTEN_TAKEN, Judge, Judgement, excess
from sim.studies.plans.arena import Arena
from sim.studies.plans.lines import SCREENING_GAMES, SURVEYED_GAMES, Lines
from sim.studies.plans.mutations import appended, doing_without
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.advisers import played_by_adviser

MOST_TRIED = 12
# A shorter search would find nothing.
FEWEST_SECONDS, FEWEST_GAMES = 4, 100_000
# The part of a card's games that picks a plan, and the most that then test it, with and without the card.
SCREENING, MOST_TEST_GAMES = 0.6, 6_000
# As shares of a game's turns, when it is late; and the most places in a list at which a rule is tried.
LATE, MOST_PLACES = (0.7, 0.95), 8


@dataclass(frozen=True)
class Use:
    # What the best plan gains by taking the card at the right time. None if no such time was found.
    gain: Estimate | None
    # Whether any of the league's plans often takes it.
    is_in_the_league: bool


def in_need_of_a_use(trials: TrialResults, judge: Judge) -> list[int]:
    def is_left(place: int, found: Judgement) -> bool:
        taken, flags = trials.figures[place].taken, {found.verdict, *found.may_be}
        is_poor = bool(found.poor_flags) or found.reason == "unused"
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
    """By small changes to the league's best plan."""
    variant, budget, found = expert.variant(), step.budget, dict[int, Use]()
    if budget.size < (FEWEST_GAMES if budget.counts_games else FEWEST_SECONDS):
        return found
    vocabulary = vocabulary_of(variant.game, variant.values)
    plans = [read_plan(file, vocabulary)[0] for file in expert.plans]
    best, agent = plans[0], plans[0].otherwise
    with suppress(OutOfTimeError):
        lines = Lines(played_by_adviser(variant, Advice(agent=agent)), agent, step)
        usages = lines.arena.watch(plans, [best], SURVEYED_GAMES)
        lines.arena.play([(best, None)], [best], SCREENING_GAMES)
        late = [round(share * lines.arena.usual_length / variant.players) for share in LATE]
        for done, place in enumerate(places):
            name = vocabulary.card_set.cards[judge.subjects[place].cards[0]].name
            if choice := lines.choices.get(name):
                games = budget.left / (len(places) - done) * budget.games / budget.spent
                tried = _taking(best, choice, late, lines)
                gain = _best_gain(lines.arena, tried, choice, games, ALPHA / len(places))
                found[place] = Use(gain, any(own.taken[choice] >= OFTEN_TAKEN * own.games for own in usages))
    return found


def _taking(best: Plan, choice: Choice, late: Sequence[int], lines: Lines) -> list[Plan]:
    """The best plan; and that with one copy of the card, or with late ones, at several places in its list."""
    (decision, name), rules = choice, best.rules_at(choice[0])
    plan, survey = best, lines.survey
    for playing in survey.other_card_decisions(decision, lines.arena.vocabulary.cards)[:1]:
        if (playing, name) in survey.offered:
            plan = best.with_rules(playing, appended(best.rules_at(playing), Rule(Pick.NAME, name)))
    tests = [Condition(Quantity(Count.OWN, name), highest=0)]
    tests += [Condition(Quantity(Count.TURN), lowest=turn) for turn in late]
    places = np.unique(np.linspace(0, len(rules), MOST_PLACES).astype(int)).tolist()
    return [
        best,
        *(
            plan.with_rules(decision, (*rules[:place], Rule(Pick.NAME, name, (test,)), *rules[place:]))
            for test in tests
            for place in places
        ),
    ]


def _best_gain(
    arena: Arena, plans: Sequence[Plan], choice: Choice, games: float, alpha: float
) -> Estimate | None:
    """What the best of them gains by the card, if that is clear. Their rival is the first."""
    best, span = plans[0], arena.variant.scoring.unit.span

    def gains(tried: Sequence[Plan], each: float) -> tuple[np.ndarray, np.ndarray]:
        """By [plan, game], over the first without the card; and whether each plan takes it at times."""
        entries = [(own, choice) for own in (doing_without(best, choice), *tried)]
        found = arena.play(entries, [best], max(int(each / len(entries)), 1))
        return found.results[1:] - found.results[0], found.has_taken[1:].mean(axis=1) >= HARDLY_TAKEN

    screened, is_taken = gains(plans, SCREENING * games)
    # A small gain that is sure counts for more than a larger one that may be luck.
    sure = screened.mean(axis=1) - screened.std(axis=1) / np.sqrt(screened.shape[1])
    pick = plans[int(np.where(is_taken, sure, -np.inf).argmax())]
    (tested,), (is_used,) = gains([pick], min((1 - SCREENING) * games, 2 * MOST_TEST_GAMES))
    by_deal = tested.reshape(-1, arena.variant.games_a_deal).mean(axis=1)
    gain = bounded_mean_of_sample(span * by_deal, span, alpha)
    return gain if is_used and gain.low > 0 else None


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
    is_a_curse = max(subject.benefits.values(), default=0) < 0 and not subject.is_played_by_choice
    if is_a_curse:
        return replace(found, verdict="dead", reason="no use", may_be=())
    return found

"""Looks for the best plan that is bound to use each card which the study's players do badly with."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from sim.analysis.estimates import ZERO, Estimate
from sim.engine.planned import Choice
from sim.inputs.files import UserFile
from sim.loading.plan_files import plan_text, read_plan
from sim.loading.player_files import Advice
from sim.model.plans import Plan
from sim.studies.cards.players import Expert
from sim.studies.cards.trials import TrialResults
from sim.studies.cards.verdicts import Judge, Judgement, beyond
from sim.studies.league.findings import FAR_BEHIND
from sim.studies.league.ranking import gains
from sim.studies.plans.arena import Usage
from sim.studies.plans.lines import GAMES_FOR_A_SKETCHING, SURVEYED_GAMES, USED, Lines
from sim.studies.plans.search import LEAST_USE, Search, early_use
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.advisers import FEWEST_GAMES_A_SECOND, played_by_adviser
from sim.studies.training.own_agents import best_consultant

# A shorter search would find nothing that the players have missed.
FEWEST_SECONDS, FEWEST_GAMES = 4, 50_000
MOST_BOUND, MOST_NICHES, MOST_PARTNERS = 12, 24, 3
# Another search may find a far better plan, so a flag needs a loss of so many margins. Assumed.
SURE_LOSS = 3
# Each part's share of what is left by then.
SHARES = {"agents": 0.02, "first": 0.25, "pairs": 0.15, "later": 0.7}


@dataclass(frozen=True)
class Bound:
    """The best plan that takes a card within its first three chances."""

    # Beside the study's players, or beside the best of all plans if that does better.
    loss: Estimate
    # The other cards that it takes, those that the free plan does without first.
    best_with: list[str]
    # Whether the search can show that no deck suits the card, and whether plans keep up with the players.
    is_thorough: bool
    are_plans_level: bool
    # What the league's plan, or else the free one, loses without being bound.
    usual_loss: float

    def leaves_room_for_a_deck(self, worth: Estimate | None, margin: float) -> bool:
        """Whether it nearly holds its own, or the search has failed: just adding the card would do better."""
        has_failed = worth is not None and self.loss.low > self.usual_loss - worth.low + margin
        return has_failed or self.loss.low <= SURE_LOSS * margin


@dataclass(frozen=True)
class Bindings:
    by_place: dict[int, Bound] = field(default_factory=dict)
    # The numbers of cards that plans do well to take together.
    pairs: list[tuple[int, int]] = field(default_factory=list)


@dataclass(frozen=True)
class _Played:
    """The plans of one search: what each takes, and what it gains beside the study's players."""

    lines: Lines
    usages: Mapping[Plan, Usage]
    gains: Mapping[Plan, Estimate]
    # The league's plan, or else the search's free one.
    reference: Plan
    margin: float

    @property
    def _best(self) -> Estimate:
        return max(self.gains.values(), key=lambda own: own.value)

    def keeps_up(self, evolved: Sequence[Plan]) -> bool:
        """Plans that have only learned a trick against their rival show nothing of a card."""
        return any(self.gains[own].value >= self._best.value - SURE_LOSS * self.margin for own in evolved)

    def bound(self, choice: Choice, users: Sequence[Plan], is_thorough: bool) -> Bound:
        plan = max(users, key=lambda own: self.gains[own].value)
        usage, usual = self.usages[plan], self.lines.used_by(self.usages[self.reference])
        top = self._best if self._best.value > 0 else ZERO
        others = sorted(
            set(self.lines.used_by(usage)) - {choice}, key=lambda own: (own in usual, usage.takings[own], own)
        )
        partners = [name for _, name in others if name in self.lines.arena.vocabulary.cards]
        return Bound(
            loss=beyond(top, self.gains[plan]),
            best_with=partners[:MOST_PARTNERS],
            is_thorough=is_thorough,
            are_plans_level=self._best.value > -FAR_BEHIND * self.margin,
            usual_loss=top.value - self.gains[self.reference].value,
        )


def in_need_of_a_plan(trials: TrialResults, judge: Judge) -> list[int]:
    return [
        place
        for place, found in trials.judgements.items()
        if found.reason == "poor for this player"
        and judge.subjects[place].method == "choice"
        and judge.subjects[place].cards
    ][:MOST_BOUND]


def bind(expert: Expert, judge: Judge, places: Sequence[int], step: Step) -> Bindings:
    budget = step.budget
    if places and budget.size >= (FEWEST_GAMES if budget.counts_games else FEWEST_SECONDS):
        with suppress(OutOfTimeError):
            return _bind(expert, judge, places, step)
    return Bindings()


def _bind(expert: Expert, judge: Judge, places: Sequence[int], step: Step) -> Bindings:
    variant, budget = expert.variant(), step.budget
    agent = best_consultant(variant, step.step("agents", SHARES["agents"]), FEWEST_GAMES_A_SECOND)
    lines = Lines(played_by_adviser(variant, Advice(agent=agent)), agent, step)
    cards = lines.arena.vocabulary.card_set.cards
    names = {place: cards[judge.subjects[place].cards[0]].name for place in places}
    choices = {place: lines.choices[name] for place, name in names.items() if name in lines.choices}
    lines.niches = sorted(lines.niches, key=lambda own: own.choice not in choices.values())[:MOST_NICHES]
    league_plan = _league_plan(expert.plans, lines)
    line = _evolved(lines, league_plan, step)
    is_long = budget.games >= GAMES_FOR_A_SKETCHING

    lines.arena.budget = budget
    found = {place: own for place, choice in choices.items() if (own := _best_using(choice, lines, line))}
    evolved = [line.champion, *found.values()]
    plans = list(dict.fromkeys([*evolved, league_plan or line.champion]))
    usages = dict(zip(plans, lines.arena.watch(plans, line.rivals, SURVEYED_GAMES), strict=True))
    # The search may come upon the best use of one card in the niche of another.
    users = {place: [own, *_taking_early(choices[place], plans, lines, line)] for place, own in found.items()}
    meetings = [[(played_by_adviser(variant, Advice(plan=plan_text(plan))), variant)] for plan in plans]
    gain_of = dict(zip(plans, gains(meetings, step.step("meetings"), judge.margin), strict=True))
    played = _Played(lines, usages, gain_of, league_plan or line.champion, judge.margin)
    is_thorough = is_long and played.keeps_up(evolved)
    by_place = {place: played.bound(choices[place], own, is_thorough) for place, own in users.items()}
    numbers, pairs = lines.arena.vocabulary.cards, [own.pair for own in lines.niches if own.pair]
    return Bindings(by_place, [(numbers[own.first[1]], numbers[own.second[1]]) for own in pairs])


def _league_plan(files: Sequence[UserFile], lines: Lines) -> Plan | None:
    plan = read_plan(files[0], lines.arena.vocabulary)[0] if files else None
    return plan if plan and plan.otherwise in (lines.plainest.otherwise, "random") else None


def _evolved(lines: Lines, league_plan: Plan | None, step: Step) -> Search:
    budget = step.budget
    first = budget.share(SHARES["first"])
    line = lines.answer(league_plan, first) if league_plan else lines.evolve(first)
    lines.add_pairs(line, budget.share(SHARES["pairs"]))
    lines.go_on(line, budget.share(SHARES["later"]))
    return line


def _taking_early(choice: Choice, plans: Sequence[Plan], lines: Lines, line: Search) -> list[Plan]:
    uses = early_use(lines.arena.play([(plan, choice) for plan in plans], line.rivals, SURVEYED_GAMES))
    return [plan for plan, use in zip(plans, uses, strict=True) if use >= LEAST_USE]


def _best_using(choice: Choice, lines: Lines, line: Search) -> Plan | None:
    """Of the plans in its own niches."""
    niches = [own for own in line.ranked() if not own.is_barred and choice in (own.choice, *(own.pair or ()))]
    plans = [line.population[own] for own in niches]
    for plan, usage in zip(
        plans, lines.arena.watch(plans, line.rivals, SURVEYED_GAMES) if plans else (), strict=True
    ):
        if usage.taken[choice] >= USED * usage.offered[choice] > 0:
            return plan
    return None


def after_binding(found: Judgement, bound: Bound, worth: Estimate | None, margin: float) -> Judgement:
    """`worth` is that for players who were made to try the card while they trained, if there are any."""
    if found.reason != "poor for this player":
        return found
    if bound.loss.high < margin:
        return replace(found, verdict="fine", reason="needs skill", may_be=())
    is_shown = bound.are_plans_level or (worth is not None and worth.high < -FAR_BEHIND * margin)
    if bound.loss.low > SURE_LOSS * margin and bound.is_thorough and is_shown:
        return replace(found, verdict=found.may_be[0], reason="no plan", may_be=())
    return found

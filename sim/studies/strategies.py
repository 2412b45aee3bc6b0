"""What `evenhand strategies` does: it finds the best few plans that really differ, and has them meet."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sim.analysis.ratings import unbeaten_mix
from sim.engine.planned import Choice
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.inputs.files import PLAN_SUFFIX, UserFile
from sim.loading.plan_files import plan_text
from sim.loading.player_files import Advice, read_player
from sim.loading.players import player_of_plan
from sim.model.plans import Plan
from sim.runs.writing import write_whole
from sim.studies.plans.arena import Usage
from sim.studies.plans.lines import Lines
from sim.studies.plans.search import FREE, Niche, Search
from sim.studies.playing.budget import Budget, OutOfTimeError, too_slow_for
from sim.studies.playing.step import Step
from sim.studies.training.advisers import Teachers, played_by_adviser
from sim.studies.training.coaching import PLAYERS, can_train, train_and_keep
from sim.studies.training.course import Course, playing_all_seats
from sim.studies.training.matches import Match, play_matches
from sim.studies.training.own_agents import best_consultant

PLANS, LEARNED_FILE, STRATEGIES_FILE = "plans", "learned.npz", "strategies.json"
# Each step's share of what is left by then. The meetings have the rest.
SHARES = {"agents": 0.005, "search": 0.78, "training": 0.7}
MEETINGS = 0.06
# Within the search: for each line, whether it leans on the game's agent; its share; and that of their pool.
LINES, LINE_SHARE, POOL_SHARE = (True, False, True), 0.15, 0.8
# The most of what is left that the screen of all pairs of cards may take.
PAIRS_SHARE = 0.1
# Where games are counted, a learner's count for so many of a plan's.
LEARNING_COST = 40
MOST_SHOWN, MOST_CANDIDATES, WATCHED_GAMES, MOST_DEALS = 5, 10, 120, 20_000
# Two plans differ in a choice if one makes it in so many of its games, and the other in so few.
OFTEN, SELDOM = 0.6, 0.2
FEWEST_GAMES_A_SECOND, SLOWEST_GAMES_A_SECOND = 2_000, 20
MOST_IN_A_NAME = 3


@dataclass(frozen=True)
class Strategy:
    name: str
    plan: Plan
    path: Path
    # The cards that it takes in most of its games.
    uses: list[str]
    # Against the mix, on other deals than the mix was chosen on. Where all play together, its own.
    result: Match
    share_of_mix: float
    # By the names of the other plans and players that it met.
    against: dict[str, Match]


@dataclass(frozen=True)
class StrategiesStudy:
    variant: Variant
    seed: int
    # The best first.
    strategies: list[Strategy]
    # The players that are no plans. Where all play together, each has its own result.
    others: dict[str, Match | None]
    games_searched: int


@dataclass(frozen=True)
class _Found:
    plan: Plan
    usage: Usage
    uses: list[Choice]
    # The two cards that it was built around, if it uses both.
    pair: Sequence[Choice] = ()

    def share(self, choice: Choice) -> float:
        return self.usage.taken[choice] / self.usage.games

    def beyond(self, other: "_Found") -> list[Choice]:
        return [own for own in self.uses if self.share(own) >= OFTEN and other.share(own) <= SELDOM]


def study_strategies(variant: Variant, folder: Path, study: Step) -> StrategiesStudy:
    agent = best_consultant(variant, study.step("agents", SHARES["agents"]), FEWEST_GAMES_A_SECOND)
    if agent == "random":
        # A slow agent leaves fewer games, but plans that leave the rest to chance say nothing at all.
        agent = best_consultant(variant, study.step("slow agents", SHARES["agents"]), SLOWEST_GAMES_A_SECOND)
    usual = played_by_adviser(variant, Advice(agent=agent))
    searching = study.step("search", SHARES["search"], is_needed=True).showing("Searching for plans")
    try:
        lines = Lines(usual, agent, searching)
        found = _search(lines, searching)
        names = _names(found)
        paths = _write_plans(found, names, folder / PLANS)
        planned = [
            usual.played_by(player_of_plan(usual.game, UserFile.read(own), usual.values)) for own in paths
        ]
        others = {agent: usual} | _learned(usual, found[0].plan, folder, study)
        meeting = _meetings_step(study).showing("Having them meet")
        results, mix, against, own_results = _meet(dict(zip(names, planned, strict=True)), others, meeting)
    except OutOfTimeError:
        raise too_slow_for(usual) from None
    cards = lines.arena.vocabulary.cards
    strategies = [
        Strategy(name, own.plan, path, [card for _, card in own.uses if card in cards], *measured)
        for name, own, path, *measured in zip(names, found, paths, results, mix, against, strict=True)
    ]
    strategies.sort(key=lambda own: (-own.share_of_mix, -own.result.estimate.value))
    return StrategiesStudy(usual, study.seed, strategies, own_results, searching.budget.games)


def _search(lines: Lines, step: Step) -> list[_Found]:
    if not lines.niches and not lines.survey.numbers:
        raise InputError(
            f"A plan chooses among cards, named options and numbers, and {lines.arena.variant.game.name} "
            "offers none of those. `evenhand train` finds a strong player for any game."
        )
    budget = step.budget
    for number, leans_on_agent in enumerate(LINES):
        line = lines.evolve(budget.part(LINE_SHARE * budget.size), leans_on_agent)
        if number == 0:
            lines.add_pairs(line, budget.share(PAIRS_SHARE))
    pooled, found = lines.pool(budget.share(POOL_SHARE)), list[_Found]()
    candidates = _candidates(lines, pooled)
    for place, (niche, candidate) in enumerate(candidates):
        if len(found) < MOST_SHOWN:
            share = budget.share(1 / min(len(candidates) - place, MOST_SHOWN))
            if _is_new(own := _shortened(lines, pooled, candidate, niche, share), found):
                found.append(own)
    return found


def _shortened(lines: Lines, pooled: Search, found: _Found, niche: Niche, budget: Budget) -> _Found:
    """In a slow game the time may run out on the way. The plan then counts as it stands."""
    plan = found.plan
    with suppress(OutOfTimeError):
        plan = lines.shortened(lines.with_whole_decks(plan, pooled), pooled, budget, niche)
        return _watched(lines, pooled, plan, niche)
    return replace(found, plan=plan)


def _candidates(lines: Lines, pooled: Search) -> list[tuple[Niche, _Found]]:
    """The best first, and then that of the best pair. Of niches with like plans, the best one counts."""
    best_pair = [own for own in lines.niches if own.pair and own in pooled.population][:1]
    niches = pooled.ranked()[: 5 * MOST_CANDIDATES]
    fitness = lines.arena.play([(pooled.population[own], None) for own in niches], pooled.rivals, 600).payoffs
    best, *others = (niches[place] for place in np.argsort(-fitness.mean(axis=1), kind="stable").tolist())
    kept = [(best if best.pair else FREE, _watched(lines, pooled, pooled.population[best], best))]
    with suppress(OutOfTimeError):
        for niche in dict.fromkeys([*best_pair, *others]):
            if niche != best and len(kept) < MOST_CANDIDATES:
                own = _watched(lines, pooled, pooled.population[niche], niche)
                if _is_new(own, [earlier for _, earlier in kept]):
                    kept.append((niche, own))
    return kept


def _watched(lines: Lines, pooled: Search, plan: Plan, niche: Niche) -> _Found:
    (usage,) = lines.arena.watch([plan], pooled.rivals, WATCHED_GAMES)
    uses = sorted(lines.used_by(usage), key=lambda own: (usage.takings[own], own))
    return _Found(plan, usage, uses, niche.pair if niche.pair and set(niche.pair) <= set(uses) else ())


def _is_new(plan: _Found, earlier: Sequence[_Found]) -> bool:
    """A deck must differ in about a third of its cards, or by its pair. Each swapped card counts twice."""
    least = max(2 * len(plan.uses) // 3, 1) if plan.usage.deck_lists else 1
    return all(
        len(plan.beyond(other)) + len(other.beyond(plan)) >= least or not set(plan.pair) <= set(other.uses)
        for other in earlier
    )


def _names(found: Sequence[_Found]) -> list[str]:
    """Each is named after what sets it apart from the others."""
    names: list[str] = []
    for plan in found:
        rivals = [other for other in found if other is not plan]
        apart = sorted(plan.uses, key=lambda own: -sum(own in plan.beyond(other) for other in rivals))
        own = [
            name for choice in apart if any(choice in plan.beyond(o) for o in rivals) for name in choice[1:]
        ]
        in_rules = [rule.name for _, rules in plan.plan.lists for rule in rules]
        usual = sorted((name for _, name in plan.uses), key=lambda name: name not in in_rules)
        own = [name for _, name in plan.pair] or own
        name = " + ".join(own[:MOST_IN_A_NAME] or usual[:1]) or "Best plan"
        if rivals and (not own or name in names):
            lacking = next((choice for other in rivals for choice in other.beyond(plan)), None)
            name = f"{name}, no {lacking[1]}" if lacking else name
        names.append(f"{name} {len(names) + 1}" if name in names else name)
    return names


def _write_plans(found: Sequence[_Found], names: Sequence[str], folder: Path) -> list[Path]:
    paths: list[Path] = []
    for own, name in zip(found, names, strict=True):
        stem = re.sub(r"\W+", "_", name.lower()).strip("_")[:60] or "plan"
        path = folder / f"{stem}{PLAN_SUFFIX}"
        paths.append(path.with_stem(f"{stem}_{len(paths) + 1}") if path in paths else path)
        about = f"{name}\nAt each decision, the first rule that applies is followed."
        write_whole(paths[-1], plan_text(own.plan, about).encode())
    return paths


def _learned(usual: Variant, best: Plan, folder: Path, study: Step) -> dict[str, Variant]:
    """It starts from the best plan's advice, and so shows what that still leaves to gain."""
    step, path = (
        study.step("training", SHARES["training"]).showing("Training a player"),
        folder / PLAYERS / LEARNED_FILE,
    )
    if not can_train(usual, study.compute.mode):
        return {}
    course = Course([usual], LEARNED_FILE, step.seed, teachers=Teachers(Advice(plan=plan_text(best))))
    games = max(int(step.budget.size / LEARNING_COST), 1) if step.budget.counts_games else None
    try:
        train_and_keep(step, {path: course}, games)
    except OutOfTimeError:
        return {}
    file = UserFile.read(path)
    return {} if read_player(file).training.follows_advice else {LEARNED_FILE: playing_all_seats(usual, file)}


def _meetings_step(study: Step) -> Step:
    """Shortening the plans may have taken more than its share, so the meetings are sure of theirs."""
    budget = study.budget
    return study.step_with("meetings", Budget(max(budget.left, MEETINGS * budget.size), budget.counts_games))


def _meet(
    plans: dict[str, Variant], others: dict[str, Variant], step: Step
) -> tuple[list[Match], list[float], list[dict[str, Match]], dict[str, Match | None]]:
    """Each plan's result, share of the mix and meetings; and the others' own results where there are any."""
    variants, own_results = list(plans.values()), dict[str, Match | None]()
    has_rivals, size = variants[0].scoring.has_rivals, len(plans)
    pairs = [(lone, field) for lone in variants for field in (variants if has_rivals else [lone])]
    matches = play_matches(pairs, step.step("plans", 0.45, is_needed=True), MOST_DEALS)
    table = [[matches[place]] if not has_rivals else matches[place * size :][:size] for place in range(size)]
    # By [plan, rival, deal].
    results = np.array([[match.results for match in row] for row in table])
    choosing, measuring = np.array_split(results, 2, axis=2)
    means = choosing.mean(axis=2)
    mix = unbeaten_mix(means - means.T) if has_rivals else np.eye(size)[means.argmax()]
    weights = mix if has_rivals else np.ones(1)
    against_mix = [
        Match(row[0].yardstick, weights @ own, float(weights @ [match.stalled for match in row]))
        for row, own in zip(table, measuring, strict=True)
    ]
    against = [
        {name: match for name, match in zip(plans, row, strict=False) if has_rivals and name != own}
        for own, row in zip(plans, table, strict=True)
    ]
    for place, (name, other) in enumerate(others.items()):
        pairs = [(own, other) for own in variants] if has_rivals else [(other, other)]
        with suppress(OutOfTimeError):
            met = play_matches(pairs, step.step(name, 1 / (len(others) - place + 0.5)), MOST_DEALS)
            own_results[name] = None if has_rivals else met[0]
            for row, match in zip(against, met if has_rivals else [], strict=False):
                row[name] = match
    return against_mix, mix.tolist(), against, own_results

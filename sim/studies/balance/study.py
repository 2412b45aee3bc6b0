"""Runs a balance study within its budget of time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from sim.authoring.explain import explaining
from sim.engine.compile_progress import expecting
from sim.engine.simulator import Simulator
from sim.errors import InputError
from sim.experiments.aims import Aims, TargetRange
from sim.experiments.setting import Setting
from sim.results.measures import check_aims
from sim.runs.compute import Compute
from sim.runs.folders import claim_folder, require_free
from sim.runs.kept_files import KeptFiles
from sim.runs.manifest import FINDINGS_FILE, GameRecord, InputNotes
from sim.runs.study_file import BalancePlan, StudyFile, describe_setting, write_study
from sim.runs.timing import compile_variant
from sim.studies.balance.findings import Finding, worst_first
from sim.studies.balance.lab import RUNS, Lab
from sim.studies.balance.ledger import fill_ledgers
from sim.studies.balance.line_ups import Entrant, LineUps, choose_line_ups
from sim.studies.balance.lookups import Lookup, lookups
from sim.studies.balance.minutes import Minutes, minutes_of
from sim.studies.balance.pace import affordable_search, slow_players
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import QUESTIONS, cards, change, exploit, players, scenarios, skill
from sim.studies.balance.readings import other_readings
from sim.studies.balance.scenarios import Scenario, at_each_count
from sim.studies.balance.settling import Need, look_again, needs
from sim.studies.balance.witnesses import hear_witnesses
from sim.studies.cards.study import has_cards, prepare_cards
from sim.studies.league.findings import League
from sim.studies.league.kept import kept_players, write_kept
from sim.studies.playing.budget import Budget
from sim.studies.playing.step import Step
from sim.studies.training.coaching import can_train
from sim.studies.training.teaching import prepare_learning

# The part of the budget that is kept for estimating and drawing.
WRITING_SECONDS = 12.0
# The longest that the first game is waited for.
TRIAL_SECONDS = 1.0
# On the scale of the questions' weights.
LEDGER_WEIGHT = 40
SECOND_LOOK_WEIGHT = 35
WITNESSES_WEIGHT = 30
# A step weighs so many times as much where it matters most: the advice if there is a problem to mend, and the
# ledger if stalls leave little else to do.
WHEN_NEEDED = 4


@dataclass(frozen=True)
class RunSize:
    variants: int
    games_each: int
    games: int
    seed: int


@dataclass(frozen=True)
class BalanceStudy:
    folder: Path
    seed: int
    margin: float
    target: TargetRange | None
    # Whether the sizes of its runs followed the clock.
    is_timed: bool
    answers: Answers
    # Worst first.
    findings: list[Finding]
    # What would settle each of them that is short of games, by its place.
    needs: dict[int, Need]
    lookups: list[Lookup]
    # Whether any value of the rules or the players has another reading to be retested under.
    has_readings: bool
    runs: dict[str, RunSize]
    # Who played at each level of the scenarios.
    entrants: dict[str, Entrant]
    # What every agent that played in any run says of itself.
    agents_about: dict[str, str]
    # The players that it could not afford, and the questions that it had no time for.
    too_slow: list[str]
    unasked: list[str]
    # Whether time ran out before some finding was retested.
    lacks_retests: bool
    # Where its usual player was fitted to people.
    minutes: Minutes | None = None

    @property
    def usual(self) -> Scenario:
        return self.scenarios[0]

    @property
    def scenarios(self) -> list[Scenario]:
        return self.answers[scenarios.QUESTION].scenarios

    @property
    def league(self) -> League | None:
        ranked = self.answers.get(players.QUESTION)
        return ranked.findings[0].league if ranked else None

    @property
    def beats_random(self) -> bool:
        """False where the study ranked its players, and none was clearly better than random play."""
        return self.league is None or self.league.beats_random

    @property
    def game(self) -> GameRecord:
        return self.usual.run.manifest.game

    @property
    def input_notes(self) -> InputNotes:
        manifest = self.usual.run.manifest
        return manifest.input_notes.about(manifest.variants[self.usual.index].name)


def begin_balance(
    setting: Setting,
    plan: BalancePlan,
    aims: Aims,
    seed: int,
    out: str | Path | None,
    compute: Compute,
    league: str | Path | None = None,
) -> tuple[Path, StudyFile]:
    """Make the study's folder, with its plan. With `plan.games`, the clock decides nothing.

    `league` is the folder of an earlier study, whose players this one goes on from.
    """
    if len(setting.agents) > 1 or len(setting.skills) > 1:
        raise InputError("A balance study seats like players, so name one agent and one skill for all.")
    base, kept = setting.variant(), KeptFiles()
    check_aims(aims, [variant.scoring for variant in at_each_count(setting, {})], [], base.game.name)
    require_free(out)
    earlier_players = kept_players(league, base, compute.mode)
    compute.prepare([base])
    plan.has_league = trains = can_train(base, compute.mode)
    plan.search_budget = affordable_search(setting, plan, compute)
    line_ups = choose_line_ups(setting, compute.mode, plan.search_budget, trains)
    plan.too_slow = slow_players(setting, line_ups, plan, compute)
    # A game that cannot be played leaves no folder behind.
    _compile(setting, line_ups.without(plan.too_slow), plan, trains, compute)
    record = describe_setting(setting, kept)
    study = StudyFile.of(record, base, seed, aims, compute.mode, plan)
    folder = claim_folder(out, f"{base.game.name}-balance", RUNS)
    kept.write(folder)
    write_kept(folder, earlier_players)
    write_study(folder, study)
    return folder, study


def study_balance(
    setting: Setting, study: StudyFile, plan: BalancePlan, folder: Path, compute: Compute
) -> BalanceStudy:
    """Play whatever the folder does not hold yet."""
    trains = can_train(setting.variant(), study.mode)
    has_league = trains and plan.has_league
    line_ups = choose_line_ups(setting, compute.mode, plan.search_budget, has_league).without(plan.too_slow)
    _compile(setting, line_ups, plan, trains, compute)
    seconds = max(plan.seconds - WRITING_SECONDS, plan.seconds / 2)
    lab = Lab(
        setting,
        line_ups,
        folder,
        study.margin,
        Step(study.seed, Budget.of(seconds, plan.games and math.inf), compute),
        plan.games,
        study.aims.target,
        trains,
        plan.seconds,
        plan.skipped,
        partial(write_study, folder, study),
    )
    found = _ask_and_retest(lab)
    return (
        replace(found, minutes=minutes_of(lab, found.scenarios, plan.playtests)) if plan.playtests else found
    )


def _compile(setting: Setting, line_ups: LineUps, plan: BalancePlan, trains: bool, compute: Compute) -> None:
    """And play a first game, which shows whether the game can be played at all."""
    base = setting.variant()
    variants = [base, *(entrant.variant for entrant in line_ups.everyone)]
    with expecting(variants):
        for variant in variants:
            compile_variant(variant, compute.mode)
    compute.timings.of(base, TRIAL_SECONDS)
    if line_ups.contenders or (trains and exploit.is_worth_training(base, plan.games)):
        prepare_learning(base, compute.mode)
    if trains and has_cards(base.game) and cards.has_enough_games(plan.games):
        prepare_cards(setting, compute.mode)
    with explaining(simulator := Simulator(base, mode=compute.mode)):
        simulator.begin(0)


def _ask_and_retest(lab: Lab) -> BalanceStudy:
    readings, answers = other_readings(lab.setting), Answers()
    fitting = [question for question in QUESTIONS if question.suits(lab) and question.fits(lab)]
    earlier = [question for question in fitting if not question.is_advice]
    share_of = partial(_share_of_what_is_left, lab, fitting, bool(readings))
    _ask(lab, earlier, share_of, answers)
    with lab.working_on("second look", share_of("second look")):
        has_grown = not (lab.games or _has_looked_again(lab)) and look_again(lab, answers.findings())
    if has_grown:
        # Their runs are played already, so they take no more time.
        again = [question for question in earlier if question is not players.QUESTION]
        _ask(lab, again, lambda name: 0.0, answers, is_again=True)
    skill.reconsider(lab, answers)
    with lab.working_on("witnesses", share_of("witnesses")):
        hear_witnesses(lab, answers)
    _ask(lab, [question for question in fitting if question.is_advice], share_of, answers)
    answers.unsuited = {question for question in QUESTIONS if not question.suits(lab)}
    findings = worst_first(answers.findings())
    with lab.working_on("ledger", share_of("ledger")):
        fill_ledgers(lab, findings, readings)
    runs = {
        run.folder.name: RunSize(len(run.counts), run.counts[0], sum(run.counts), run.manifest.seed)
        for run in lab.runs.values()
    }
    played = answers.get(scenarios.QUESTION)
    return BalanceStudy(
        lab.folder,
        lab.study.seed,
        lab.margin,
        lab.target,
        lab.games is None,
        answers,
        findings,
        needs(lab, findings),
        lookups(findings, readings),
        bool(readings),
        runs,
        {own.level: _entrant_in(own, lab.setting) for own in (played.scenarios if played else ())},
        {name: text for run in lab.runs.values() for name, text in run.manifest.agents_about.items()},
        lab.line_ups.too_slow,
        [question.name for question in QUESTIONS if question.name in lab.skipped],
        any(step.startswith("ledger-") for step in lab.skipped),
    )


def _entrant_in(scenario: Scenario, setting: Setting) -> Entrant:
    return Entrant(scenario.changes, setting.changed(scenario.changes).variant())


def _share_of_what_is_left(
    lab: Lab, fitting: Sequence[Question[Any]], has_readings: bool, step: str
) -> float:
    """The time that one step saves or loses is spread over those after it."""
    advice_factor = WHEN_NEEDED if lab.needs_advice else 1
    ledger_factor = WHEN_NEEDED if lab.stalls_too_often else 1
    weights = {
        **{question.name: question.weight for question in fitting if not question.is_advice},
        "second look": 0 if lab.games else SECOND_LOOK_WEIGHT,
        "witnesses": WITNESSES_WEIGHT if players.QUESTION in fitting else 0,
        **{question.name: advice_factor * question.weight for question in fitting if question.is_advice},
        "ledger": ledger_factor * LEDGER_WEIGHT if has_readings else 0,
    }
    own, *later = list(weights.values())[list(weights).index(step) :]
    return own / (own + sum(later)) if own else 0.0


def _ask(
    lab: Lab,
    questions: Sequence[Question[Any]],
    share_of: Callable[[str], float],
    answers: Answers,
    is_again: bool = False,
) -> None:
    for question in questions:
        with lab.working_on(question.name, share_of(question.name)):
            # The first games may have shown that it does not suit after all.
            if question.suits(lab) and question.name not in lab.skipped:
                step = f"{question.name}-again" if is_again else question.name
                if answer := lab.if_time_allows(step, partial(question.ask, lab, answers)):
                    answers[question] = answer


def _has_looked_again(lab: Lab) -> bool:
    """In a resumed study, what was played after the second look rests on the findings as they were then."""
    names = [path.name for path in (lab.folder / RUNS).iterdir()]
    is_finished = (lab.folder / FINDINGS_FILE).exists()
    return is_finished or any(name == change.RUN or name.startswith(("league-", "ledger-")) for name in names)

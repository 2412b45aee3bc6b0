"""What `evenhand train` does: it trains a player, keeps it in a file, and measures it on fresh deals."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.setting import Setting
from sim.inputs.files import UserFile
from sim.loading import registry
from sim.runs.compute import Compute
from sim.runs.timing import seconds_a_game
from sim.runs.writing import write_whole
from sim.studies.playing.budget import Budget, OutOfTimeError, too_slow_for
from sim.studies.playing.step import Step, seed_for
from sim.studies.training.course import Course, Trained, playing_all_seats
from sim.studies.training.habits import Habits, compare_habits
from sim.studies.training.matches import Match, play_matches
from sim.studies.training.teaching import teach

MOST_RIVALS = 6
MOST_DEALS = 100_000
# Each rival is met for this part of the training's time, but for no less than the seconds after it.
MATCH_SHARE, SHORTEST_MATCH = 0.03, 0.5
# All the measuring is on top of the budget. It may take as long as the training did, or else these seconds.
SHORTEST_MEASURING = 20.0


@dataclass(frozen=True)
class MeetingResult:
    """The learned player's result among copies of an agent. Where all play together, that agent's own."""

    agent: str
    match: Match


@dataclass(frozen=True)
class TrainingStudy:
    course: Course
    outcome: Trained
    path: Path
    meetings: list[MeetingResult]
    # The agents that there was no time to meet.
    too_slow: list[str]
    # On one core, among its own copies.
    games_a_second: float
    # For a best response: how it differs from the player that it was trained against.
    habits: Habits | None


def study_training(
    setting: Setting, course: Course, budget: Budget, path: Path, compute: Compute
) -> TrainingStudy:
    usual, seed, kept = course.variants[0], seed_for(course.seed, "meetings"), []

    def keep(file: UserFile) -> None:
        write_whole(path, file.content)
        kept.append(file)

    with budget.paused():
        compute.prepare(course.variants)
    try:
        try:
            outcome = teach(course, budget, compute, keep)
        except OutOfTimeError:
            raise too_slow_for(usual) from None
        learned = playing_all_seats(usual, outcome.file)
        step = Step(seed, Budget(max(SHORTEST_MEASURING, outcome.seconds)), compute)
        meetings, too_slow = _meet_all(learned, _rivals(setting, usual), step, outcome.seconds)
        habits = None
        if course.is_response and usual.line_up[0].label not in too_slow:
            with suppress(OutOfTimeError), step.budget.enforced():
                habits = compare_habits(learned, usual, seed, compute.mode)
    except BaseException as error:
        error.__notes__ = [
            f"The best player so far is in {path}. To train it further, give it as --from."
            if kept
            else "No player had been trained yet."
        ]
        raise
    return TrainingStudy(
        course, outcome, path, meetings, too_slow, 1 / seconds_a_game(learned, compute.mode, 0.1), habits
    )


def _meet_all(
    learned: Variant, rivals: Sequence[Variant], step: Step, training_seconds: float
) -> tuple[list[MeetingResult], list[str]]:
    """All the meetings have the same deals. The names are of those who were too slow for a few of them."""
    has_rivals, meetings, too_slow = learned.scoring.has_rivals, [], []
    for rival in rivals if has_rivals else [learned, *rivals]:
        name = rival.line_up[0].label
        step.compute.progress.begin(f"Measuring it against {name}")
        budget = Budget(
            max(SHORTEST_MATCH, MATCH_SHARE * training_seconds), whole=step.budget, is_needed=True
        )
        try:
            (match,) = play_matches(
                [(learned if has_rivals else rival, rival)], replace(step, budget=budget), MOST_DEALS
            )
            meetings.append(MeetingResult(name, match))
        except OutOfTimeError:
            too_slow.append(name)
    return meetings, too_slow


def _rivals(setting: Setting, usual: Variant) -> list[Variant]:
    """The usual line-up, the top of the game's ladder, its own agents, and random play."""
    game = setting.game
    own = registry.own_agent_names(game)
    rivals = {usual.line_up[0].label: usual}
    for name in [game.default_agent, *game.ladder[-1:], *own[:MOST_RIVALS], "random"]:
        # An agent may refuse these rules.
        with suppress(InputError):
            rival = setting.changed({"agents": [name]}).variant()
            rivals.setdefault(rival.line_up[0].label, rival)
    return list(rivals.values())

"""What `evenhand train` does: it trains a player, keeps it in a file, and measures it on fresh deals."""

import math
from contextlib import suppress
from dataclasses import dataclass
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
from sim.studies.training.course import Course, Trained, playing_all_seats, teach
from sim.studies.training.habits import Habits, compare_habits
from sim.studies.training.matches import Match, play_matches

MOST_RIVALS = 6
MOST_DEALS = 100_000
# Each rival is met for this part of the training's time, but for no less than the seconds after it.
MATCH_SHARE, SHORTEST_MATCH = 0.03, 0.5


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

    def meet(name: str, lone: Variant, rival: Variant) -> MeetingResult:
        compute.progress.begin(f"Measuring it against {name}")
        # These matches are on top of the training's budget, and are always played.
        seconds = Budget(math.inf).on_top(max(SHORTEST_MATCH, MATCH_SHARE * outcome.seconds))
        return MeetingResult(name, *play_matches([(lone, rival)], Step(seed, seconds, compute), MOST_DEALS))

    with budget.paused():
        compute.prepare(course.variants)
    try:
        try:
            outcome = teach(course, budget, compute, keep)
        except OutOfTimeError:
            raise too_slow_for(usual) from None
        learned, has_rivals = playing_all_seats(usual, outcome.file), usual.scoring.has_rivals
        meetings = [] if has_rivals else [meet(path.name, learned, learned)]
        for rival in _rivals(setting, usual):
            meetings.append(meet(rival.line_up[0].label, learned if has_rivals else rival, rival))
        habits = compare_habits(learned, usual, seed, compute.mode) if course.is_response else None
    except BaseException as error:
        error.__notes__ = [
            f"The best player so far is in {path}. To train it further, give it as --from."
            if kept
            else "No player had been trained yet."
        ]
        raise
    return TrainingStudy(
        course, outcome, path, meetings, 1 / seconds_a_game(learned, compute.mode, 0.1), habits
    )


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

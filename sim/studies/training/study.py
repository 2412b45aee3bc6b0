"""What `evenhand train` does: it trains a player, keeps it in a file, and measures it on fresh deals."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.setting import Setting
from sim.inputs.files import UserFile
from sim.loading import registry
from sim.runs.compute import Compute
from sim.runs.planning import seconds_a_game
from sim.runs.writing import write_whole
from sim.studies.seeds import later_seed
from sim.studies.training.course import FRESH, Course, Outcome, playing_all_seats, teach
from sim.studies.training.crew import crew_for
from sim.studies.training.habits import Habits, compare_habits
from sim.studies.training.matches import Match, play_match

MOST_RIVALS = 6
MOST_DEALS = 100_000
# Each rival is met for this part of the training's time, but for no less than the seconds after it.
MATCH_SHARE, SHORTEST_MATCH = 0.03, 0.5


@dataclass(frozen=True)
class Meeting:
    """The learned player's result among copies of an agent. Where all play together, that agent's own."""

    agent: str
    match: Match


@dataclass(frozen=True)
class TrainingStudy:
    course: Course
    outcome: Outcome
    path: Path
    meetings: list[Meeting]
    # On one core, among its own copies.
    games_a_second: float
    # For a best response: how it differs from the player that it was trained against.
    habits: Habits | None


def study_training(setting: Setting, course: Course, path: Path, compute: Compute) -> TrainingStudy:
    usual, seed, kept = course.variants[0], later_seed(course.seed, FRESH), []

    def keep(file: UserFile) -> None:
        write_whole(path, file.content)
        kept.append(file)

    compute.prepare(course.variants)
    try:
        with crew_for(compute) as crew:
            outcome = teach(course, crew, keep)
            learned, meetings = playing_all_seats(usual, outcome.file), []
            seconds = max(SHORTEST_MATCH, MATCH_SHARE * outcome.seconds)
            meet = partial(play_match, seed=seed, crew=crew, deals=MOST_DEALS, seconds=seconds)
            for rival in _rivals(setting, usual):
                compute.progress.begin(f"Measuring it against {rival.line_up[0].label}")
                lone = rival if usual.scoring.is_together else learned
                meetings.append(Meeting(rival.line_up[0].label, meet(lone, rival)))
            if usual.scoring.is_together:
                meetings.insert(0, Meeting(path.name, meet(learned, learned)))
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

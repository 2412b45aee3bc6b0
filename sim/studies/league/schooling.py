"""Trains a league's players. Each is kept as soon as it is done, so a resumed study trains only the rest."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import BaseModel

from sim.engine.variant import Player, Variant
from sim.errors import InputError
from sim.inputs.decoding import decode
from sim.inputs.files import PLAN_SUFFIX, UserFile
from sim.learning.recipes import AT_A_GLANCE, LOOKING_AHEAD
from sim.loading.player_files import Advice, PlayerFile, read_player
from sim.runs.writing import write_whole
from sim.studies.league.findings import TRAINING_COUNT
from sim.studies.league.kept import UNADVISED_START, earlier_players, start_of
from sim.studies.league.roster import Roster
from sim.studies.league.second_search import advising_plans
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step, seed_for
from sim.studies.training.advisers import MOST_RIVALS, Teachers, find_teachers, fits_all
from sim.studies.training.coaching import train_and_keep, trainings_at_once
from sim.studies.training.course import Course, playing_all_seats
from sim.studies.training.teaching import best_recipe, prepare_learning

TRAININGS = ("learned.npz", *(f"learned_{number}.npz" for number in range(2, TRAINING_COUNT + 1)))
UNADVISED, RESPONSE = "unadvised.npz", "response.npz"
# In players/: what the trainings share, and the folder of the players as they were after their first round.
METHOD_FILE, FIRST_ROUND = "method.json", "first_round"
# Each training gets only a part of the league's budget, so the trial of the recipes is sized for this part.
TRIAL_SHARE = 0.5
# Where games are counted, each round has so many batches at least.
FEWEST_BATCHES = 250
# With fewer games behind it after the first round, a player is still a beginner. Assumed.
BEGINNERS_GAMES = 5_000


class Method(BaseModel):
    teachers: Teachers
    looks_ahead: bool
    # What it took to find.
    games: int
    # The texts of the second search's plans, the best first. Each advises one of the later trainings.
    other_plans: list[str] = []

    @property
    def plans(self) -> list[str]:
        first = self.teachers.plans
        return list(dict.fromkeys([*first[:1], *self.other_plans, *first[1:]]))

    def teachers_with(self, plan: str | None) -> Teachers:
        """For a training that this plan advises, or else the usual adviser. Other plans are its rivals."""
        advice = Advice(plan=plan) if plan else self.teachers.advice
        return Teachers(advice, [own for own in self.plans if own != (advice and advice.plan)][:MOST_RIVALS])


@dataclass(frozen=True)
class School:
    roster: Roster
    # One for each number of players, the study's own first.
    variants: Sequence[Variant]
    restrict: Callable[[Player], Player]
    method: Method
    seed: int

    @property
    def trainings(self) -> list[str]:
        return list(map(self.roster.free_name, TRAININGS))

    def player(self, name: str) -> PlayerFile:
        return read_player(UserFile.read(self.roster.folder / name))

    def write_plans(self) -> list[str]:
        """Returns the names of their files. A plan of an earlier league has one already."""
        folder, names = self.roster.folder, list[str]()
        earlier = set(_earlier_plans(folder))
        for number, text in enumerate((own for own in self.method.plans if own not in earlier), 1):
            names.append(self.roster.free_name(f"plan_{number}{PLAN_SUFFIX}"))
            write_whole(folder / names[-1], text.encode())
        return names

    def first_round(self, step: Step) -> None:
        folder, further, courses = self.roster.folder, iter(self.method.other_plans), {}
        for number, name in enumerate(self.trainings, 1):
            start = start_of(folder, str(number))
            plan = None if start or number == 1 else next(further, None)
            courses[folder / FIRST_ROUND / name] = self._course(name, "first", start, plan)
        _train(courses, step)

    def second_round(self, step: Step) -> list[tuple[Variant, Variant]]:
        """Returns each player who went on, with what it was before.

        Where the clock allows only a few games, one good player is worth more than three beginners.
        """
        folder, usual = self.roster.folder, self.variants[0]
        files = {name: UserFile.read(folder / FIRST_ROUND / name) for name in self.trainings}
        going_on = self.trainings
        if not step.budget.counts_games and read_player(files[going_on[0]]).training.games < BEGINNERS_GAMES:
            going_on = going_on[:1]
            for name in self.trainings[1:]:
                write_whole(folder / name, files[name].content)
        _train({folder / own: self._course(own, "second", read_player(files[own])) for own in going_on}, step)
        return [(self.roster.variant(name), playing_all_seats(usual, files[name])) for name in going_on]

    def train_unadvised(self, step: Step) -> str:
        name, start = self.roster.free_name(UNADVISED), start_of(self.roster.folder, UNADVISED_START)
        course = replace(self._course(name, "only", start), teachers=Teachers(None))
        _train({self.roster.folder / name: course}, step)
        return name

    def train_response(self, start: str, rivals: Sequence[str], step: Step) -> str:
        """It starts as that training, since a beginner never wins and so has nothing to learn from."""
        name, roster = self.roster.free_name(RESPONSE), self.roster
        variants = [roster.variant(rival) for rival in rivals]
        for other in self.variants[1:]:
            # An agent may refuse this number of players.
            with suppress(InputError):
                variants.append(roster.at_count(rivals[0], other.players))
        course = Course(
            variants,
            name,
            seed_for(self.seed, name),
            is_response=True,
            start=self.player(start),
            fewest_batches=FEWEST_BATCHES,
            may_follow=False,
        )
        _train({roster.folder / name: course}, step)
        return name

    def _course(
        self, name: str, round_name: str, start: PlayerFile | None, plan: str | None = None
    ) -> Course:
        """Its adviser is in the league too, so a player who ends weaker stays itself, and shows that."""
        usual, *others = self.variants
        advice = start and start.training.advice
        return Course(
            # Most findings are about the study's own number of players, so that gets half of the batches.
            [variant for other in others for variant in (usual, other)] or [usual],
            name,
            seed_for(self.seed, f"{name} {round_name}"),
            start=start,
            fewest_batches=FEWEST_BATCHES,
            restrict=self.restrict,
            teachers=self.method.teachers_with(advice.plan if advice else plan),
            recipe=LOOKING_AHEAD if self.method.looks_ahead else AT_A_GLANCE,
            may_follow=False,
        )


def open_school(
    roster: Roster, variants: Sequence[Variant], restrict: Callable[[Player], Player], step: Step
) -> School:
    """The step is the whole league's."""
    path = roster.folder / METHOD_FILE
    # One that is missing or damaged is found again.
    with suppress(FileNotFoundError, ValueError):
        method = Method.model_validate_json(path.read_bytes())
        step.budget.count(method.games)
        return School(roster, variants, restrict, method, step.seed)
    here, start = replace(step, compute=step.compute.here), start_of(roster.folder, "1")
    here.compile(variants)
    here.compile(variants, prepare_learning)
    found = find_teachers(variants, here)
    teachers = _with_earlier_plans(found, roster, variants)
    # Plans have rivals only where they proved to matter, and there was time for a long search.
    others, are_intricate = list[str](), False
    if found.rivals:
        (best, *others), are_intricate = advising_plans(teachers.plans[0], variants, here)
        teachers = Teachers(Advice(plan=best), [own for own in teachers.plans if own != best][:MOST_RIVALS])
    if start:
        looks_ahead = start.judge is not None
    elif are_intricate:
        # One who looks ahead gets too few games, and a short trial cannot show that.
        looks_ahead = False
    else:
        course = Course(variants, TRAININGS[0], step.seed, restrict=restrict, teachers=teachers)
        trial = here.step_with("recipes", step.budget.part(TRIAL_SHARE * step.budget.size))
        looks_ahead = best_recipe(course, trial).looks_ahead
    method = Method(teachers=teachers, looks_ahead=looks_ahead, games=step.budget.games, other_plans=others)
    roster.folder.mkdir(exist_ok=True)
    write_whole(path, method.model_dump_json().encode())
    return School(roster, variants, restrict, method, step.seed)


def _earlier_plans(folder: Path) -> list[str]:
    names = [name for name in earlier_players(folder) if name.endswith(PLAN_SUFFIX)]
    return [decode(UserFile.read(folder / name)) for name in names]


def _with_earlier_plans(found: Teachers, roster: Roster, variants: Sequence[Variant]) -> Teachers:
    """Those were searched for longer, or have proved themselves, so they come before the new ones."""
    earlier = [text for text in _earlier_plans(roster.folder) if fits_all(Advice(plan=text), variants)]
    if not earlier:
        return found
    return Teachers(Advice(plan=earlier[0]), [*found.plans[:1], *earlier[1:]][:MOST_RIVALS])


def _train(courses: Mapping[Path, Course], step: Step) -> None:
    """They share the step's budget evenly. On a cluster several are trained at once."""
    paths, budget = list(courses), step.budget
    at_once = trainings_at_once(step.compute, len(paths))
    groups = [paths[start : start + at_once] for start in range(0, len(paths), at_once)]
    games = max(int(budget.size / len(paths)), 1) if budget.counts_games else None
    for place, group in enumerate(groups):
        own = step.step(group[0].name, 1 / (len(groups) - place), budget.is_needed)
        is_new = not all(path.exists() for path in group)
        if is_new and not (budget.is_needed or own.affords(courses[group[0]].variants[:1], games or 1)):
            raise OutOfTimeError
        train_and_keep(own, {path: courses[path] for path in group}, games)

"""One training from start to end, with the checkpoints that keep its best player."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.engine.variant import Player, Variant
from sim.inputs.files import UserFile
from sim.learning.lanes import LEARNER
from sim.learning.learner import Learner
from sim.loading.adaptation import card_checksums, rules_as_text
from sim.loading.networks import cards_in_play
from sim.loading.player_files import PlayerFile, Training
from sim.loading.players import player_of_file
from sim.results.deals import Yardstick
from sim.runs.compute import Compute
from sim.runs.threads import Threads
from sim.studies.seeds import later_seed
from sim.studies.training.crew import Crew, crew_for
from sim.studies.training.matches import FEWEST_DEALS, Match, play_match, tables_of

# How far training has come at each checkpoint.
CHECKPOINTS = (0.01, 0.03, 0.07, 0.15, 0.3, 0.5, 0.7, 0.85, 1.0)
# A longer training has more between them, since an interrupt loses what came after the last.
LONGEST_GAP_SECONDS = 60
# What each checkpoint's match may cost, as a part of the training.
MATCH_SHARE = 0.003
MOST_MATCH_DEALS, LONGEST_MATCH_SECONDS = 5_000, 1.0
# A point on the curve gets this long at least, or its interval would span the whole chart.
SHORTEST_CURVE_SECONDS = 0.03
# Batches shrink so that even a short training, or one against a slow opponent, has about so many.
FEWEST_BATCHES = 500
SHORTEST_BATCH_SECONDS = 0.004
# Where no rival can exploit a habit, the player's scores are multiplied by this, to end its exploring.
SHARPNESS = 4.0
# A batch is played in lanes, and their number changes the player. Where games are counted it is therefore
# fixed, so that a seed gives the same player on any number of cores. Each lane costs some time in Python.
COUNTED_LANES = 4
_TICKS = 1_000
# The numbers of the seeds that follow from the user's.
_TRAINING, _CHECKPOINTS, FRESH = range(101, 104)


@dataclass(frozen=True)
class Course:
    """What to train. It lasts for `games` if that is given, and otherwise for `seconds`."""

    # One for each number of players. The first is measured, and its line-up is the one to compare with.
    variants: Sequence[Variant]
    name: str
    seed: int
    seconds: float = 0.0
    games: int | None = None
    # Whether the learner plays against the variants' own line-up, and not against itself.
    is_response: bool = False
    start: PlayerFile | None = None
    draws_curve: bool = False
    # Puts the learner, and the players that it becomes, under orders.
    restrict: Callable[[Player], Player] = lambda player: player


@dataclass
class Outcome:
    # The best player so far, and how many games it had played.
    file: UserFile
    kept_games: int = 0
    games: int = 0
    seconds: float = 0.0
    # By the games played, the result against the course's line-up.
    curve: list[tuple[int, Match]] = field(default_factory=list)


def playing_all_seats(variant: Variant, file: UserFile) -> Variant:
    return variant.played_by(player_of_file(variant.game, file, variant.values))


def prepare_learning(variant: Variant, mode: Mode) -> None:
    """Compile what training needs."""
    Learner([variant.played_by(LEARNER)], None, 0, 1, mode)


def teach(
    course: Course,
    crew: Crew,
    keep: Callable[[UserFile], None] = lambda file: None,
) -> Outcome:
    """`keep` is given each player that becomes the best so far."""
    tables = [table for variant in course.variants for table in _tables(variant, course)]
    lanes = COUNTED_LANES if course.games else crew.size
    learner = Learner(tables, course.start, later_seed(course.seed, _TRAINING), lanes, crew.mode)
    outcome = Outcome(_snapshot(course, learner))
    for variant in (playing_all_seats(course.variants[0], outcome.file), course.variants[0]):
        # The clock starts once all is compiled.
        Simulator(variant, mode=crew.mode).play(0, 0)
    crew.progress.begin(f"Training {course.name}", _TICKS)
    began, done, ticks, most_games = time.perf_counter(), 0.0, 0, crew.size
    for number, checkpoint in enumerate(_checkpoints(course)):
        before = learner.games
        while done < checkpoint:
            games, batch_began = learner.games, time.perf_counter()
            if course.games:
                most_games = min(max(course.games // FEWEST_BATCHES, lanes), course.games - games)
            learner.step(done, most_games, crew.spread)
            now = time.perf_counter()
            done = min(1.0, learner.games / course.games if course.games else (now - began) / course.seconds)
            rate = (learner.games - games) / (now - batch_began)
            most_games = max(
                crew.size, int(rate * max(course.seconds / FEWEST_BATCHES, SHORTEST_BATCH_SECONDS))
            )
            crew.progress.advance(int(done * _TICKS) - ticks)
            ticks = int(done * _TICKS)
        if learner.games > before:
            outcome.seconds = time.perf_counter() - began
            seed = later_seed(later_seed(course.seed, _CHECKPOINTS), number)
            _check(course, learner, outcome, crew, seed, course.draws_curve and checkpoint in CHECKPOINTS)
            keep(outcome.file)
    outcome.games, outcome.seconds = learner.games, time.perf_counter() - began
    return outcome


def trainings_at_once(crew: Crew, count: int) -> int:
    """Each of several trainings gets a worker of the cluster, if that keeps as many cores busy."""
    at_once = min(count, crew.reach)
    return at_once if crew.cluster and at_once >= crew.size else 1


def teach_all(courses: Sequence[Course], crew: Crew) -> Iterator[tuple[UserFile, int]]:
    """Each course's player, and the games that it was trained on."""
    mode = crew.mode

    def teach_alone(number: int) -> tuple[UserFile, int]:
        with crew_for(Compute(Threads(1), mode)) as alone:
            outcome = teach(courses[number], alone)
        return outcome.file, outcome.games

    if trainings_at_once(crew, len(courses)) > 1:
        yield from crew.spread_far(teach_alone, range(len(courses)), courses[0].variants[0].game)
        return
    for outcome in (teach(course, crew) for course in courses):
        yield outcome.file, outcome.games


def _checkpoints(course: Course) -> list[float]:
    if not course.draws_curve:
        return [1.0]
    minutes = 0 if course.games else int(course.seconds // LONGEST_GAP_SECONDS)
    return sorted({*CHECKPOINTS, *(minute / minutes for minute in range(1, minutes))})


def _tables(variant: Variant, course: Course) -> list[Variant]:
    alone = variant.played_by(course.restrict(LEARNER))
    return tables_of(alone, variant) if course.is_response else [alone]


def _snapshot(course: Course, learner: Learner) -> UserFile:
    first = course.variants[0]
    can_be_exploited = first.game.resample and not (course.is_response or first.scoring.is_together)
    training = Training(
        game=first.game.name,
        rules_version=first.game.version,
        players=sorted({variant.players for variant in course.variants}),
        rules=rules_as_text(first.values),
        cards=list(dict.fromkeys(card for v in course.variants for card in cards_in_play(v.game, v.values))),
        card_checksums={v.players: card_checksums(v.game, v.values) for v in course.variants},
        against=first.line_up[0].label if course.is_response else None,
        seed=course.seed,
        games=learner.games + (course.start.training.games if course.start else 0),
        sharpness=1.0 if can_be_exploited else SHARPNESS,
    )
    return UserFile(course.name, learner.as_file(training).content())


def _check(
    course: Course, learner: Learner, outcome: Outcome, crew: Crew, seed: int, is_on_curve: bool
) -> None:
    """The latest player has learned from the most games, so it is kept unless it is shown to be worse."""
    usual, latest = course.variants[0], _snapshot(course, learner)
    new, old = (
        playing_all_seats(usual, file).with_each_player(course.restrict) for file in (latest, outcome.file)
    )
    games = Yardstick.of(usual).sides * usual.games_a_deal
    deals = int(min(max(MATCH_SHARE * (course.games or math.inf) / games, FEWEST_DEALS), MOST_MATCH_DEALS))
    seconds = math.inf if course.games else min(MATCH_SHARE * course.seconds, LONGEST_MATCH_SECONDS)
    has_one_rival = course.is_response or usual.scoring.is_together
    match = play_match(new, usual if has_one_rival else old, seed, crew, deals, seconds)
    is_first = not (outcome.kept_games or course.start)
    if has_one_rival:
        is_worse = match.gain_over(play_match(old, usual, seed, crew, match.deals)).high < 0
    else:
        # Where strategies beat each other in a circle, even a sound mix loses a little to some earlier one.
        is_worse = match.shown.high < match.yardstick.even - usual.scoring.margin
    if is_first or not is_worse:
        outcome.file, outcome.kept_games = latest, learner.games
    if is_on_curve:
        # The curve changes no choice, so the clock may cut it short even where games are counted.
        if course.games:
            seconds = MATCH_SHARE * outcome.seconds * course.games / learner.games
        if not has_one_rival:
            seconds = max(seconds, SHORTEST_CURVE_SECONDS)
            match = play_match(new, usual, seed, crew, MOST_MATCH_DEALS, seconds)
        outcome.curve.append((learner.games, match))

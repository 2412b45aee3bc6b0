"""Trains a study's players, and keeps them in its folder, so that a resumed study has the same ones."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from zlib import crc32

from sim.engine.learned import FILE, LEARNED
from sim.engine.variant import Player, Variant
from sim.inputs.files import UserFile
from sim.loading.adaptation import rules_as_text
from sim.loading.networks import learned_tables
from sim.loading.player_files import PlayerFile, read_player
from sim.runs.compute import cores
from sim.runs.writing import write_whole
from sim.studies.balance.lab import Lab
from sim.studies.seeds import later_seed
from sim.studies.training.course import Course, teach_all
from sim.studies.training.crew import crew_for

PLAYERS = "players"
ADAPTED = "adapted"
# Where a study counts its games, a training has this many times a variant's, kept within the bounds below.
FULL_TRAINING, RETRAINING = 20, 5
FEWEST_GAMES, MOST_GAMES = 200, 100_000
SHORTEST_SECONDS = 0.3
# Roughly how many times as long a game takes when it is learned from.
LEARNING_COST = 2.5
# The part of a run's time that goes to retraining its learned players.
ADAPTING_PORTION = 0.5


def train_for(
    lab: Lab,
    name: str,
    variants: Sequence[Variant],
    portion: float,
    start: PlayerFile | None = None,
    is_response: bool = False,
) -> Path:
    """`name` is the file's, in players/. `portion` is its part of the question's time."""
    seconds = max(lab.take_seconds(portion), SHORTEST_SECONDS)
    games = _counted_games(lab, RETRAINING if start else FULL_TRAINING)
    course = Course(
        variants, name, later_seed(lab.seed, crc32(name.encode())), seconds, games, is_response, start
    )
    path = lab.folder / PLAYERS / name
    _train_missing(lab, {path: course}, "Looking for an exploit" if is_response else "Training a player")
    return path


def _counted_games(lab: Lab, times: int) -> int | None:
    return lab.games and min(max(lab.games, FEWEST_GAMES), MOST_GAMES) * times


def _train_missing(lab: Lab, courses: dict[Path, Course], doing: str) -> None:
    if missing := {path: course for path, course in courses.items() if not path.exists()}:
        with crew_for(lab.compute_for(doing)) as crew:
            for path, (file, _) in zip(missing, teach_all(list(missing.values()), crew), strict=True):
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, file.content)


def _retrain(lab: Lab, wanted: dict[object, tuple[UserFile, Variant]], portion: float) -> None:
    """All have the same seed and as many games, so a rule that changes nothing leaves the same player."""
    variants = [variant for _, variant in wanted.values()]
    paths = [
        lab.folder / PLAYERS / ADAPTED / f"{crc32(repr(key).encode()):08x}" / file.name
        for key, (file, _) in wanted.items()
    ]
    if not all(path.exists() for path in paths):
        lab.require_time(variants, FEWEST_GAMES * LEARNING_COST, portion)
    seconds = lab.take_seconds(portion) * min(lab.compute.backend.workers, cores())
    games = _counted_games(lab, RETRAINING) or max(
        int(seconds / LEARNING_COST / lab.cost(variants)), FEWEST_GAMES
    )
    courses = {
        path: Course([variant], file.name, later_seed(lab.seed, 0), games=games, start=read_player(file))
        for path, (file, variant) in zip(paths, wanted.values(), strict=True)
    }
    _train_missing(lab, courses, "Retraining a player")
    for key, path in zip(wanted, courses, strict=True):
        lab.adapted[key] = replace(UserFile.read(path), is_given=True)


def adapt(lab: Lab, variants: Sequence[Variant], portion: float) -> tuple[list[Variant], float]:
    """Retrain each learned player for each variant's rules. Also returns what is left of `portion`.

    The unchanged rules get the same further training, so that more practice is not taken for a better rule.
    """
    if not lab.trains:
        return list(variants), portion
    wanted: dict[object, tuple[UserFile, Variant]] = {}
    for variant in variants:
        for player in (*variant.line_up, *variant.team_line_up):
            if player.agent is LEARNED and (key := _key(player, variant)) not in lab.adapted:
                wanted.setdefault(key, (player.options[FILE], variant))
    spent = ADAPTING_PORTION * portion if wanted else 0.0
    if wanted:
        _retrain(lab, wanted, spent)

    def adapted(player: Player, variant: Variant) -> Player:
        if player.agent is not LEARNED:
            return player
        file = lab.adapted[_key(player, variant)]
        tables = learned_tables(variant.game, variant.values, file)
        return replace(player, options=player.options | {FILE: file}, tables=tables)

    return [own.with_each_player(partial(adapted, variant=own)) for own in variants], portion - spent


def under_rules_of(rules: Variant, players: Variant) -> Variant:
    """The first variant, played by the learned player of the second as it stands."""
    player = players.line_up[0]
    tables = learned_tables(rules.game, rules.values, player.options[FILE])
    return rules.played_by(replace(player, tables=tables))


def _key(player: Player, variant: Variant) -> object:
    return player.options[FILE].sha256, variant.players, tuple(rules_as_text(variant.values).items())

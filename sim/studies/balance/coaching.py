"""Trains a study's players, and keeps them in its folder, so that a resumed study has the same ones."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from sim.engine.learned import FILE, LEARNED
from sim.engine.variant import Player, Variant
from sim.inputs.files import UserFile
from sim.loading.networks import learned_tables, rules_as_text
from sim.loading.player_files import PlayerFile, read_player
from sim.runs.writing import write_whole
from sim.studies.balance.lab import Lab
from sim.studies.seeds import later_seed
from sim.studies.training.course import Course, teach
from sim.studies.training.crew import crew_for

PLAYERS = "players"
ADAPTED = "adapted"
# Where a study counts its games, a training has this many times a variant's, kept within the bounds below.
FULL_TRAINING, RETRAINING = 20, 5
FEWEST_GAMES, MOST_GAMES = 200, 100_000
SHORTEST_SECONDS = 0.3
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
    """`name` is the file's path under players/. `portion` is its part of the question's time."""
    path, seconds = lab.folder / PLAYERS / name, max(lab.take_seconds(portion), SHORTEST_SECONDS)
    if not path.exists():
        games = lab.games and min(max(lab.games, FEWEST_GAMES), MOST_GAMES) * (
            RETRAINING if start else FULL_TRAINING
        )
        seed = later_seed(lab.seed, crc32(name.encode()))
        course = Course(variants, path.name, seed, seconds, games, is_response, start)
        doing = (
            "Looking for an exploit"
            if is_response
            else "Retraining a player"
            if start
            else "Training a player"
        )
        with crew_for(lab.compute_for(doing)) as crew:
            outcome = teach(course, crew)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, outcome.file.content)
    return path


def adapt(lab: Lab, variants: Sequence[Variant], portion: float) -> tuple[list[Variant], float]:
    """Retrain each learned player for each variant's rules. Also returns what is left of `portion`.

    The unchanged rules get the same further training, so that more practice is not taken for a better rule.
    """
    wanted: dict[object, tuple[UserFile, Variant]] = {}
    for variant in variants if lab.trains else ():
        for player in (*variant.line_up, *variant.team_line_up):
            if player.agent is LEARNED and (key := _key(player, variant)) not in lab.adapted:
                wanted.setdefault(key, (player.options[FILE], variant))
    spent = ADAPTING_PORTION * portion * bool(wanted)
    for key, (file, variant) in wanted.items():
        name = f"{ADAPTED}/{crc32(repr(key).encode()):08x}/{file.name}"
        path = train_for(lab, name, [variant], spent / len(wanted), read_player(file))
        lab.adapted[key] = replace(UserFile.read(path), is_given=True)

    def adapted(player: Player, variant: Variant) -> Player:
        if player.agent is not LEARNED or not lab.trains:
            return player
        file = lab.adapted[_key(player, variant)]
        tables = learned_tables(variant.game, variant.values, file)
        return replace(player, options=player.options | {FILE: file}, tables=tables)

    return [
        replace(
            variant,
            line_up=tuple(adapted(player, variant) for player in variant.line_up),
            team_line_up=tuple(adapted(player, variant) for player in variant.team_line_up),
        )
        for variant in variants
    ], portion - spent


def _key(player: Player, variant: Variant) -> object:
    return player.options[FILE].sha256, variant.players, tuple(rules_as_text(variant.values).items())

"""Takes over the players of an earlier study, so that an edited game does not start from nothing."""

import json
from pathlib import Path

from sim.engine.engine import Mode
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.inputs.files import PLAN_SUFFIX, PLAYER_SUFFIX, UserFile
from sim.loading.networks import require_same_game
from sim.loading.player_files import PlayerFile, read_player
from sim.runs.writing import write_whole
from sim.studies.league.findings import FAR_BEHIND, LEAGUE_FILE, TRAINING_COUNT, League, Member, read_league
from sim.studies.strategies import LEARNED_FILE, PLANS, STRATEGIES_FILE
from sim.studies.training.coaching import PLAYERS, can_train

# In players/: the folder of those that trainings start from, and how the names of the others begin.
STARTS, EARLIER = "starts", "earlier_"
UNADVISED_START = "unadvised"
MOST_KEPT = 5


def kept_players(study: str | Path | None, variant: Variant, mode: Mode) -> dict[str, UserFile]:
    """From a study's folder, by the paths that they get in the next one's players/."""
    if study is None:
        return {}
    if not can_train(variant, mode):
        raise InputError(
            "A league needs compiled play, and a game that is not too large to learn. Leave out --league."
        )
    game, folder, starts = variant.game, Path(study, PLAYERS), dict[str, Path]()
    if (folder / LEAGUE_FILE).is_file():
        league = read_league(folder)
        # A worse way to play makes room for a new one.
        outplayed = outplayed_lines(league, folder)
        going_on = [own for own in league.of_kind("training") if own not in outplayed]
        starts = {str(number): folder / own.name for number, own in enumerate(going_on, 1)}
        for own in league.of_kind("unadvised"):
            starts[UNADVISED_START] = folder / own.name
        near = -FAR_BEHIND * league.margin
        others = [
            folder / o.name for o in league.of_kind("plan", "response") if o.gain and o.gain.high > near
        ]
        game_name = league.game
    elif Path(study, STRATEGIES_FILE).is_file():
        game_name, others = _plans_of(Path(study))
        # To catch up with it, a new training would need much of the study's time.
        if (folder / LEARNED_FILE).is_file():
            starts = {str(number): folder / LEARNED_FILE for number in range(1, TRAINING_COUNT + 1)}
    else:
        raise InputError(
            f"{study} holds no league. Give --league the folder of a study that has found its own players: "
            "one of `evenhand balance`, `cards` or `strategies`."
        )
    if game_name != game.name:
        raise InputError(f"{study} is a study of {game_name}, not {game.name}. Leave out --league.")
    files = {f"{STARTS}/{name}{PLAYER_SUFFIX}": UserFile.read(path) for name, path in starts.items()}
    files |= {f"{EARLIER}{n}{own.suffix}": UserFile.read(own) for n, own in enumerate(others[:MOST_KEPT], 1)}
    for name, file in files.items():
        if name.endswith(PLAYER_SUFFIX):
            require_same_game(read_player(file).training, game, file.name)
    return files


def outplayed_lines(league: League, folder: Path) -> list[Member]:
    """The trainings that are far behind, and that learned from another plan than the best training did."""

    def plan_of(member: Member) -> str | None:
        advice = read_player(UserFile.read(folder / member.name)).training.advice
        return advice.plan if advice else None

    trainings = league.of_kind("training")
    return [own for own in trainings if league.is_far_behind(own) and plan_of(own) != plan_of(trainings[0])]


def _plans_of(study: Path) -> tuple[str, list[Path]]:
    """The game's name, and its plans with the best first. The folder may have been moved."""
    try:
        data = json.loads((study / STRATEGIES_FILE).read_bytes())
        return data["game"], [study / PLANS / Path(own["file"]).name for own in data["strategies"]]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{study / STRATEGIES_FILE} is damaged. Run `evenhand strategies` again.") from None


def write_kept(study: Path, files: dict[str, UserFile]) -> None:
    for name, file in files.items():
        (path := study / PLAYERS / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, file.content)


def start_of(folder: Path, name: str) -> PlayerFile | None:
    """`name` is a training's number, or UNADVISED_START."""
    path = folder / STARTS / f"{name}{PLAYER_SUFFIX}"
    return read_player(UserFile.read(path)) if path.exists() else None


def earlier_players(folder: Path) -> list[str]:
    """The names of the plans and best responses that were taken over, the best first."""
    paths = sorted(folder.glob(f"{EARLIER}*"))
    return [path.name for path in paths if path.suffix in (PLAN_SUFFIX, PLAYER_SUFFIX)]

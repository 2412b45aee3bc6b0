"""Starts a table that people play at in their browsers."""

import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sim.api.answer import Result
from sim.api.computing import showing_progress
from sim.api.failures import describe_failure
from sim.engine.cache_files import cache_folder
from sim.engine.engine import Mode
from sim.errors import InputError, blamed_on
from sim.experiments.setting import Setting
from sim.inputs.shell import command_line
from sim.inputs.syntax import Name, parse_spec
from sim.model.game import Game
from sim.report import words
from sim.report.terminal import harmless
from sim.runs.folders import LOCK, RESULTS, folder_stem, locked, require_free
from sim.runs.manifest import MANIFEST, TABLE_FILE, read_manifest
from sim.studies.seating import LineUp, people_in
from sim.web.host import Host, TableRequest
from sim.web.links import Links, machine_secret
from sim.web.listening import Door, open_door, serving
from sim.web.offers import occupants_of
from sim.web.table_file import TableFile


def table_request(
    load: Callable[[], Setting],
    line_up: LineUp,
    seed: int | None,
    open_cards: bool,
    hints: Name | None,
    mode: Mode,
) -> TableRequest:
    setting, seats, hints_by = load(), occupants_of(line_up), parse_spec(hints) if hints else None
    _refuse_a_race(setting.game)
    if hints_by:
        with blamed_on("hints"):
            setting.changed({"agents": [hints_by], "players": len(seats)}).variant()
    is_as_usual = people_in(line_up) == [0] and not (setting.agents or "players" in setting.rules)
    flags = (
        ""
        if is_as_usual and seed is None and not open_cards
        else repr(([own.agent for own in seats], seed, open_cards))
    )
    return TableRequest(load, seats, seed, open_cards, flags, hints_by, mode, _in_words)


def _refuse_a_race(game: Game) -> None:
    if game.real_time:
        raise InputError(
            f"{game.name} is played in real time, so it has no table in a browser. It is won by seeing or "
            "thinking fastest, and Evenhand simulates that: its only choices are tactics. Try those with "
            "`evenhand play` without --web, or play the real game and put your timings in a --skills-file."
        )


def host_table(
    request: TableRequest, out: str | Path | None, host: str | None, port: int | None, opens: bool
) -> Result:
    """Until it is interrupted."""
    with open_table(request, out, host, port) as (table, door):
        print(harmless("\n".join(_welcome(table, door))), flush=True)
        if opens:
            # A browser in a terminal would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(_link(table, door, None),), daemon=True).start()
        with suppress(KeyboardInterrupt):
            table.work(threading.Event())
    games = len(read_manifest(table.folder).parts) if (table.folder / MANIFEST).exists() else 0
    lines = ["The table is closed. The same command carries on where it stopped."]
    if games:
        report = command_line(["evenhand", "report", table.folder.as_posix()])
        lines.append(f"To compare its {words.counted(games, 'finished game')} with simulated ones: {report}")
    return Result({"game": table.game.variant.game.name, "games": games}, lines, table.folder)


@contextmanager
def open_table(
    request: TableRequest, out: str | Path | None, host: str | None, port: int | None
) -> Iterator[tuple[Host, Door]]:
    name = request.load().game.name
    home = RESULTS / f"{folder_stem(name)}-playtests" if out is None else Path(out)
    is_unused = home.is_dir() and {own.name for own in home.iterdir()} <= {LOCK}
    if not (is_unused or (home / TABLE_FILE).exists() or _has_playtests(home)):
        require_free(home)
    home.mkdir(parents=True, exist_ok=True)
    with locked(home, f"A table is running in {home} already. Use its link, or choose another --out."):
        file = TableFile(home, name)
        if (other := file.record.game) != name:
            raise InputError(f"{home} holds playtests of {other}, not {name}. Choose another --out.")
        door = open_door(host, port, file.record.port)
        with closing(door.listener):
            file.record.port = door.port
            with showing_progress(jit=request.mode != Mode.PYTHON):
                table = Host(request, file, Links(file, machine_secret(cache_folder())))
            with serving(table, door):
                yield table, door


def _has_playtests(folder: Path) -> bool:
    return (folder / MANIFEST).exists() and read_manifest(folder).study.playtests is not None


def _in_words(error: Exception) -> str:
    failure = describe_failure(error)
    return failure.message.removeprefix("Error: ") if failure else f"A fault of Evenhand's own: {error!r}"


def _link(table: Host, door: Door, seat: int | None) -> str:
    return f"{door.address}/{table.links.token(seat)}"


def _welcome(table: Host, door: Door) -> Iterator[str]:
    people = table.game.people
    yield f"The table: {_link(table, door, None)}"
    if len(people) > 1:
        yield "Share its screen, or give each person the link of their own seat:"
        yield from (f"  Seat {seat + 1}: {_link(table, door, seat)}" for seat in people)
    if not door.is_local:
        yield "Anyone on this network who has a link can use it, and nothing that is sent is encrypted."
    elif len(people) > 1:
        yield "These links work only on this machine. For phones on your network, add --host 0.0.0.0."
    if table.game.sitting.playtest.choices:
        yield "It carries on with the game that was left here."
    if table.games_set_aside:
        aside = words.counted(table.games_set_aside, "unfinished game")
        yield f"Kept aside: {aside} under other rules or flags. Put those back to carry on."
    yield f"Finished games are stored in {table.folder.as_posix()}. Ctrl-C closes the table."

"""Seats one or more people at the terminal or in their browsers, with agents in the other seats."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from sim.api.answer import Result
from sim.api.terminal_play import play_in_the_terminal
from sim.engine.engine import Mode
from sim.errors import InputError
from sim.experiments.experiment import choose_seed
from sim.experiments.setting import make_setting
from sim.inputs.syntax import Name, Names, parse_count, parse_value, split_list
from sim.loading.scoring import RoleNames
from sim.model.game import Game
from sim.model.parameters import Values
from sim.studies.seating import line_up_with_people, people_in, seated


def play(
    game: Game | str | Path,
    *,
    agents: Names = None,
    seat: int | str | Sequence[int] = 1,
    players: int | None = None,
    rules: Values | None = None,
    skills: Names = None,
    skills_file: str | Path | None = None,
    roles: RoleNames = None,
    seed: int | str | None = None,
    open_cards: bool = False,
    jit: bool = True,
    web: bool = False,
    port: int | None = None,
    host: str | None = None,
    open_browser: bool = True,
    out: str | Path | None = None,
    hints: Name | None = None,
) -> Result:
    """Play one game yourself, or with several `seat`s, among people who share the terminal.

    `agents` names one agent for all the other seats, or one for each. With `web`, people play any number of
    games in their browsers until this is interrupted, and those are stored in `out`.
    """
    load = partial(make_setting, game, rules, players, agents, skills, skills_file, roles=roles)
    setting, mode = load(), Mode.of(jit, unchecked=False)
    line_up = line_up_with_people(setting, _listed(seat))
    if not web:
        given = {"port": port, "host": host, "out": out, "hints": hints}
        if flag := next((name for name, value in given.items() if value is not None), None):
            raise InputError(f"--{flag} is for a table in a browser. Add --web.")
        return play_in_the_terminal(
            seated(setting, line_up), people_in(line_up), choose_seed(seed), open_cards, mode
        )
    # Imported late, since the terminal needs no server.
    from sim.api.hosting import host_table, table_request

    request = table_request(
        load, line_up, None if seed is None else choose_seed(seed), open_cards, hints, mode
    )
    return host_table(
        request, out, host, None if port is None else parse_count(port, "port", 0, 65_535), open_browser
    )


def _listed(seats: object) -> Sequence[object]:
    if isinstance(seats, str):
        return [parse_value(seat) if seat else seat for seat in split_list(seats)]
    return seats if isinstance(seats, Sequence) and seats else [seats]

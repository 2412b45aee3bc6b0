"""Seats the user at the terminal, against agents."""

from dataclasses import replace
from pathlib import Path

from sim.api.answer import Result
from sim.engine.engine import Mode
from sim.errors import InputError
from sim.experiments.experiment import choose_seed
from sim.experiments.setting import make_setting
from sim.inputs.spelling import matching
from sim.inputs.syntax import Names, Spec, parse_count, parse_spec
from sim.loading.scoring import RoleNames
from sim.model.game import Game
from sim.model.parameters import Values
from sim.report.terminal import harmless
from sim.studies.sitting import Sitting, sit_down

_HELP = "Type an option's number or name, c to read the cards, u to undo your last choice, or q to quit."
_LINE_WIDTH = 100


def play(
    game: Game | str | Path,
    *,
    agents: Names = None,
    seat: int = 1,
    players: int | None = None,
    rules: Values | None = None,
    skills: Names = None,
    skills_file: str | Path | None = None,
    roles: RoleNames = None,
    seed: int | str | None = None,
    open_cards: bool = False,
    jit: bool = True,
) -> Result:
    """Play one game yourself. `agents` names one agent for all the other seats, or one for each."""
    setting = make_setting(game, rules, players, agents, skills, skills_file, roles=roles)
    others = setting.agents or (parse_spec(setting.game.default_agent),)
    if len(others) > 1 and "players" not in setting.rules and not setting.roles:
        setting = setting.changed({"players": len(others) + 1})
    count = replace(setting, agents=others[:1]).variant().players
    if len(others) not in (1, count - 1):
        raise InputError(
            f"{len(others)} agents for {count - 1} other seats. Name one for each, or one for all."
        )
    own, seed = parse_count(seat, "seat", 1, count) - 1, choose_seed(seed)
    line_up = [*others] * (count - 1) if len(others) == 1 else [*others]
    line_up.insert(own, Spec("random"))
    variant = replace(setting, agents=tuple(line_up)).variant()
    rivals = ", ".join(f"seat {n + 1} {p.label}" for n, p in enumerate(variant.line_up) if n != own)
    company = f", {'against' if variant.scoring.sides == 'seats' else 'with'} {rivals}" if rivals else ""
    _say(f"{variant.game.name}, seed {seed}. You are seat {own + 1}{company}.", _HELP)
    if jit:
        _say("The first game of a new or changed file takes a moment to compile.")
    sitting = sit_down(variant, seed, own, open_cards, Mode.of(jit, unchecked=False))
    _say("", *sitting.start())
    while _ask(sitting):
        pass
    state = sitting.simulator.state
    winners = [seat + 1 for seat in range(count) if state.winners >> seat & 1] if sitting.is_over else []
    data = {"game": variant.game.name, "seed": seed, "finished": sitting.is_over, "winners": winners}
    return Result(data, [f"To play the same deal again, add --seed {seed}."])


def _ask(sitting: Sitting) -> bool:
    """Put one question, and return whether to go on."""
    _say("", sitting.view(), "")
    name, options = ("", {}) if sitting.is_over else sitting.question()
    _say(
        *(
            [sitting.outcome(), "Type u to undo, or anything else to leave."]
            if sitting.is_over
            else _menu(name, options)
        )
    )
    while True:
        try:
            answer = input("> ").strip()
        except EOFError:
            _say("")
            return False
        if answer.lower() in ("u", "undo"):
            if sitting.undo():
                _say("Your last choice is taken back.")
                return True
            _say("You have made no choice yet.")
        elif answer.lower() == "c":
            _say(*sitting.card_texts() or ["There is nothing to read on the cards that you can see."])
        elif sitting.is_over or answer.lower() in ("q", "quit"):
            return False
        elif (action := _chosen(answer, options)) is not None:
            _say("", *sitting.take(action))
            return True
        else:
            _say(f"{answer!r:.40} is not an option now. {_HELP}")


def _menu(name: str, options: dict[int, str]) -> list[str]:
    lines = [f"{name[:1].upper()}{name[1:]}:", ""]
    entries = [f"[{number}] {words}" for number, words in enumerate(options.values(), 1)]
    width = max(map(len, entries)) + 3
    for entry in entries:
        if lines[-1] and len(lines[-1]) + width > _LINE_WIDTH:
            lines.append("")
        lines[-1] += f"  {entry}".ljust(width)
    return [line.rstrip() for line in lines]


def _chosen(answer: str, options: dict[int, str]) -> int | None:
    """A number is always an option's place in the menu, even where the options are numbers themselves."""
    if answer.isascii() and answer.isdigit():
        return (
            list(options)[int(answer) - 1] if len(answer) < 9 and 1 <= int(answer) <= len(options) else None
        )
    alike = matching(answer, options.values()) if answer else []
    return next(action for action, words in options.items() if words == alike[0]) if len(alike) == 1 else None


def _say(*lines: str) -> None:
    print(harmless("\n".join(lines)), flush=True)

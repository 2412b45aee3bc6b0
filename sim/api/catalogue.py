"""What can be learnt about games and agents without a run."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from sim.api.answer import Result
from sim.authoring.scripts.card_audit import card_checks
from sim.experiments.setting import make_setting
from sim.inputs.syntax import format_value
from sim.loading import registry
from sim.loading.variants import resolve_rules
from sim.model.agent import NOISE
from sim.model.contents import CardSet
from sim.model.game import Game
from sim.model.parameters import Values
from sim.report.assumptions import audit_grid, parameter_grid
from sim.report.input_notes import table_blocks
from sim.report.page import Block, Grid, left_out
from sim.runs.describe import describe_parameters
from sim.runs.input_notes import describe_tables

MOST_CARDS_SHOWN = 100


def list_games() -> Result:
    """The installed games, and the agents that play each."""
    games = [registry.find_game(name) for name in registry.game_names()]
    played: dict[tuple[str, str], list[str]] = {}
    for game in games:
        for agent in registry.agents_for(game).values():
            played.setdefault((agent.name, agent.about), []).append(game.name)
    agents = [{"name": name, "about": about, "games": names} for (name, about), names in played.items()]
    listed = [{"name": g.name, "about": g.about, "players": [g.players.low, g.players.high]} for g in games]
    game_rows = [[g.name, _seats(g), g.default_agent, g.about] for g in games]
    agent_rows = [
        [
            name,
            {len(games): "any"}.get(len(names), "any script" if name == "prefers" else ", ".join(names)),
            about,
        ]
        for (name, about), names in played.items()
    ]
    blocks: list[Block] = [
        Grid(["Game", "Players", "Default agent", "About"], game_rows),
        Grid(["Agent", "Plays", "About"], agent_rows),
        "`evenhand list GAME` adds the agents' options, and `evenhand rules GAME` its rules.",
    ]
    return Result({"games": listed, "agents": agents}, blocks)


def list_agents(game: Game | str | Path) -> Result:
    """The agents that play a game, with their options."""
    agents, rows = [], []
    for agent in registry.agents_for(make_setting(game).game).values():
        options = describe_parameters(agent.options)
        agents.append(
            {"name": agent.name, "about": agent.about, "options": [o.model_dump() for o in options]}
        )
        rows.append([agent.name, "", "", agent.about])
        rows += [["", f"{option.name}={option.default}", option.allowed, option.about] for option in options]
    rows.append(["any agent", "noise=0", NOISE.allowed(), NOISE.about])
    return Result({"agents": agents}, [Grid(["Agent", "Option", "Allowed", "About"], rows)])


def rules(game: Game | str | Path) -> Result:
    """A game's parameters and skills, with their defaults and provenance."""
    game = make_setting(game).game
    parameters = describe_parameters([game.players.parameter(), *game.parameters])
    data: dict[str, Any] = {
        "game": game.name,
        "rules_version": game.version,
        "parameters": [p.model_dump() for p in parameters],
        "cooperative": game.cooperative,
        "teams": list(game.teams),
        "roles": list(game.roles),
        "played_for_points": game.played_for is not None,
    }
    blocks: list[Block] = [
        f"{game.name}: {game.about}",
        *_sides_sentences(game),
        parameter_grid(parameters, "Rules (--set NAME=VALUE)"),
    ]
    if game.has_cards and (cards := game.card_set(resolve_rules(game, {}))).columns:
        data["cards"] = []
        for sheet in cards.files or [""]:
            data["cards"] += (rows_of := _card_rows(cards, sheet))
            shown = [[format_value(v).strip('"') for v in row.values()] for row in rows_of[:MOST_CARDS_SHOWN]]
            blocks.append(Grid(list(rows_of[0]), shown, str(cards.files.get(sheet, "Cards"))))
            blocks += left_out(len(rows_of) - MOST_CARDS_SHOWN)
    if game.skills:
        traits = describe_parameters(game.skills.traits)
        named = {name: dict(changes) for name, changes in game.skills.named.items()}
        data |= {"traits": [trait.model_dump() for trait in traits], "skills": named}
        rows = [
            [
                name,
                ", ".join(f"{trait}={format_value(value)}" for trait, value in changes.items()),
                game.skills.about.get(name, ""),
            ]
            for name, changes in named.items()
        ]
        blocks.append(parameter_grid(traits, "Traits (--skills SKILL:NAME=VALUE)"))
        blocks.append(Grid(["Skill", "Differs from the defaults in", "About"], rows, "Skills"))
    return Result(data, blocks)


def audit(game: Game | str | Path, *, players: int | None = None, rules: Values | None = None) -> Result:
    """Check that a game's stated components fit together. Only a script's cards need any play."""
    setting = make_setting(game, rules, players)
    declared, values = setting.game, resolve_rules(setting.game, setting.rules)
    checks = declared.checks(values)
    if declared.card_files:
        checks += card_checks(setting.changed({"agents": "random"}).variant())
    notes = describe_tables(declared, [values])
    grid = audit_grid(checks) if checks else f"{declared.name} declares no checks of its components."
    data = {"game": declared.name, "table_notes": [note.model_dump() for note in notes]}
    return Result(data | {"checks": [asdict(check) for check in checks]}, [*table_blocks(notes), grid])


def _sides_sentences(game: Game) -> list[str]:
    best = "fewest" if game.lowest_wins else "most"
    sentences = {
        "All play together, against the game.": game.cooperative,
        f"Teams: {', '.join(game.teams)}.": game.teams,
        f"Roles: {', '.join(game.roles)}. They rotate, unless --roles fixes them.": game.roles,
        f"It is played for the {best} {game.score_unit}, and not only to win.": game.played_for,
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def _card_rows(card_set: CardSet, sheet: str) -> list[dict[str, Any]]:
    used = [
        name
        for name, own in card_set.columns.items()
        if (name == "name" or own.is_read_by_rules or own.sets_copies) and sheet not in own.lacking
    ]
    return [
        ({} if "name" in card.cells else {"name": card.name})
        | {name: card.cells[name] for name in used if name in card.cells}
        | {"copies": card.copies}
        for card in card_set.cards.values()
        if card.sheet == sheet
    ]


def _seats(game: Game) -> str:
    return " to ".join(dict.fromkeys(map(str, (game.players.low, game.players.high))))

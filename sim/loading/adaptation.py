"""Whether a learned player has adapted to a variant: what it was trained with, and what has changed since."""

import hashlib
from pathlib import Path

from sim.inputs.cell_keys import CARDS, CellKey, parse_key
from sim.inputs.files import UserFile
from sim.inputs.syntax import format_value
from sim.inputs.table_header import is_for_people
from sim.loading.player_files import Training
from sim.model.game import Game
from sim.model.parameters import DataFile, Values


def rules_as_text(values: Values) -> dict[str, str]:
    return {
        key: f"{value} ({value.sha256[:6]})" if isinstance(value, UserFile) else format_value(value)
        for key, value in values.items()
        if key != "players"
    }


def card_checksums(game: Game, values: Values) -> dict[str, str]:
    """By name, of the cells and copies of each card in play. Notes that no rule reads are left out."""
    card_set, rows = game.card_set(values), dict[str, list[str]]()
    counted = {
        name for name, own in card_set.columns.items() if own.is_read_by_rules or not is_for_people(name)
    }
    for card in card_set.cards.values():
        if card.copies and card.cells:
            cells = {column: card.cells[column] for column in sorted(counted & card.cells.keys())}
            rows.setdefault(card.listed_name, []).append(repr((card.copies, cells)))
    return {name: hashlib.sha256(repr(sorted(own)).encode()).hexdigest()[:8] for name, own in rows.items()}


def differences(training: Training, game: Game, values: Values) -> list[str]:
    """How a variant differs from what a player was trained on."""
    now, players = rules_as_text(values), values["players"]
    before = training.further_rules.get(players, training.rules)
    # A rule that the game has gained since is no change for as long as it keeps its default.
    before = {**_defaults_as_text(game, values), **before}
    keys = [key for key in dict.fromkeys([*now, *map(parse_key, before)]) if now.get(key) != before.get(key)]
    found = [f"{key}={now.get(key, 'as listed')}" for key in keys]
    # A spreadsheet can be edited with no rule changing, and a rule can set a cell to what it was.
    if players in training.card_checksums and all(key == CARDS or isinstance(key, CellKey) for key in keys):
        edited = _edited_cards(training.card_checksums[players], card_checksums(game, values))
        found = (found or edited) if edited else []
    if players not in training.players:
        found.append(f"{players} players")
    if game.version != training.rules_version:
        found.append(f"rules version {game.version}")
    return found


def _defaults_as_text(game: Game, values: Values) -> dict[str, str]:
    declared = [own for own in game.parameters if not isinstance(own, DataFile)]
    return rules_as_text({own.name: own.check(own.default_for(values), values, Path()) for own in declared})


def _edited_cards(before: dict[str, str], now: dict[str, str]) -> list[str]:
    edited = [f"{name} as it is now" for name in now if now[name] != before.get(name)]
    return edited + [f"{name} left out" for name in before if name not in now]

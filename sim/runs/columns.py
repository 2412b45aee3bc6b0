"""The columns of a run, and how a game's rows become them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sim.engine.variant import Variant
from sim.errors import InputError
from sim.model.game import Game
from sim.runs.manifest import ColumnRecord

_PARQUET_TYPES = {"b": "bool", "f": "double"}
# What some columns mean where a side need not be a seat, or nobody need win.
_OF_SIDES = {
    "winner": "The sole winning side's first seat, from 1; 0 when sides share the win; -1 when all lose.",
    "win": "The share of the win that the seat's side took.",
    "lead_changes": "How often another side took the sole lead.",
    "halfway_leader": "The first seat of the side alone in the lead at half the length; 0 for none.",
}


@dataclass(frozen=True)
class RowField:
    """Where in a row a column's values lie."""

    family: str
    index: tuple[int, ...] = ()


def _families(game: Game) -> dict[str, tuple[str, str]]:
    """Each family's type and meaning, in the order of the columns."""
    families = {
        "game": ("int64", "Index within its variant, from 0."),
        "variant": ("string", "The variant's name."),
        "players": ("int32", "The number of seats."),
        "winner": ("int32", "The winning seat, from 1; 0 when the win is shared."),
        "win": ("double", "The seat's share of the win."),
        "score": (
            "double" if game.fractional_scores else "int32",
            f"The seat's score, in {game.score_unit}.",
        ),
        **({"team": ("string", "The seat's team at the end.")} if game.teams else {}),
        **({"role": ("string", "The seat's role.")} if game.roles else {}),
        "agent": ("string", "The seat's agent."),
        "skill": ("string", "The seat's skill."),
        "length": ("int32", f"The game's length, in {game.length_unit}."),
        "ending": ("string", "How the game ended."),
        "lead_changes": ("int32", "How often another seat took the sole lead."),
        "halfway_leader": ("int32", "The seat alone in the lead at half the length; 0 for none."),
    }
    if game.teams or game.cooperative or game.all_may_lose or game.players.low == 1:
        families |= {family: (families[family][0], about) for family, about in _OF_SIDES.items()}
    for column in game.columns:
        if column.name in families:
            raise InputError(f"Every run has a column called {column.name!r}. Rename the game's own.")
        dtype = np.dtype(column.dtype)
        whole = "int32" if np.can_cast(dtype, np.int32) else "int64"
        families[column.name] = (_PARQUET_TYPES.get(dtype.kind, whole), column.about)
    return families


def _entries(variant: Variant) -> Iterator[tuple[str, RowField, int | None, str | None]]:
    """Each column's name, its place in a row, its seat and its label."""
    game = variant.game
    leads = ("lead_changes", "halfway_leader") if game.records_lead else ()
    for family in ("game", "variant", "players", "winner", "length", "ending", *leads):
        yield family, RowField(family), None, None
    optional = {"team": variant.scoring.teams, "role": variant.scoring.roles, "skill": game.skills}
    for family in ("win", "score", "agent", *(family for family, applies in optional.items() if applies)):
        for seat in range(variant.players):
            yield f"{family}_{seat + 1}", RowField(family, (seat,)), seat + 1, None
    for column in game.columns:
        labels = column.labels(variant.values) if column.labels else {"": None}
        if column.labels and len(labels) > column.max_labels:
            raise InputError(f"Column {column.name!r} has {len(labels)} labels; raise its max_labels.")
        for position, (suffix, title) in enumerate(labels.items()):
            stem, index = (f"{column.name}_{suffix}", (position,)) if column.labels else (column.name, ())
            if column.per_seat:
                for seat in range(variant.players):
                    yield f"{stem}_{seat + 1}", RowField(column.name, (*index, seat)), seat + 1, title
            else:
                yield stem, RowField(column.name, index), None, title


def row_fields_of(variant: Variant) -> dict[str, RowField]:
    return {name: row_field for name, row_field, _, _ in _entries(variant)}


def describe_columns(variants: Sequence[Variant]) -> list[ColumnRecord]:
    """The columns of all variants together, since every part has the same ones."""
    families = _families(variants[0].game)
    columns: dict[str, ColumnRecord] = {}
    uses: Counter[str] = Counter()
    for variant in variants:
        for name, row_field, seat, label in _entries(variant):
            uses[name] += 1
            known = columns.get(name.casefold())
            if known and (known.name, known.family) == (name, row_field.family):
                continue
            if known or not re.fullmatch(r"\w{1,200}", name):
                raise InputError(f"The column name {name!r} must be unique, and of letters, digits and _.")
            kind, about = families[row_field.family]
            fields = {"name": name, "type": kind, "about": about, "seat": seat, "label": label}
            columns[name.casefold()] = ColumnRecord.model_validate(
                {**fields, "family": row_field.family, "nullable": False}
            )
    for column in columns.values():
        column.nullable = uses[column.name] < len(variants)
    order = list(families)
    return sorted(columns.values(), key=lambda column: (order.index(column.family), column.seat or 0))

"""The rules and player models that a run's figures rest on."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from sim.inputs.syntax import format_value
from sim.model.records import Check
from sim.report.page import Block, Grid
from sim.runs.manifest import GameRecord, ParameterRecord, VariantRecord


def parameter_grid(parameters: Sequence[ParameterRecord], caption: str = "") -> Grid:
    """The declarations, for `evenhand rules` and the docs."""
    rows = [
        [p.name, f"{p.default} {p.unit}".strip(), p.provenance, p.allowed, ", ".join(p.readings), p.about]
        for p in parameters
    ]
    return Grid(["Name", "Default", "Provenance", "Allowed", "Other readings", "Meaning"], rows, caption)


def assumption_blocks(game: GameRecord, variant: VariantRecord) -> list[Block]:
    """The values that one variant was played with."""

    def grid(parameters: list[ParameterRecord], caption: str, folded: bool) -> list[Block]:
        rows = []
        for p in parameters:
            value = _text(variant.rules.get(p.name))
            source = (
                f"changed; {p.provenance} default is {p.default}"
                if p.name in variant.changed
                else p.provenance
            )
            rows.append([p.name, f"{value} {p.unit}".strip(), source, ", ".join(p.readings), p.about])
        return (
            [Grid(["Rule", "Value", "Provenance", "Other readings", "Meaning"], rows, caption, folded)]
            if rows
            else []
        )

    uncertain = [p for p in game.parameters if p.provenance == "assumed" or p.name in variant.changed]
    blocks = grid(uncertain, "Rules that were assumed or changed", folded=False)
    declared = {parameter.name for parameter in game.parameters}
    if cells := [[key, _text(variant.rules[key])] for key in variant.changed if key not in declared]:
        blocks.append(Grid(["Cell", "Value"], cells, "Cells of the card list that were set"))
    blocks = blocks or ["The game declares no assumed rule, and none was changed."]
    blocks += grid(
        [p for p in game.parameters if p not in uncertain], "Rules as printed or derived", folded=True
    )
    if skills := {skill.label: skill.traits for skill in variant.skills}:
        rows = [
            [
                t.name,
                *(_text(traits.get(t.name)) for traits in skills.values()),
                t.unit,
                t.provenance,
                t.about,
            ]
            for t in game.traits
        ]
        blocks.append(
            Grid(["Trait", *skills, "Unit", "Provenance", "Meaning"], rows, "The simulated people", True)
        )
    return blocks


def _text(value: Any) -> str:
    return PurePosixPath(str(value.get("file"))).name if isinstance(value, dict) else format_value(value)


def audit_grid(checks: Sequence[Check]) -> Grid:
    answers = {True: "yes", False: "NO", None: "cannot tell"}
    return Grid(
        ["Agrees", "Claim", "Source", "Computed"],
        [
            [answers[c.agrees] + (" (what if)" if c.what_if else ""), c.claim, c.source, c.computed]
            for c in checks
        ],
    )

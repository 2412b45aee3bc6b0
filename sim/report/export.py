"""Summaries and games as tables, and as CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import cache
from typing import Any, TextIO

from sim.analysis.estimates import Estimate
from sim.results.run_summary import RunFacts
from sim.results.variant_summary import Group, SeatSummary, VariantSummary

# Spreadsheets run a cell that starts with one of these as a formula; some do for the full-width forms too.
FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def summary_rows(run: RunFacts, variants: Sequence[VariantSummary]) -> list[dict[str, Any]]:
    """A row for each variant, also one with no games yet; an estimate takes three columns."""
    rows: dict[str, dict[str, Any]] = {
        record.name: {
            "variant": record.name,
            "players": record.players,
            "games": 0,
            "partial": run.is_partial,
        }
        for record in run.manifest.variants
    }
    for variant in variants:
        row = rows[variant.name]
        row |= {"games": variant.games, "rank": variant.rank, "verdict": variant.verdict}
        for name in ("gap", "length", "ties", "stalls"):
            row |= spread(name, getattr(variant, name))
        for seat in variant.seats:
            row[f"agent_{seat.seat}"] = seat.agent
            row |= {f"skill_{seat.seat}": seat.skill} if seat.skill else {}
            row |= {f"role_{seat.seat}": seat.role} if seat.role else {}
            row |= spread(f"win_{seat.seat}", seat.win_share)
            row |= spread(f"score_{seat.seat}", seat.score) if seat.score else {}
        for name, estimate in _further_estimates(variant):
            row |= spread(name, estimate)
        if change := variant.versus_baseline:
            row["paired"] = change.paired
            for field in fields(change):
                if isinstance(estimate := getattr(change, field.name), Estimate):
                    row |= spread(f"{field.name}_change", estimate)
            for name, estimate in change.columns.items():
                row |= spread(f"mean_{name}_change", estimate)
    return list(rows.values())


def _further_estimates(variant: VariantSummary) -> Iterator[tuple[str, Estimate]]:
    if variant.together:
        yield from {"win_rate": variant.together.win_rate, "score": variant.together.score}.items()
    if variant.all_lose:
        yield "all_lose", variant.all_lose
    for among, gap in variant.gaps.items():
        if among != variant.sides:
            yield f"{among[:-1]}_gap", gap.estimate
    for noun, groups in (("team", variant.teams), ("role", variant.roles)):
        for group in groups:
            yield f"win_{noun}_{group.name}", group.win_share
            yield from [(f"score_{noun}_{group.name}", group.score)] if group.score else []
    yield from ((f"mean_{name}", mean) for name, mean in variant.columns.items())


def results_of(member: SeatSummary | Group) -> dict[str, float]:
    return spread("win_share", member.win_share) | (spread("score", member.score) if member.score else {})


def spread(name: str, estimate: Estimate) -> dict[str, float]:
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def write_summary(rows: Sequence[dict[str, Any]], target: TextIO, decimal_comma: bool) -> None:
    header = list(dict.fromkeys(key for row in rows for key in row))
    write_csv([header, *([row.get(key) for key in header] for row in rows)], target, decimal_comma)


def write_games(run: RunFacts, games: Iterable[Sequence[Any]], target: TextIO, decimal_comma: bool) -> None:
    """A partial run has one more column, since the file may travel without the warning."""

    def rows() -> Iterator[Sequence[Any]]:
        yield [column.name for column in run.manifest.columns] + (["partial"] if run.is_partial else [])
        yield from ((*game, True) for game in games) if run.is_partial else games

    write_csv(rows(), target, decimal_comma)


def write_csv(rows: Iterable[Sequence[Any]], target: TextIO, decimal_comma: bool) -> None:
    @cache
    def inert(text: str) -> str:
        text = "".join(character if character.isprintable() else " " for character in text)
        # A spreadsheet set to another delimiter than ours would split the text there.
        return other.join(
            f"'{p}" if p.lstrip(' "').startswith(FORMULA_STARTS) else p for p in text.split(other)
        )

    def cell(value: Any) -> Any:
        if isinstance(value, str):
            return inert(value)
        return str(value).replace(".", ",") if decimal_comma and isinstance(value, float) else value

    delimiter, other = (";", ",") if decimal_comma else (",", ";")
    csv.writer(target, delimiter=delimiter, lineterminator="\n").writerows(map(cell, row) for row in rows)

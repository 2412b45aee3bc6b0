"""A card study as flat rows, for pandas and for the designer's spreadsheet."""

from typing import Any, TextIO

from sim.analysis.estimates import ZERO
from sim.report.cards.sentences import remark
from sim.report.export import spread, write_csv
from sim.studies.cards.findings import CardRow, CardStudy

_INTERVALS = ("fair_cost", "worth", "barred_loss", "adapted_loss", "swing")
_SHARES = ("met", "taken", "unanswered", "decides")


def flat_rows(study: CardStudy) -> list[dict[str, Any]]:
    """Without the columns that are blank for every card."""
    rows = [_flat(row) for row in _all_rows(study)]
    filled = [key for key in rows[0] if any(row[key] not in (None, "") for row in rows)]
    return [{key: row[key] for key in filled} for row in rows]


def _all_rows(study: CardStudy) -> list[CardRow]:
    return [*study.cards, *study.places]


def _flat(row: CardRow) -> dict[str, Any]:
    flat: dict[str, Any] = {
        key: getattr(row, key) for key in ("name", "verdict", "sheet", "kind", "cost", "decision")
    }
    for name in _INTERVALS:
        estimate = getattr(row, name)
        flat |= spread(name, estimate) if estimate else dict.fromkeys(spread(name, ZERO))
    flat |= {name: own.value if (own := getattr(row, name)) else None for name in _SHARES}
    flat |= {"round": row.round, "weaker_verdict": row.weaker_verdict}
    return flat | {"fix": " ".join(row.fix.settings) if row.fix else None, "remark": remark(row)}


def write_sheet(study: CardStudy, target: TextIO, decimal_comma: bool) -> None:
    """Each card stands as far below the header as in its own sheet. Whatever has no row there comes last."""
    flat = flat_rows(study)
    columns = {
        "name": "name",
        "kind": study.kind_column,
        "cost": study.cost_columns[0] if len(study.cost_columns) == 1 else None,
    }
    header = [study.titles.get(columns.get(key) or "", key) for key in flat[0]]
    cells = [[round(v, 4) if isinstance(v, float) else v for v in row.values()] for row in flat]
    # With several sheets, each has a header and rows of its own, one below the other.
    lines: list[Any] = []
    pairs, blank = list(zip(_all_rows(study), cells, strict=True)), [None] * len(header)
    for sheet in sorted({row.sheet for row, _ in pairs if row.sheet_row}):
        placed = {row.sheet_row: own for row, own in pairs if row.sheet_row and row.sheet == sheet}
        lines += [*[blank] * bool(lines), header, *(placed.get(n, blank) for n in range(1, max(placed) + 1))]
    others = [own for row, own in pairs if not row.sheet_row]
    write_csv([*(lines or [header]), *[blank] * bool(lines and others), *others], target, decimal_comma)

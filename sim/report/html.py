"""Writes pages as single HTML files that need no network. Jinja escapes every value."""

import base64
import itertools
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sim.report.drawing import as_svg
from sim.report.page import Block, Figure, Page
from sim.runs.writing import write_whole

ALT_ROWS = 8


def write_page(page: Page, path: Path) -> Path:
    return write_template("report.html", path, page=page)


def as_fragment(blocks: Sequence[Block]) -> str:
    """For a notebook. Its style applies to nothing outside it."""
    return rendered("notebook.html", blocks=blocks)


def rendered(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def write_template(name: str, path: Path, **values: Any) -> Path:
    text = rendered(name, **values)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, text.encode(errors="replace"))
    return path


def _image(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(as_svg(figure.plot)).decode()


def _alt_text(figure: Figure) -> str:
    rows = figure.numbers.rows
    values = (
        "; ".join(": ".join(row) for row in rows)
        if 0 < len(rows) <= ALT_ROWS
        else "The table below has the values"
    )
    return f"Chart. {figure.title.rstrip('.')}. {values}."


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("sim.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "image": _image,
        "alt_text": _alt_text,
        "kind": lambda value: type(value).__name__,
        "by_kind": lambda blocks: [
            (k, list(g)) for k, g in itertools.groupby(blocks, lambda b: type(b).__name__)
        ],
    }
    return environment

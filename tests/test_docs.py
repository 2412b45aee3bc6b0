import re
from pathlib import Path

import pytest

import sim
import sim.kit
from scripts.parameter_tables import with_tables
from sim.cli.app import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "results" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_tables_are_current_and_links_lead_somewhere(page):
    text = read(page)
    assert text == with_tables(text), "run `make docs`"
    targets = re.findall(
        r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_to_headings_find_them(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", read(path), flags=re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\(([\w./-]+\.md)?#([^)\s]+)\)", read(page))
    assert [link for link in links if link[1] not in anchors(page.parent / (link[0] or page.name))] == []


def test_every_game_has_its_table_or_is_listed():
    tabled = {name for page in PAGES for name in re.findall(r"<!-- parameters:(\w+) -->", read(page))}
    listed = set(re.findall(r"`(\w+)`", read("docs/games/scripts.md")))
    assert {game["name"] for game in sim.list_games().summary()["games"]} <= tabled | listed


def test_every_public_name_is_documented():
    assert [name for name in sim.__all__ if f"sim.{name}" not in read("docs/api.md")] == []
    assert [name for name in COMMANDS if f"`{name}" not in read("docs/api.md")] == []
    reference = "".join(
        read(f"docs/{page}.md")
        for page in ("scripts", "boards", "pieces", "writing-a-game", "writing-an-agent", "files", "results")
    )
    assert [name for name in sim.kit.__all__ if not re.search(rf"\b{name}\b", reference)] == []

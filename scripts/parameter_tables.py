"""Rewrites the docs' parameter tables from the games' declarations: `make docs`."""

import re
from pathlib import Path

import sim

DOCS = Path(__file__).parents[1] / "docs"
TABLE = re.compile(r"(<!-- parameters:(\w+) -->\n).*?(<!-- /parameters -->)", re.DOTALL)


def markdown(heading: str, parameters: list[dict]) -> str:
    lines = [f"| {heading} | default | provenance | allowed | other readings | meaning |", "|---" * 6 + "|"]
    for p in parameters:
        default = f"{p['default']} {p['unit']}".strip()
        cells = [
            f"`{p['name']}`",
            default,
            p["provenance"],
            p["allowed"],
            ", ".join(p["readings"]),
            p["about"],
        ]
        lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


def with_tables(text: str) -> str:
    def tables(match: re.Match[str]) -> str:
        declared = sim.rules(match[2]).summary()
        traits = "\n" + markdown("trait", declared["traits"]) if "traits" in declared else ""
        return match[1] + markdown("rule", declared["parameters"]) + traits + match[3]

    return TABLE.sub(tables, text)


if __name__ == "__main__":
    for page in DOCS.rglob("*.md"):
        page.write_text(with_tables(page.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")

"""Measures Evenhand and its peers in turn, and prints a Markdown table. Run it on a quiet machine.

python -m benchmarks [SECTION …] [--repeats N]
"""

import argparse
import statistics

from benchmarks.lines import SECTIONS, Line, command
from benchmarks.measuring import Work, work


def number(value: float) -> str:
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def spread(values: list[float]) -> str:
    ends = f" ({number(min(values))} to {number(max(values))})" if len(values) > 1 else ""
    return number(statistics.median(values)) + ends


def row(line: Line, found: dict[Work, list[float]]) -> str:
    ours, other = found[line.ours], found[line.other] if line.other else []
    # Each ratio is of two measurements made one after the other, since a shared machine's speed drifts.
    ratios = [mine / theirs for mine, theirs in zip(ours, other, strict=False)]
    judged = statistics.median(ratios or ours)
    times, target = " ×" if other else "", ""
    if line.at_least is not None:
        target = f"≥ {number(line.at_least)}{times}: {'met' if judged >= line.at_least else '**missed**'}"
    if line.at_most is not None:
        target = f"≤ {number(line.at_most)}{times}: {'met' if judged <= line.at_most else '**missed**'}"
    compared = [spread(other), spread(ratios)] if other else ["", ""]
    return "| " + " | ".join([line.title, line.unit, spread(ours), *compared, target]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)} and match; all unless named")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    names = arguments.sections or [*SECTIONS, "match"]
    if unknown := set(names) - {*SECTIONS, "match"}:
        parser.error(f"unknown section {unknown.pop()!r}")
    # Compiles what the warm figures take for granted.
    command("command_seconds", "run crystallized --games 100").measure()
    print("| work; compared with | unit | Evenhand | the other | ratio | target |\n" + "|---" * 6 + "|")
    for lines in (SECTIONS[name] for name in names if name != "match"):
        found: dict[Work, list[float]] = {}
        for repeat in range(arguments.repeats):
            due = [
                side
                for line in lines
                if not (line.once and repeat)
                for side in (line.ours, line.other)
                if side
            ]
            for side in dict.fromkeys(due):
                found.setdefault(side, []).append(side.measure())
        print("\n".join(row(line, found) for line in lines), flush=True)
    if "match" in names:
        share, low, high = work("search_match", 300).measure()
        print(
            f"\nAgainst OpenSpiel's search at equal simulations we win {share:.1%} ({low:.1%} to {high:.1%})."
        )


if __name__ == "__main__":
    main()

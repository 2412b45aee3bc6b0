"""Trains a player for each game, measures it on fresh deals, and prints a Markdown table.

python -m benchmarks.learning [CASE …] [--seeds N] [--share X]

It uses all cores, and takes about an hour and a half. `--share 0.25` trains for a quarter of each budget.
"""

import argparse
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import sim
from sim.analysis.estimates import Estimate
from sim.engine.engine import Mode
from sim.experiments.setting import make_setting
from sim.report.words import figure
from sim.runs.compute import open_compute
from sim.runs.timing import seconds_a_game
from sim.studies.playing.budget import Budget
from sim.studies.playing.step import Step
from sim.studies.training.matches import play_matches

FRESH_SEED = 2026
DEALS, SECONDS = 400_000, 4.0


@dataclass(frozen=True)
class Case:
    game: str
    seconds: float
    rival: str
    target: str
    rules: dict[str, Any] = field(default_factory=dict)
    is_response: bool = False
    # Only the median player meets it.
    other_rival: str | None = None
    # A search alone, and the agent that it is among. {} stands for the player's file.
    search: tuple[str, str] | None = None
    # That match is slow, so only the median player has one.
    search_seconds: float = 70.0


GAMES = Path(__file__).with_name("games")
CHAPEL_LIST, RELEASED = (
    str(GAMES.parents[1] / "tests/cards/chapel_list.py"),
    str(GAMES / "deck_builder_player.npz"),
)
CASES = {
    "gems": Case(str(GAMES / "gems.py"), 120, "trader", "70%"),
    "five_dice": Case(str(GAMES / "five_dice.py"), 120, "random", "230 points"),
    "embers": Case(str(GAMES / "embers.py"), 120, "tempo", "70%"),
    "chapel": Case("deck_builder", 180, CHAPEL_LIST, "60% against each", other_rival=RELEASED),
    "response": Case("deck_builder", 120, RELEASED, "55%", is_response=True),
    "smithy": Case("deck_builder", 15, "ultimate", "70%", {"kingdom": ["Smithy"]}),
    "kingdom": Case("deck_builder", 30, "ultimate", "80%"),
    "pig": Case("pig", 7.5, "optimal", "48%"),
    "orchard": Case("orchard", 7.5, "fullest", "within 0.5 of the best play’s 63.1%"),
    "shut_the_box": Case("shut_the_box", 7.5, "optimal", "within 0.5 of the best play’s 7.14%"),
    "leduc_poker": Case("leduc_poker", 15, "random", "2.25 chips", is_response=True),
    "love_letter": Case(
        "love_letter",
        30,
        "keep_high",
        "ismcts no better, 50 × slower",
        search=("ismcts", "{}"),
        search_seconds=15,
    ),
    "hearts": Case("hearts", 30, "duck", "ismcts no better, 50 × slower", search=("ismcts", "{}")),
    "crystallized": Case(
        "crystallized",
        75,
        "planner",
        "50%; as a guide 60%",
        {"players": 2},
        search=("ismcts:guide={}", "planner"),
    ),
}


def result(case: Case, lone: str, others: str, seconds: float) -> tuple[Estimate, bool]:
    """The lone player's result from every side, and whether that is a share."""
    one, many = (make_setting(case.game, case.rules, agents=[name]).variant() for name in (lone, others))
    with open_compute() as compute:
        (match,) = play_matches([(one, many)], Step(FRESH_SEED, Budget(seconds), compute), DEALS)
        return match.shown, one.scoring.unit.is_share


def in_words(estimate: Estimate, is_share: bool) -> str:
    return figure(estimate, 100, "%") if is_share else figure(estimate, signed=True)


def row(name: str, seeds: int, share: float, folder: Path, searches: bool) -> str:
    case, found = CASES[name], []
    for seed in range(1, seeds + 1):
        path = folder / f"{name}_{seed}.npz"
        against = case.rival if case.is_response else None
        sim.train(
            case.game, rules=case.rules, budget=case.seconds * share, against=against, seed=seed, out=path
        )
        found.append((*result(case, str(path), case.rival, SECONDS), path))
    found.sort(key=lambda each: each[0].value)
    median, is_share, path = found[len(found) // 2]
    each = ", ".join(f"{own.value:.1%}" if is_share else f"{own.value:.2f}" for own, *_ in found)
    searched = ""
    if case.other_rival:
        other = in_words(*result(case, str(path), case.other_rival, SECONDS))
        searched = f"against {Path(case.other_rival).name}: {other}"
    if case.search and searches:
        lone, others = (text.format(path) for text in case.search)
        costs = [
            seconds_a_game(make_setting(case.game, case.rules, agents=[agent]).variant(), Mode.DEFAULT, 2.0)
            for agent in (lone, str(path))
        ]
        searched = f"{case.search[0]} among {case.search[1]}: ".replace("{}", "learned")
        searched += (
            f"{in_words(*result(case, lone, others, case.search_seconds))}, {costs[0] / costs[1]:,.0f} × "
            "slower"
        )
    cells = [
        name,
        f"{case.seconds * share:g} s",
        Path(case.rival).name,
        in_words(median, is_share),
        each,
        searched,
        case.target,
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}; all unless named")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--share", type=float, default=1.0)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the players")
    parser.add_argument("--no-searches", action="store_true", help="leave out the slow matches of ismcts")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"unknown case {unknown.pop()!r}")
    print("| case | training | rival | median result | each seed | further | target |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.cases or CASES:
            print(
                row(
                    name,
                    arguments.seeds,
                    arguments.share,
                    arguments.keep or Path(folder),
                    not arguments.no_searches,
                ),
                flush=True,
            )


if __name__ == "__main__":
    main()

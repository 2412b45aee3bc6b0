"""Measures Evenhand and its peers in turn, and prints a Markdown table. Run it on a quiet machine.

python -m benchmarks [SECTION …] [--repeats N]
"""

import argparse
import statistics
from dataclasses import dataclass

from benchmarks.measuring import ROOT, Work, work

KUHN = str(ROOT / "examples" / "kuhn_poker.py")
REAL_GAMES = ("crystallized", "crazy_mix", "quix")


@dataclass(frozen=True)
class Line:
    """The target is for the ratio to the other work where there is one, and else for the figure itself."""

    title: str
    unit: str
    ours: Work
    other: Work | None = None
    at_least: float | None = None
    at_most: float | None = None
    # For work that is slow, or that does not vary.
    once: bool = False


def rate(game: str, games: int, threads: int = 1, **more: object) -> Work:
    return work("rate", game, games, threads=threads, all_cores=threads > 1, **more)


def command(kind: str, line: str, **more: object) -> Work:
    return work(kind, *line.split(), all_cores=True, **more)


CONNECT_FOUR, KUHN_POKER = rate("connect_four", 10**7), rate(KUHN, 10**7)
GREEDY, CRAZY_MIX, QUIX = rate("crystallized", 300_000), rate("crazy_mix", 500_000), rate("quix", 100_000)
MILLION, TEN_MILLION = (f"run crystallized --games {games} --seed 1" for games in ("1e6", "1e7"))
BLACK = {"deck": "random"}
SWEEP = "run crystallized --games 10 --no-report"

SECTIONS = {
    "peers": [
        Line("Random Connect Four; Pgx", "games/s", CONNECT_FOUR, work("pgx_connect_four", 200_000), 30),
        Line(
            "Random Connect Four; OpenSpiel",
            "games/s",
            CONNECT_FOUR,
            work("openspiel_connect_four", 100_000),
            30,
        ),
        Line(
            "Connect Four search; OpenSpiel",
            "simulations/s",
            work("our_search", 1000),
            work("openspiel_search", 200),
            10,
        ),
        Line(
            "Kuhn poker from the examples; OpenSpiel",
            "games/s",
            KUHN_POKER,
            work("openspiel_kuhn_poker", 300_000),
            20,
        ),
    ],
    "games": [
        Line("Greedy two-player Crystallized", "games/s", GREEDY, at_least=40_000),
        Line("The same; its Python twin", "games/s", GREEDY, work("twin_rate", 3)),
        Line("Crazy Mix, four players", "games/s", CRAZY_MIX, at_least=150_000),
        Line(
            "The same; its first version",
            "games/s",
            CRAZY_MIX,
            rate("crazy_mix", 300_000, first_version_of="crazy_mix"),
        ),
        Line("Quix!, four players", "games/s", QUIX, at_least=15_000),
        Line("The same; its first version", "games/s", QUIX, rate("quix", 100_000, first_version_of="quix")),
    ],
    "scripts": [
        *(
            Line(f"Random {game}, a script", "games/s", rate(game, games, agents="random"))
            for game, games in (("hearts", 200_000), ("love_letter", 10**6), ("deck_builder", 20_000))
        ),
        Line(
            "First run of hearts, cold, with report",
            "s",
            command("command_seconds", "run hearts --games 1000", is_cold=True),
            at_most=40,
            once=True,
        ),
    ],
    "scaling": [
        Line(
            "Crystallized on two threads; on one", "games/s", rate("crystallized", 600_000, 2), GREEDY, 1.85
        ),
        Line(
            "On two Dask workers; one thread",
            "games/s",
            work("cluster_rate", "crystallized", 10**6, all_cores=True),
            GREEDY,
            1.7,
        ),
        Line(
            "1,000 variants × 1,000 games; 1 × 1,000,000",
            "games/s",
            rate("crystallized", 1_000, 2, rules=BLACK, sweep=["black_share", [0.1499, 0.1501]]),
            rate("crystallized", 10**6, 2, rules=BLACK),
            1 / 1.3,
        ),
        Line(
            "Kernels compiled by a sweep; by one variant",
            "kernels",
            command("compiled_kernels", f"{SWEEP} --sweep hand_size=2,3,4 --sweep grid=aligned,free"),
            command("compiled_kernels", SWEEP),
            at_most=1,
            once=True,
        ),
    ],
    "size": [
        Line(
            "10 million Crystallized games; 1 million",
            "s",
            command("command_seconds", TEN_MILLION),
            command("command_seconds", MILLION),
            at_most=10.5,
            once=True,
        ),
        Line(
            "Their peak memory",
            "MB",
            command("command_megabytes", TEN_MILLION),
            command("command_megabytes", MILLION),
            at_most=1.15,
            once=True,
        ),
        Line(
            "Peak memory at 10 million",
            "MB",
            command("command_megabytes", TEN_MILLION),
            at_most=600,
            once=True,
        ),
        Line(
            "Report on 100 million stored rows",
            "MB",
            work("summary_megabytes", 5 * 10**7, all_cores=True),
            at_most=1_000,
            once=True,
        ),
    ],
    "start": [
        Line("`evenhand --help`", "s", command("command_seconds", "--help"), at_most=0.3),
        *(
            Line(
                f"1,000 games of {game}, warm, no report",
                "s",
                command("command_seconds", f"run {game} --games 1000 --no-report"),
                at_most=2,
            )
            for game in REAL_GAMES
        ),
        *(
            Line(
                f"First run of {game}, cold, with report",
                "s",
                command("command_seconds", f"run {game} --games 1000", is_cold=True),
                at_most=40,
                once=True,
            )
            for game in REAL_GAMES
        ),
    ],
    "safety": [
        *(
            Line(
                f"Random {game} as a user's file, with checks; unchecked",
                "games/s",
                work("play_only_rate", game, games, as_users=True),
                work("play_only_rate", game, games, mode="unchecked", as_users=True),
            )
            for game, games in (
                ("connect_four", 5 * 10**6),
                ("crystallized", 100_000),
                ("crazy_mix", 200_000),
                ("quix", 30_000),
            )
        ),
        *(
            Line(f"Ctrl-C {moment}", "s", command("interrupt_seconds", line, after=after), at_most=2)
            for moment, line, after in (
                ("while compiling", "run crystallized", 5),
                ("in a long search", "run connect_four --agents flat_mc:rollouts=1000000", 15),
                ("in a duel", "duel tic_tac_toe ismcts:iterations=9000 ismcts:iterations=9001", 12),
            )
        ),
    ],
    "costs": [
        *(
            Line(f"{game} without parquet", "games/s", work("play_only_rate", game, games))
            for game, games in (
                ("connect_four", 10**7),
                ("crystallized", 200_000),
                ("crazy_mix", 300_000),
                ("quix", 50_000),
            )
        ),
        *(
            Line(
                f"{game} on disk",
                "bytes a game",
                work("bytes_a_game", game, 100_000, all_cores=True),
                once=True,
            )
            for game in ("connect_four", *REAL_GAMES)
        ),
    ],
}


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
    for game in REAL_GAMES:
        # Compiles what the warm figures take for granted.
        command("command_seconds", f"run {game} --games 100").measure()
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

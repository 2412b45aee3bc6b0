"""What is measured, beside what, and against which target."""

from dataclasses import dataclass, replace
from typing import Any

from benchmarks.measuring import ROOT, Work, work

KUHN = str(ROOT / "examples" / "kuhn_poker.py")
GEMS = str(ROOT / "benchmarks" / "games" / "gems.py")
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


def script_rate(game: str, games: int, **more: object) -> Work:
    return rate(game, games, **{"agents": "random", **more})


def beside_the_baseline(title: str, unit: str, ours: Work, **target: Any) -> Line:
    return Line(f"{title}; the baseline", unit, ours, replace(ours, is_baseline=True), **target)


CONNECT_FOUR, HEARTS = rate("connect_four", 10**7), script_rate("hearts", 300_000)
REAL_RATES = {"crystallized": 150_000, "crazy_mix": 300_000, "quix": 60_000}
GREEDY = rate("crystallized", REAL_RATES["crystallized"])
SMITHY = script_rate("deck_builder", 150_000, agents="smithy,money", rules={"kingdom": ["Smithy"]})
TWO_KERNELS = work("bare_rate", "crystallized", 400_000, 2, all_cores=True)
MILLION, TEN_MILLION = (f"run crystallized --games {games} --seed 1" for games in ("1e6", "1e7"))
BLACK = {"deck": "random"}
SWEEP = "run crystallized --games 10 --no-report"
EDITS = {
    "hearts": ("card.points <= 0", "card.points < 1"),
    "deck_builder": ("game.coins -= card.cost", "game.coins -= max(card.cost, 0)"),
}

SECTIONS = {
    "scripts": [
        Line("Random Hearts; OpenSpiel", "games/s", HEARTS, work("openspiel_rate", "hearts", 20_000), 15),
        Line(
            "Random Leduc poker; OpenSpiel",
            "games/s",
            script_rate("leduc_poker", 4 * 10**6),
            work("openspiel_rate", "leduc_poker", 200_000),
            15,
        ),
        Line(
            "Random Hex on 7 by 7; OpenSpiel",
            "games/s",
            script_rate("hex", 10**6),
            work("openspiel_rate", "hex(board_size=7)", 40_000),
            15,
        ),
        Line("`smithy` against `money`; pyminion", "games/s", SMITHY, work("pyminion_rate", 500), 250),
        Line(
            "Search in Hearts; OpenSpiel",
            "simulations/s",
            work("our_search_in_play", "hearts", 3, ":rollout=random"),
            work("openspiel_hearts_search", 1),
            4,
        ),
        beside_the_baseline("Gems with `trader`", "games/s", rate(GEMS, 20_000, agents="trader"), at_least=3),
        beside_the_baseline(
            "First run of a 170-line script, with its report",
            "s",
            work("first_run_seconds", GEMS),
            at_most=1 / 2,
            once=True,
        ),
        beside_the_baseline(
            "First run of a 1,500-line script, with its report",
            "s",
            work("long_script_seconds"),
            at_most=1 / 3,
            once=True,
        ),
        Line(
            "A learned deck-builder player; `money`",
            "games/s",
            work("learned_rate", "deck_builder", 10_000),
            rate("deck_builder", 100_000),
            1 / 5,
            once=True,
        ),
        Line(
            "Random Hearts with checks; unchecked",
            "games/s",
            HEARTS,
            script_rate("hearts", 300_000, unchecked=True),
            1 / 1.15,
        ),
        Line(
            "Random Hearts with the usual events; none",
            "games/s",
            HEARTS,
            script_rate("hearts", 300_000, events=0),
            1 / 1.3,
        ),
        Line(
            "Random Hearts with every game's events; none",
            "games/s",
            script_rate("hearts", 10_000, events=10_000),
            script_rate("hearts", 300_000, events=0),
            1 / 1.3,
        ),
    ],
    "peers": [
        Line("Random Connect Four; Pgx", "games/s", CONNECT_FOUR, work("pgx_connect_four", 200_000), 40),
        Line(
            "Random Connect Four; OpenSpiel",
            "games/s",
            CONNECT_FOUR,
            work("openspiel_rate", "connect_four", 100_000),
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
            rate(KUHN, 10**7),
            work("openspiel_rate", "kuhn_poker", 300_000),
            20,
        ),
    ],
    # Games that are written by hand must be no slower than they were.
    "games": [
        *(
            beside_the_baseline(game, "games/s", rate(game, games), at_least=1)
            for game, games in REAL_RATES.items()
        ),
        beside_the_baseline("connect_four", "games/s", CONNECT_FOUR, at_least=1),
        beside_the_baseline("Kuhn poker from the examples", "games/s", rate(KUHN, 10**7), at_least=1),
        beside_the_baseline(
            "Search in Crystallized",
            "simulations/s",
            work("our_search_in_play", "crystallized", 4, "", 200),
            at_least=1,
        ),
    ],
    "waits": [
        *(
            beside_the_baseline(
                f"First run of {game}, with its report",
                "s",
                command("first_run_seconds", game),
                at_most=1,
                once=True,
            )
            for game in REAL_GAMES
        ),
        *(
            Line(
                f"After editing the script of {game}",
                "s",
                work("seconds_after_edit", game, "mine.py", *edit, all_cores=True),
                at_most=8,
                once=True,
            )
            for game, edit in EDITS.items()
        ),
        Line(
            "After editing a cell of deck_builder",
            "s",
            work(
                "seconds_after_edit",
                "deck_builder",
                "mine.csv",
                "Gold,treasure,6",
                "Gold,treasure,7",
                all_cores=True,
            ),
            at_most=3,
            once=True,
        ),
        Line(
            "`tune` with 1,000 candidates; their sweep",
            "CPU s",
            work("tuning_seconds", False),
            work("tuning_seconds", True),
            at_most=2,
            once=True,
        ),
        Line("`evenhand --help`", "s", command("command_seconds", "--help"), at_most=0.3),
        Line(
            "1,000 games of crystallized, no report",
            "s",
            command("command_seconds", "run crystallized --games 1000 --no-report"),
            at_most=2,
        ),
    ],
    "scaling": [
        Line(
            "Two bare kernels of Crystallized; one",
            "games/s",
            TWO_KERNELS,
            work("bare_rate", "crystallized", 200_000, 1),
        ),
        Line("Two threads; two bare kernels", "games/s", rate("crystallized", 400_000, 2), TWO_KERNELS, 0.95),
        Line(
            "Two Dask workers; two bare kernels",
            "games/s",
            work("cluster_rate", "crystallized", 600_000, all_cores=True),
            TWO_KERNELS,
            0.85,
        ),
    ],
    "sweeps": [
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
        Line("crystallized; its Python twin", "games/s", GREEDY, work("twin_rate", 3)),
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

"""Times clicks at the table in Chromium, and checks the fitted player against agents of known strength.

python -m benchmarks.playtests [clicks] [fits] [--seeds N]

It prints a Markdown table for each, and takes about eight minutes for each seed.
"""

import argparse
import random
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import sim
from sim.inputs.syntax import parse_spec
from sim.studies.seating import with_more_noise
from tests.extended.chromium import chromium
from tests.web.tables import table, table_process

TARGET_MILLISECONDS, CLICKS = 200, 60
CLICKED_GAMES = ("hearts", "love_letter", "deck_builder", "railways", "realms", "skirmish", "crystallized")
# The game, the agent who makes the person's choices, and how many games it plays.
PEOPLE = (
    ("hearts", "duck:noise=0.5", 12),
    ("hearts", "ismcts:iterations=30", 12),
    ("railways", "router:noise=0.3", 8),
    ("realms", "settler:noise=0.4", 8),
    ("deck_builder", "money:noise=0.1", 8),
    ("crystallized", "greedy:noise=0.3", 8),
    ("love_letter", "random", 30),
    ("pig", "hold:at=8", 20),
    ("connect_four", "flat_mc:rollouts=2", 15),
)
CHECKING_GAMES = 4_000

# From the click until a frame has been drawn in which there is something to click again.
_TIMED_CLICK = """async (luck) => {
  const toDo = () => [...document.querySelectorAll("#confirm, #buttons .main")].slice(0, 1);
  const marked = () => (toDo().length ? toDo() : [...document.querySelectorAll(".legal")]);
  const frame = () => new Promise((wake) => requestAnimationFrame(() => setTimeout(wake)));
  const target = marked()[Math.floor(luck * marked().length)];
  const [began, isNewGame] = [performance.now(), target.textContent === "Play again"];
  target.onclick();
  do await frame(); while (!marked().length || (isNewGame && marked()[0].textContent === "Play again"));
  return isNewGame ? null : performance.now() - began;
}"""


def time_clicks(folder: Path) -> None:
    print(f"| game | median click | slowest of {CLICKS} | the slowest, of {TARGET_MILLISECONDS} ms |")
    print("|---|---|---|---|")
    with chromium() as browser:
        for game in CLICKED_GAMES:
            with table_process(game, "--out", folder / game, "--seed", 1, "--port", 0) as (_, (link,)):
                page, luck = browser.new_page(), random.Random(1)
                page.add_init_script("localStorage.pace = 0")
                page.goto(link)
                page.wait_for_selector(".legal")
                times = list(
                    filter(None, (page.evaluate(_TIMED_CLICK, luck.random()) for _ in range(CLICKS)))
                )
                page.close()
            median, slowest = np.median(times), max(times)
            print(f"| {game} | {median:.0f} ms | {slowest:.0f} ms | {slowest / TARGET_MILLISECONDS:.2f} |")


def check_fits(folder: Path, seeds: int) -> None:
    print("| game | the “person” | games | fitted player | its wins among them | at both ends | even |")
    print("|---|---|---|---|---|---|---|")
    for number, (game, agent, games) in enumerate(PEOPLE):
        for seed in range(1, seeds + 1):
            out = folder / f"{number}-{seed}"
            with table(game, out, seed=seed, jit=True) as running:
                running.play_as(agent, games, first_key=seed * 10**6)
            players, playtests = running.host.game.variant.players, sim.load(out)
            playtests.fit()
            fit = playtests.summary()["comparison"]["fit"]
            wins, fewest, most = (
                _wins(game, _with_noise(fit, end, out), agent, players) for end in ("value", "high", "low")
            )
            print(
                f"| {game} | `{agent}` | {games} | `{fit['agent']}` | {wins:.1%} "
                f"| {fewest:.1%} to {most:.1%} | {1 / players:.1%} |",
                flush=True,
            )


def _with_noise(fit: dict[str, Any], end: str, folder: Path) -> str:
    """The fitted player, or the one at an end of its interval."""
    base = str(folder / fit["base"]) if fit["base"].endswith(".npz") else fit["base"]
    return base if base == "random" else str(with_more_noise(parse_spec(base), fit["noise"][end]))


def _wins(game: str, lone: str, others: str, players: int) -> float:
    shares = []
    for seat in range(players):
        line_up = [lone if own == seat else others for own in range(players)]
        with tempfile.TemporaryDirectory() as out:
            run = sim.run(
                game, agents=line_up, games=CHECKING_GAMES // players, seed=1, report=False, out=out
            )
            shares.append(run.games()[f"win_{seat + 1}"].mean())
    return float(np.mean(shares))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=["clicks", "fits"])
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if "clicks" in arguments.sections:
            time_clicks(Path(scratch))
        if "fits" in arguments.sections:
            check_fits(Path(scratch), arguments.seeds)

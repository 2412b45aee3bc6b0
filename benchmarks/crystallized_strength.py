"""How often one Crystallized agent beats another, with seats and deals balanced.

    python benchmarks/crystallized_strength.py planner,greedy greedy,random --deals 20000

On each deal the first agent takes every seat in turn, and the second fills the others. Those games are
correlated, so the deal is the unit of the interval.
"""

import argparse
import sys

import numpy as np

from sim.analysis.estimates import Estimate, share
from sim.core.errors import InputError
from sim.core.syntax import parse_assignments, parse_count, split_list
from sim.core.table import Table
from sim.core.variant import make_variant
from sim.kit import Values

# The planner's weights were chosen on seeds from 1,000 up.
DEFAULT_SEED = 1


def win_share(agent: str, rival: str, rules: Values, players: int, deals: int, seed: int) -> Estimate:
    shares = np.zeros(deals)
    for seat in range(players):
        line_up = [agent if other == seat else rival for other in range(players)]
        winners = Table(make_variant("crystallized", rules, agents=line_up), seed).play(0, deals)["winners"]
        shares += (winners >> seat & 1) / np.bitwise_count(winners) / players
    return share(shares.mean(), deals, shares.var(ddof=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "pairs", nargs="*", default=["greedy,random", "planner,greedy"], metavar="AGENT,RIVAL"
    )
    parser.add_argument("--deals", default="20000")
    parser.add_argument("--players", type=int, default=2, choices=(2, 3, 4))
    parser.add_argument("--seed", default=DEFAULT_SEED)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", dest="rules")
    arguments = parser.parse_args()
    deals = parse_count(arguments.deals, "--deals", 2, 10_000_000)
    seed = parse_count(arguments.seed, "--seed", 0, 2**63 - 1)
    rules, players = parse_assignments(arguments.rules), arguments.players
    pairs = [split_list(pair) for pair in arguments.pairs]
    if any(len(pair) != 2 for pair in pairs):
        raise InputError("Write each pair as AGENT,RIVAL, such as planner,greedy.")

    print(f"{deals:,} deals of seed {seed}, {players} players; a fair share is {1 / players:.1%}")
    for agent, rival in pairs:
        won = win_share(agent, rival, rules, players, deals, seed)
        print(f"{agent} against {rival}: {won.value:.2%} (95% interval {won.low:.2%} to {won.high:.2%})")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)

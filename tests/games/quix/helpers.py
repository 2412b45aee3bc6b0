import numpy as np

from sim.core.engine import Mode
from sim.core.table import Table
from sim.core.variant import make_variant
from sim.kit import UserFile

CHALLENGE_COLUMNS = "challenge,mechanic,letters,categories,advance,retreat,brain,growth,chain"


def csv_file(*lines):
    return UserFile("cards.csv", "\n".join(lines).encode())


def table(rules=None, mode=Mode.FAST, seed=1, **line_up):
    return Table(make_variant("quix", rules, **line_up), seed, mode)


def play(games, rules=None, **options):
    return table(rules, **options).play(0, games)


def win_shares(rows, players):
    won = (rows["winners"][:, None] >> np.arange(players)) & 1
    return (won / won.sum(axis=1, keepdims=True)).mean(axis=0)

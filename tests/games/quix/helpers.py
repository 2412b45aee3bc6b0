import numpy as np

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.kit import UserFile
from sim.loading.variants import make_variant

CHALLENGE_COLUMNS = "challenge,mechanic,letters,categories,advance,retreat,brain,growth,chain"


def csv_file(*lines):
    return UserFile("cards.csv", "\n".join(lines).encode())


def simulator(rules=None, mode=Mode.DEFAULT, seed=1, **line_up):
    return Simulator(make_variant("quix", rules, **line_up), seed, mode)


def play(games, rules=None, **options):
    return simulator(rules, **options).play(0, games)


def win_shares(rows, players):
    won = (rows["winners"][:, None] >> np.arange(players)) & 1
    return (won / won.sum(axis=1, keepdims=True)).mean(axis=0)

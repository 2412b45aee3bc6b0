"""Made-up games with known chances, summarised by the code that summarises stored runs."""

from types import SimpleNamespace

import numpy as np

from sim.analysis.totals import DealSums, Totals
from sim.experiments.aims import Aims
from sim.model.scoring import Scoring
from sim.results import outcomes
from sim.results.blocks import DealBlock
from sim.results.changes import difference
from sim.results.matchups import Matchups
from sim.results.variant_summary import summarise_variant
from sim.results.yardsticks import Yardstick
from sim.runs.manifest import AgentRecord, VariantRecord

TEXTS = ["ended"]
AGENT = AgentRecord(label="any", name="any", version=1, code=[], options={}, consulted={})


def moments_of(values, counts):
    """`values` has a row for each distinct outcome, which occurred `counts` times."""
    games, totals = np.repeat(values, counts, axis=0).T, Totals()
    size, count = games.shape
    totals.add(DealSums(np.arange(count), games, np.ones((1, count)), np.zeros(size, int)))
    return totals.moments()


def block_of(wins, lengths=9, scoring=None, label="", **by_seat):
    """`wins`, and any further family of columns, are by [game, seat]."""
    games, players = wins.shape
    record = VariantRecord.model_construct(
        **{"name": "made up", "players": players, "rules": {"label": label}, "changed": [], "skills": []},
        team_agents=[],
        **{"agents": [AGENT] * players, "replica": 0, "max_length": 100, "scoring": scoring or Scoring()},
    )
    columns = {
        f"{family}_{seat + 1}": values[:, seat]
        for family, values in {"win": wins, "score": wins, **by_seat}.items()
        for seat in range(players)
    }
    columns |= {"winner": np.where(wins.max(axis=1) == 1, 1, 0), "ending": np.zeros(games, int)}
    return DealBlock(record, np.arange(games), columns | {"length": np.broadcast_to(lengths, games)})


def outcomes_of(block, baseline=None):
    found = outcomes.Outcomes(block.record)
    if block.record.scoring.rotates_roles:
        found.matchups = Matchups(Yardstick.of(block.record), lowest_wins=False)
    paired = baseline and outcomes._Baseline(SimpleNamespace(texts=TEXTS, read=lambda *_: baseline), {})
    outcomes._fill(found, SimpleNamespace(texts=TEXTS), [block], {}, paired)
    return found


def summary_of(block):
    return summarise_variant(outcomes_of(block), Aims(), {}, 0.05)


def difference_of(base, variant, is_paired):
    """Each measure gets a 95% interval."""
    alpha = 0.05 * (5 + base.record.scoring.rotates_roles)
    return difference(outcomes_of(base), outcomes_of(variant, base if is_paired else None), {}, alpha)

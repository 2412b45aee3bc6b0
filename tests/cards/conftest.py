from pathlib import Path

import pytest

from sim.experiments.setting import make_setting
from sim.runs.compute import open_compute
from sim.studies.cards.inquiry import Inquiry
from sim.studies.cards.listing import choose_columns
from sim.studies.cards.study import study_cards
from sim.studies.league.findings import StudySize
from sim.studies.playing.budget import Budget
from sim.studies.playing.step import Step


@pytest.fixture
def judged():
    """A brief study's rows by name."""

    def study(game, agent, games, seed, rules=None, decision=None, jit=True, spare_games=0):
        setting = make_setting(game, rules, agents=agent)
        columns = choose_columns(setting.variant(), None, None)
        inquiry = Inquiry(setting, 0.05, columns, StudySize(None, games), decision, is_brief=True)
        with open_compute(threads=1, jit=jit) as compute:
            step, spare = (
                Step(seed + own, Budget(size, counts_games=True), compute)
                for own, size in enumerate((games, spare_games))
            )
            found = study_cards(inquiry, Path(), step, spare=(lambda: spare) if spare_games else None)
        return {row.name: row for row in found.cards}

    return study

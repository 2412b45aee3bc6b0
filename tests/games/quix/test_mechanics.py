"""Each mechanic against its twin, and the recall model against exact and published figures."""

import itertools
import math
import random

import numpy as np
import pytest
from scipy import stats

from sim.engine.engine import Mode
from sim.games.people import draw_pace
from sim.games.quix import recall
from sim.games.quix.cards import categories_of
from sim.games.quix.layout import ANY_LETTER
from sim.games.quix.play import legal_mask
from sim.games.quix.tactics import Tactic
from sim.kit import Agent, Whole, lowest_bit
from tests.games.quix.helpers import CHALLENGE_COLUMNS, csv_file, play, simulator
from tests.games.quix.twin import Round
from tests.helpers import extended, stream

SHARES = {"A": 0.3, "B": 0.2, "C": 0.15, "D": 0.05}
FINALS = {"A": 0.5, "B": 0.3, "C": 0.2, "D": 0.0}
STOCKS = [6, 11, 17, 29]
CARDS = {
    "letters": csv_file(
        "letter,share,final_share", *(f"{k},{100 * v:g},{100 * FINALS[k]:g}" for k, v in SHARES.items())
    ),
    "categories": csv_file("category,words", *(f"c{words},{words}" for words in STOCKS)),
}
HEAD_START = [5, 6, 8, 7]


def choose_as_told(state, rules, me, rng):
    legal = legal_mask(state, rules)
    return me.tactic if legal >> me.tactic & 1 else lowest_bit(legal)


TOLD = Agent(name="told", choose=choose_as_told, options=[Whole("tactic", 0, low=0, high=62)], trusted=True)


@pytest.fixture
def told(monkeypatch):
    monkeypatch.setattr("sim.loading.registry.find_agent", lambda *_: TOLD)


LOOKING = "easiest_first hardest_first any_order stay_on_card"
PASSING = "pass_at_once " * 4
# The challenge's row after its name, the twin's arguments, and the seats' tactics.
CASES = [
    ("sequence,1,4,1,0,,,", (4, 1), "skip_evenly steal_at_once steal_at_once steal_at_once"),
    ("sequence,1,4,1,0,,,", (4, 1), "skip_early save_brain steal_at_once save_brain"),
    ("sequence,1,3,2,0,,,", (3, 2), "skip_late steal_at_once save_brain save_brain"),
    ("solo,1,2,3,1,,,", (2, 3, 1), "start_timer " * 4),
    ("race,1,1,2,0,,,", (1, 1, 2, 0, False), "start_timer " * 4),
    ("race,1,4,1,0,,,", (1, 4, 1, 0, False), LOOKING),
    ("race,2,2,1,1,,,", (2, 2, 1, 1, False), "hardest_first stay_on_card easiest_first any_order"),
    ("race,players-1,1,0,1,yes,,", (3, 1, 0, 1, True), LOOKING),
    ("relay,0,1,1,0,,,", (0, 1, 0, 0, False), PASSING),
    ("relay,0,1,1,0,,,", (0, 1, 0, 0, False), "sit_on_leader pass_at_once sit sit_on_leader"),
    ("relay,1,1,0,1,,,", (1, 0, 1, 0, False), PASSING),
    ("relay,0,1,1,0,,1,", (0, 1, 0, 1, False), "pass_at_once sit pass_at_once pass_at_once"),
    ("relay,0,1,0,1,,,yes", (0, 0, 1, 0, True), PASSING),
    ("relay,1,1,0,1,,1,yes", (1, 0, 1, 1, True), PASSING),
]


# A race, and relays without a letter and with one.
CUED_CASES = [CASES[index] for index in (7, 8, 10)]


@pytest.mark.parametrize(
    ("row", "arguments", "tactics", "letter_recall"),
    [(*case, 0) for case in CASES] + [extended(*case, 0.5) for case in CUED_CASES],
)
def test_a_round_goes_as_its_twin_with_real_words_does(told, row, arguments, tactics, letter_recall):
    tactics = tactics.split()
    rules = {"challenges": csv_file(CHALLENGE_COLUMNS, f"only,{row}"), "head_start": HEAD_START, **CARDS}
    game = simulator(
        {**rules, "max_rounds": 1, "between_rounds": 0, "letter_recall": letter_recall},
        agents=[f"told:tactic={Tactic[tactic.upper()]:d}" for tactic in tactics],
        skills="average,expert,child:hand_speed=0.3,average:recall_time=20",
    )
    rows = game.play(0, 40_000)
    people, rng = [skill.traits for skill in game.variant.skills], random.Random(1)
    rounds = (Round(rng, game.variant.values, people, tactics, SHARES, FINALS, STOCKS) for _ in range(5_000))
    outcomes = [getattr(twin, row.split(",")[0])(*arguments) for twin in rounds]

    ours = np.column_stack(
        [rows["score"][:, :4] - HEAD_START, rows["seconds"], rows["steals"], rows["unanswered"]]
    )
    theirs = np.array([[*o.moves, round(o.seconds), o.steals, o.unanswered] for o in outcomes])
    error = np.hypot(stats.sem(ours), stats.sem(theirs))
    assert np.all(np.abs(ours.mean(axis=0) - theirs.mean(axis=0)) <= 4 * error)


def test_a_single_card_goes_unanswered_as_often_as_the_formula_says():
    instant = "read_time=0.01:say_time=0.01:time_spread=0:pace_spread=0"
    rules = {"challenges": csv_file(CHALLENGE_COLUMNS, "one,race,1,1,1,0,,,"), "max_rounds": 1, **CARDS}
    rows = play(100_000, rules, skills=f"average:{instant},average:vocabulary=0.2:{instant}")
    in_time = 1 - math.exp(-3 * 29.98 / 43.3)
    somebody_finds = 1 - (1 - 0.4 * in_time) * (1 - 0.2 * in_time)
    exact = np.mean([(1 - s * somebody_finds) ** n for s, n in itertools.product(SHARES.values(), STOCKS)])
    assert stats.binomtest(int(rows["unanswered"].sum()), len(rows), exact).pvalue > 1e-3


@pytest.mark.parametrize(("trials", "probability"), [(12, 0.3), (40, 0.9), (1_000, 0.5)])
def test_word_counts_are_binomial(trials, probability):
    rng = stream(0)
    counts = [recall.binomial(rng, trials, probability) for _ in range(2_000)]
    law = stats.binom(trials, probability)
    edges = np.unique(law.ppf([0.1, 0.3, 0.5, 0.7, 0.9]))
    seen = np.bincount(np.searchsorted(edges, counts), minlength=len(edges) + 1)
    assert stats.chisquare(seen, len(counts) * np.diff([0, *law.cdf(edges), 1])).pvalue > 1e-3


def fluency(category, people=600):
    """The mean words that an average player says in 30 s and in 60 s, by the steps that a relay takes."""
    game, rng = simulator(mode=Mode.PYTHON), stream(0)
    state, rules = game.state, game.rules
    stock = next(card.words for card in categories_of(rules.values) if card.name == category)
    times = []
    for _ in range(people):
        state.pace[0] = draw_pace(rng, rules.skills[0])
        searched = clock = recall.reading(state, rules, 0, rng)
        for left in range(recall.words_known(rules, 0, ANY_LETTER, stock, rng), 0, -1):
            searched += recall.search_time(state, rules, 0, ANY_LETTER, left, rng)
            clock = max(clock, searched) + recall.saying(rules, 0, rng)
            times.append(clock)
    return [sum(time < limit for time in times) / people for limit in (30, 60)]


def test_average_players_meet_the_published_fluency():
    half_minute, minute = fluency("Animal")
    assert 14 <= minute <= 16
    assert half_minute / minute == pytest.approx(2 / 3, abs=0.03)
    assert fluency("Super Herói")[1] / minute == pytest.approx(0.5, abs=0.05)

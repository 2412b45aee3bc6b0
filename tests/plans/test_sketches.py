"""Whole sketches reach decks that small changes do not. Games are counted, so no clock decides."""

from pathlib import Path

import pytest

from sim.inputs.files import UserFile
from sim.loading.plan_files import plan_text, read_plan
from sim.loading.player_files import Advice, read_player
from sim.loading.variants import make_variant
from sim.runs.compute import open_compute
from sim.studies.plans.families import best_sketches
from sim.studies.plans.search import FREE, Niche, Search
from sim.studies.playing.budget import Budget
from sim.studies.training.advisers import Teachers, _best_answer, played_by_adviser
from sim.studies.training.course import Course
from sim.studies.training.teaching import teach
from tests.plans.test_files import FORGE

WITCH = "buy: Witch if own Witch < 2, Militia if own Militia < 1\nplay: Witch, Militia\notherwise: ultimate"


def plan(lines, text):
    return read_plan(UserFile("test.plan", text.encode()), lines.arena.vocabulary)[0]


def games(lines, count):
    return lines.arena.step.budget.part(count)


def line_of(lines, text):
    """It has a niche for each card, and has played nothing."""
    line = Search(lines.arena, lines.survey, plan(lines, text), 1)
    line.offer({niche: [] for niche in lines.niches}, games(lines, 0))
    return line


def wins(lines, plans, rival):
    return lines.arena.play([(own, None) for own in plans], [rival], 2_000).payoffs.mean(axis=1)


def test_a_sketch_takes_two_anvils_and_then_hammers_or_the_reverse(lines_of):
    lines = lines_of(FORGE, "pears")
    line = line_of(lines, "buy: Apple if own Apple < 9\nbid: 0\notherwise: pears")
    found = best_sketches(lines.arena, lines.survey, line, games(lines, 40_000), 1)
    # Two pairs of tools score 14 and four Apples 12. Of 36 rolls, the tools then win 26 and tie 4.
    for niche in (FREE, Niche(("buy", "Anvil")), Niche(("buy", "Apple"), is_barred=True)):
        assert wins(lines, found[niche], line.champion).max() == pytest.approx(28 / 36, abs=0.03)
    assert not any("Apple" in plan_text(own) for own in found[Niche(("buy", "Apple"), is_barred=True)])


def test_a_line_that_changes_its_kind_of_champion_still_meets_the_old_kind(lines_of, monkeypatch):
    monkeypatch.setattr("sim.studies.plans.lines.GAMES_FOR_A_SKETCHING", 50_000)
    lines = lines_of(FORGE, "pears")
    line = line_of(lines, "buy: Apple\nbid: 0\notherwise: pears")
    apples = line.champion
    lines.go_on(line, games(lines, 60_000))
    assert wins(lines, [line.champion], apples)[0] > 0.7
    assert line.elders[0] == apples and apples in line.rivals


@pytest.mark.parametrize(("rivals_card", "goes_on"), [("Apple", True), ("Anvil", False)])
def test_the_search_for_an_answer_goes_on_only_while_no_plan_beats_the_rival(
    lines_of, monkeypatch, rivals_card, goes_on
):
    monkeypatch.setattr("sim.studies.plans.lines.GAMES_FOR_A_SKETCHING", 50_000)
    lines = lines_of(FORGE, "pears")
    line = line_of(lines, "buy: Apple\nbid: 0\notherwise: pears")
    apples, text = line.champion, f"buy: {rivals_card}\nbid: 0\notherwise: pears"
    rival = played_by_adviser(make_variant(FORGE), Advice(plan=text))
    answer = _best_answer(lines, line, rival, lines.arena.step, games(lines, 120_000))
    assert (answer != apples) == goes_on
    assert wins(lines, [answer], plan(lines, text))[0] > 0.7


@pytest.mark.extended
@pytest.mark.parametrize("is_weak", [True, False])
def test_a_response_goes_on_from_a_plans_pupil_unless_that_loses_to_its_learned_rival(monkeypatch, is_weak):
    good, bad = "buy: Anvil if own Anvil < 2, Hammer\nbid: 0", "buy: Mud\nbid: 2"
    rivals_plan, pupils_plan = (bad, good) if is_weak else (good, bad)
    kept = []

    def taught(rival, text, games):
        teachers = Teachers(Advice(plan=text))
        monkeypatch.setattr("sim.studies.training.teaching.find_teachers", lambda *_: teachers)
        is_response = rival != "pears"
        course = Course(
            [make_variant(FORGE, agents=rival)], "new.npz", 1, is_response, draws_curve=is_response
        )
        with open_compute() as compute:
            return teach(course, Budget(games, counts_games=True), compute, kept.append)

    Path("rival.npz").write_bytes(taught("pears", rivals_plan, 2_000).file.content)
    kept.clear()
    response = taught("rival.npz", pupils_plan, 6_000)
    assert (response.games, response.training.advice.plan) == (6_000, good)
    # An interrupt would not have lost the pupil.
    assert read_player(kept[0]).training.advice.plan == pupils_plan
    games = [games for games, _ in response.curve]
    assert games == sorted(games) and games[-1] == 6_000


@pytest.mark.extended
def test_the_deck_builders_search_finds_a_thin_deck_that_beats_the_witch(lines_of):
    lines = lines_of("deck_builder", "ultimate")
    line = lines.evolve(games(lines, 500_000))
    lines.go_on(line, games(lines, 1_200_000))
    assert wins(lines, [line.champion], plan(lines, WITCH))[0] > 0.55
    (usage,) = lines.arena.watch([line.champion], line.rivals, 50)
    assert usage.takings["remove", "Copper"] > 3 * usage.games

"""Balance studies find a planted fault of each kind, and ask only what fits the game."""

import pytest

import sim
from tests.sides.guesses import variation
from tests.sides.test_kinds import FACTIONS, KUHN, PAIRS, RESCUE

pytestmark = pytest.mark.usefixtures("no_charts")


def study(game, games=4_000, **arguments):
    result = sim.balance(game, games=games, seed=1, **arguments)
    findings = {}
    for finding in result.summary()["findings"]:
        findings.setdefault(finding["question"], finding)
    return findings, result.report.read_text(encoding="utf-8")


def problems(findings):
    return {name for name, finding in findings.items() if finding["verdict"] == "unfair" and name != "change"}


@pytest.mark.extended
def test_a_strong_role_is_named_with_the_levels_of_play_and_mended():
    findings, page = study(FACTIONS, rules={"bonus": 3}, margin=0.1)
    assert "roles" in problems(findings) and "seats" not in problems(findings)
    assert findings["roles"]["sentence"].startswith("Role elf is too strong. With")
    assert "shows with weak play (random) and usual play (follower)." in findings["roles"]["sentence"]
    assert findings["change"]["sentence"].startswith("Set “bonus” to ")
    assert "The widest matchup: elf" in page


@pytest.mark.extended
def test_equal_roles_raise_nothing():
    findings, _ = study(FACTIONS, margin=0.1)
    assert findings["roles"]["verdict"] == "fair" and "change" not in findings
    assert problems(findings) <= {"set_up"}


@pytest.mark.extended
def test_a_favoured_team_is_found():
    findings, page = study(PAIRS, rules={"head_start": 3}, margin=0.1)
    assert (findings["teams"]["verdict"], findings["teams"]["best"]) == ("unfair", "odd")
    assert "a team of follower wins" in findings["skill"]["sentence"]
    assert "seats" not in findings and "Is a seat favoured" not in page


@pytest.mark.extended
@pytest.mark.parametrize("target", ["0.4..0.7", None])
def test_a_game_that_is_too_easy_is_found_and_nothing_is_asked_about_rivals(target):
    findings, page = study(RESCUE, rules={"bar": 14}, target=target)
    assert findings["difficulty"]["verdict"] == "unfair"
    assert "too easy" in page and ("only assumed" in page) == (target is None)
    assert set(findings) == {"players", "difficulty", "skill", "set_up", "stalls", "change"}
    assert not any(
        word in page.replace("seats-", "") for word in ("seat", "Seat", "Shared wins", "leader", "dominant")
    )


@pytest.mark.extended
def test_a_game_for_points_is_judged_in_its_unit():
    findings, _ = study(KUHN, games=2_000, margin=0.01)
    assert (findings["seats"]["unit"], findings["seats"]["verdict"]) == ("chips", "unfair")
    assert not {"ties", "leader", "set_up"} & set(findings)


def test_undeclared_teams_leave_every_question_about_sides_unasked():
    def by_pairs(state, rules):
        return 0b0101 if state.score[0] > state.score[1] else 0b1010

    findings, _ = study(variation(winners=by_pairs, ladder=["random"]), games=60, jit=False)
    assert list(findings) == ["seats", "stalls"]
    assert "always win together" in findings["seats"]["sentence"]

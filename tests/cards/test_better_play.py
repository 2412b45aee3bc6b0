"""While the best play is not settled, no card gets a verdict that better play could overturn."""

import pytest

from sim.analysis.estimates import around
from sim.studies.cards.better_play import room_for_other_decks, until_settled, widened
from sim.studies.cards.figures import Figures
from sim.studies.cards.subjects import Subject
from sim.studies.cards.verdicts import Judge, Judgement
from sim.studies.league.findings import Check, League, Member

MARGIN = 0.05


def verdict(found, loss=0.3, taken=0.9, still_gained=0.04, games=2_000_000):
    check = Check.of("more training", around(still_gained, 0.01), MARGIN)
    league = League(
        game="any", unit=None, margin=MARGIN, members=[], checks=[check], is_settled=False, games=games
    )
    figures = Figures(around(loss, 0.05), around(loss, 0.05), around(taken, 0.01), True, None, 1_000, True)
    return until_settled(found, figures, league, MARGIN + league.room).verdict


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({}, "strong"),
        ({"loss": 0.15}, "undecided"),
        ({"still_gained": 0.2}, "undecided"),
        ({"games": 100_000}, "undecided"),
    ],
)
def test_a_text_is_too_strong_only_beyond_what_better_play_could_make_up(state, expected):
    assert verdict(Judgement("strong"), **state) == expected


@pytest.mark.parametrize(
    ("reason", "taken", "expected"), [("", 0.9, "fine"), ("big", 0.9, "undecided"), ("", 0.02, "undecided")]
)
def test_it_is_fine_only_if_players_use_it_and_it_needs_no_excuse(reason, taken, expected):
    assert verdict(Judgement("fine", reason), taken=taken) == expected


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({}, 0.3),
        ({"still_gained": 0.19}, 0.4),
        ({"plans": 1}, 0),
        ({"has_a_text": False}, 0),
        ({"is_settled": True}, 0),
    ],
)
def test_other_decks_are_allowed_for_where_plans_and_texts_matter_and_play_is_not_settled(state, expected):
    def room(plans=2, still_gained=0.04, has_a_text=True, is_settled=False):
        checks = [Check.of("more training", around(still_gained, 0.01), MARGIN)]
        members = [Member(f"plan_{number}.plan", "plan", None) for number in range(plans)]
        league = League(
            game="any", unit=None, margin=MARGIN, members=members, checks=checks, is_settled=is_settled
        )
        card = Subject(("Witch",), (), "choice", is_played_by_choice=has_a_text)
        return room_for_other_decks(league, Judge([card], [], MARGIN))

    assert room(**state) == pytest.approx(expected)


def test_a_widened_interval_stays_within_what_is_possible():
    found = widened(around(0.6, 0.3), 0.4, span=1)
    assert (found.low, found.value, found.high) == pytest.approx((0.1, 0.6, 1))

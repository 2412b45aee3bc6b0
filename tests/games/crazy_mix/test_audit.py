import pytest

from sim.games.crazy_mix import GAME
from sim.loading.variants import resolve_rules


def checks(cards, **rules):
    """The rectangle, the two sides and the total."""
    found = GAME.audit(resolve_rules(GAME, {"target_cards": cards, **rules}))
    return [check for check in found if check.claim.startswith(f"{cards} target")]


@pytest.mark.parametrize(
    ("cards", "agrees", "findings"),
    [
        (18, True, ["four cards: 5 × 6.", "0 missing, 0 doubled", "0 missing, 0 doubled", "= 54"]),
        (20, False, ["four cards: 5 × 7, 6 × 6.", "0 missing, 4 doubled", "0 missing, 8 doubled", "= 56"]),
        (30, False, ["pile: 2 × 15, 3 × 10, 5 × 6.", "24 doubled", "48 doubled", "= 66"]),
        (17, False, ["four cards: none.", "2 missing", "4 missing", "= 53"]),
        (1, False, ["pile: none.", "34 missing", "68 missing", "= 37"]),
        (60, False, ["16 × 16", "12 shown 4 times", "24 shown 4 times", "= 96"]),
    ],
)
def test_only_eighteen_cards_fit(cards, agrees, findings):
    for check, finding in zip(checks(cards), findings, strict=True):
        assert finding in check.computed
        assert check.agrees is agrees


def test_two_blank_cards_leave_each_symbol_once():
    assert [check.agrees for check in checks(20, extra_targets="blank")] == [False, True, True, False]

"""Decks, deals, refusals and the audit."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.games.crystallized import GAME
from sim.kit import InputError
from sim.loading.variants import make_variant, resolve_rules
from tests.games.crystallized import reading
from tests.games.crystallized.reading import begun

EXAMPLE = Path(__file__).parents[3] / "examples" / "crystallized" / "cards.csv"


def card_list(folder, text):
    path = folder / "cards.csv"
    path.write_text(text, encoding="utf-8")
    return str(path)


def deals(simulator, count):
    for game in range(count):
        simulator.begin(game)
        yield simulator.state


def test_the_blind_draw_is_hypergeometric():
    simulator = begun()
    reds = np.clip([state.start[0, 0] for state in deals(simulator, 4000)], 3, 9)
    chances = np.diff([0, *stats.hypergeom(72, 12, 36).cdf(range(3, 9)), 1])
    assert stats.chisquare(np.bincount(reds)[3:], 4000 * chances).pvalue > 0.001


def test_unevenness_is_the_commonest_colour_beyond_an_even_share():
    for state in deals(begun(players=3), 20):
        assert state.unevenness.tolist()[:3] == (state.start.max(axis=0)[:3] - 4).tolist()


def test_the_even_deal_runs_on_from_colour_to_colour():
    state = begun(split="even", players=3, colours=3, crystals_per_colour=4, spaces_per_colour=3).state
    assert state.start[:3, :3].tolist() == [[2, 1, 1], [1, 2, 1], [1, 1, 2]]
    state = begun(split="even", start_crystals=[35, 37]).state
    assert state.start[:6, :2].tolist() == [[6, 6]] * 5 + [[5, 7]]


def test_the_random_deck_is_drawn_afresh_with_its_share_of_black():
    simulator = begun(deck="random", deck_size=100, black_share=0.4)
    decks = ["".join(reading.all_cards(simulator)) for _ in deals(simulator, 30)]
    assert len(set(decks)) == 30
    faces = Counter("".join(decks))
    assert stats.chisquare([faces[letter] for letter in "KROYGBP"], [3600] + [900] * 6).pvalue > 0.001


def test_shuffled_in_cards_land_anywhere_in_the_pile(tmp_path):
    deck = card_list(tmp_path, "face_1,face_2,face_3,count\nK,K,K,12\n")
    simulator, depths = begun(deck=deck, exchanged_cards="shuffled_in"), Counter()
    for state in deals(simulator, 500):
        reading.set_hand(state, 0, ["RRR"])
        simulator.advance(simulator.legal_actions()[-1])
        depths[reading.pile(state).index("RRR")] += 1
    assert stats.chisquare([depths[depth] for depth in range(5)]).pvalue > 0.001


@pytest.mark.parametrize("exchanged", ["under_pile", "discarded"])
def test_resampling_redeals_only_the_unseen_cards(exchanged):
    simulator = begun("random", players=3, exchanged_cards=exchanged)
    while simulator.state.exchanges < 2:
        simulator.advance(simulator.decide())
    state, seat = simulator.state, simulator.state.seat
    cards, legal, pile = reading.all_cards(simulator), simulator.legal_actions(), reading.pile(state)
    simulator.resample(seat, 1)
    assert (reading.all_cards(simulator), simulator.legal_actions()) == (cards, legal)
    assert reading.pile(state) != pile


def test_a_play_keeps_its_number_wherever_the_card_is_in_the_hand():
    one, other = (reading.position(["RGB"], hand) for hand in (["RGK", "YYB"], ["PPP", "KKK", "RGK"]))
    ours, theirs = reading.legal_moves(one), reading.legal_moves(other)
    plays = [move for move in ours.keys() & theirs.keys() if hasattr(move, "centre")]
    assert len(plays) > 10
    assert all(ours[move] == theirs[move] for move in plays)


def test_the_example_card_list_is_played():
    simulator = begun(deck=str(EXAMPLE))
    cards = Counter(reading.all_cards(simulator))
    assert (cards.total(), cards["KKK"], cards["BRY"], cards["BYR"]) == (120, 3, 6, 6)


@pytest.mark.parametrize("title", ["Qty", "Copies", "# in deck", "Amount"])
def test_every_copy_is_dealt_whatever_its_column_is_called(tmp_path, title):
    text = f"{title},face_1,face_2,face_3\n70,red,red,blue\n50,green,green,black\n"
    assert Counter(reading.all_cards(begun(deck=card_list(tmp_path, text)))) == {"BRR": 70, "GGK": 50}


def test_a_card_list_may_be_portuguese_and_start_from_any_face(tmp_path):
    text = "Cor 1;Cor 2;Cor 3;Quantidade\nVermelho;verde;PRETO;6\nk;r;g;\nazul;azul;roxo;2\nY;Y;Y;0\n"
    assert Counter(reading.all_cards(begun(deck=card_list(tmp_path, text)))) == {"GKR": 7, "BBP": 2}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("red,gren,blue,9", "line 2.*Did you mean 'green'"),
        ("red,red,red,9\nred,,blue,1", "line 3.*face_2 is empty"),
        ("red,red,cyan,9", "cyan is not among the 6 colours"),
        ("red,red,red,100\nblue,red,red,81", "line 3.*limit of 180"),
        ("red,red,red,0", "lists no cards"),
        ("red,red,red,6", "take 7 cards, but the deck has 6"),
    ],
)
def test_a_bad_card_list_is_refused(tmp_path, rows, message):
    deck = card_list(tmp_path, f"face_1,face_2,face_3,count\n{rows}\n")
    with pytest.raises(InputError, match=message):
        make_variant(GAME, {"deck": deck})


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"start_crystals": [36, 37]}, "deals 73 crystals, but only 72 exist"),
        ({"spaces_per_colour": 13}, "can never fill 13 spaces"),
        ({"deck_size": 60}, "Set deck=random"),
        ({"black_share": 0.5}, "Set deck=random"),
        ({"colours": 2, "players": 4}, "take 13 cards, but the deck has 12"),
    ],
)
def test_rules_that_do_not_fit_together_are_refused(rules, message):
    with pytest.raises(InputError, match=message):
        make_variant(GAME, rules)


LARGEST = {"colours": 7, "crystals_per_colour": 40, "spaces_per_colour": 40, "hand_size": 6, "players": 4}
LONGEST = {"stall_rounds": 100, "match_games": 4, "grid": "free"}


@pytest.mark.parametrize(
    "rules",
    [
        {**LARGEST, **LONGEST, "covered_faces": "must_agree", "bridge_three": False},
        {**LARGEST, **LONGEST, "deck": "random", "deck_size": 180, "black_share": 1},
        {**LARGEST, "deck": "random", "deck_size": 180, "black_share": 0, "exchanged_cards": "discarded"},
        {**LARGEST, "start_crystals": [280, 0, 0, 0], "split": "even", "exchanged_cards": "shuffled_in"},
        {"colours": 2, "crystals_per_colour": 2, "spaces_per_colour": 1, "hand_size": 1, "stall_rounds": 1},
        {"deck": "random", "deck_size": 3, "hand_size": 1, "start_crystals": 0},
    ],
    ids=str,
)
def test_extremes_stay_in_bounds_and_conserve_crystals(rules):
    line_up = ["planner", "random", "greedy", "random"][: rules.get("players", 2)]
    simulator = Simulator(make_variant(GAME, rules, agents=line_up), 1, Mode.CHECKED)
    for state in deals(simulator, 2):
        while not state.ending:
            simulator.resample(state.seat, state.length)
            simulator.advance(simulator.decide())
        assert state.games_played == simulator.rules.match_games
        assert (state.score == state.start.sum(axis=0) - state.placed - state.passed + state.received).all()
        assert state.passed.sum() == state.received.sum()


def doubts(**rules):
    """The audit's lines that do not plainly agree."""
    return {check.claim: check for check in GAME.audit(resolve_rules(GAME, rules)) if not check.agrees}


def test_the_audit_finds_that_120_cards_cannot_all_differ():
    (check,) = doubts().values()
    assert "119 patterns" in check.computed
    assert "1 repeated" in check.computed


@pytest.mark.parametrize(
    ("rules", "claim", "agrees"),
    [
        ({"colours": 5}, "There are 120 cards.", False),
        ({"crystals_per_colour": 14}, "There are 72 crystals.", False),
        ({"start_crystals": 35}, "The deal empties the bag.", False),
        ({"start_crystals": 33}, "Enough crystals are dealt to fill the board.", None),
        ({"start_crystals": 33, "split": "even"}, "Enough crystals are dealt to fill the board.", False),
        ({"start_crystals": 29}, "Enough crystals are dealt to fill the board.", False),
        ({"spaces_per_colour": 12}, "A section can fill while players still hold its colour.", False),
        ({"deck": "random", "black_share": 1}, "The cards have enough faces of each colour", False),
    ],
)
def test_the_audit_notices(rules, claim, agrees):
    (check,) = (check for name, check in doubts(**rules).items() if name.startswith(claim))
    assert check.agrees is agrees


def test_the_audit_names_a_colour_that_the_cards_lack(tmp_path):
    deck = card_list(tmp_path, "face_1,face_2,face_3,count\nR,O,Y,60\nB,P,K,60\n")
    assert any("0 (green)" in check.computed for check in doubts(deck=deck).values())


@pytest.mark.parametrize("rules", [{}, {"players": 3, "match_games": 3}, {"start_crystals": [0, 72]}])
@pytest.mark.parametrize("question", ["seats", "stalls"])
def test_every_suggested_fix_is_a_playable_change(question, rules):
    values = resolve_rules(GAME, rules)
    changed = [make_variant(GAME, {**values, **fix}).values for fix in GAME.fixes_for(question)(values)]
    assert len(changed) >= 4
    assert values not in changed


def test_shorter_matches_are_suggested_first_and_a_study_has_room_for_every_fix():
    fixes = list(GAME.fixes_for("seats")(resolve_rules(GAME, {"players": 4})))
    games = [fix.get("match_games", 1) for fix in fixes]
    assert games == sorted(games)
    assert {"match_games": 2, "match_starter": "rotates", "match_tie_break": "last_to_add"} in fixes
    assert len(fixes) <= 24

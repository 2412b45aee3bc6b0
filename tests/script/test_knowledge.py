"""Resampling keeps what a seat knows, and nothing else."""

import random
from collections import Counter

import pytest
from scipy.stats import chisquare

from sim.authoring.scripts import conservation
from sim.authoring.scripts.narrated import NarratedGame
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.kernel.interpreted import bytes_of
from sim.loading.variants import make_variant
from tests.script.tables import DEALT, guesses, play_until_waiting, scene_of, write_script

SHUFFLED = "game.box.move_to(game.deck)\ngame.deck.shuffle()\n"
LEFT, RIGHT = "seat 2’s hand", "seat 3’s hand"


def imagined(tmp_path, body, seat=0, **more):
    simulator = play_until_waiting(write_script(tmp_path, body, **more))
    return scene_of(simulator).view(), list(guesses(simulator, seat))


def places_of(card, worlds):
    return {
        zone for world in worlds for zone, cards in world.items() if card in cards and zone != "the decision"
    }


def test_unseen_cards_are_dealt_uniformly_and_the_own_hand_stays(tmp_path):
    simulator = play_until_waiting(write_script(tmp_path, DEALT))
    real, worlds = scene_of(simulator).view(), list(guesses(simulator, 0, 600))
    assert all(world["seat 1’s hand"] == real["seat 1’s hand"] for world in worlds)
    tops = Counter(world["deck"][-1] for world in worlds)
    assert len(tops) == 6
    assert chisquare(list(tops.values())).pvalue > 0.001


def test_a_peeked_card_stays_known_to_that_seat_alone(tmp_path):
    body = DEALT + "me.peek(game.deck.top)\nleft.hand.draw(game.deck)\nright.hand.draw(game.deck)"
    simulator = play_until_waiting(write_script(tmp_path, body))
    (card,) = set(scene_of(simulator, 0).view()[LEFT]) - {"?"}
    assert places_of(card, guesses(simulator, 0)) == {LEFT}
    assert places_of(card, guesses(simulator, 2)) == {LEFT, "seat 1’s hand"}


def test_a_passed_card_is_remembered_by_the_giver(tmp_path):
    body = DEALT + 'me.choose("pass", me.hand).move_to(left.hand)'
    simulator = play_until_waiting(write_script(tmp_path, body))
    (card,) = set(scene_of(simulator, 0).view()[LEFT]) - {"?"}
    assert places_of(card, guesses(simulator, 0)) == {LEFT}
    assert len(places_of(card, guesses(simulator, 2))) == 3


@pytest.mark.parametrize(("backwards", "receiver", "giver"), [(False, LEFT, RIGHT), (True, RIGHT, LEFT)])
def test_a_hand_that_is_passed_on_is_remembered(tmp_path, backwards, receiver, giver):
    before, _ = imagined(tmp_path, DEALT)
    after, worlds = imagined(tmp_path, DEALT + f"game.hand.pass_on(backwards={backwards})")
    mine = "seat 1’s hand"
    assert (after[receiver], after[giver], after[mine]) == (before[mine], before[receiver], before[giver])
    assert all((world[receiver], world[mine]) == (after[receiver], after[mine]) for world in worlds)
    assert {card for world in worlds for card in world[giver]} == {*after[giver], *after["deck"]}


def test_piles_are_passed_in_order_and_past_a_player_who_is_out(tmp_path):
    body = """
me.own_deck.take([game.box["B"], game.box["A"]])
left.own_deck.take(game.box["C"])
right.own_deck.take(game.box["D"])
left.is_out = True
game.own_deck.pass_on()
"""
    table, _ = imagined(tmp_path, body)
    assert [table[f"seat {seat}’s own_deck"] for seat in (1, 2, 3)] == [["D"], ["C"], ["B", "A"]]


def test_a_shuffled_deck_keeps_its_contents_but_not_its_order(tmp_path):
    body = """
left.own_deck.take(game.box[:4])
game.box.move_to(right.own_deck)
for player in (left, right):
    player.own_deck.shuffle()
    player.hand.draw(player.own_deck)
"""
    _, worlds = imagined(tmp_path, body)
    assert all(sorted(world[LEFT] + world["seat 2’s own_deck"]) == list("ABCD") for world in worlds)
    assert {world[LEFT][0] for world in worlds} == set("ABCD")


def test_a_card_that_is_shuffled_into_the_deck_cannot_be_in_a_hand_that_was_dealt_before(tmp_path):
    body = 'game.box["H"].move_to(game.row)' + DEALT + "game.row.move_to(game.deck)\ngame.deck.shuffle()\n"
    real, worlds = imagined(tmp_path, body)
    assert places_of("H", worlds) == {"deck"}
    assert {world["deck"].index("H") for world in worlds} == {0, 1}
    assert places_of(real[LEFT][0], worlds) == {"deck", LEFT, RIGHT}
    _, worlds = imagined(tmp_path, body + "right.hand.draw(game.deck)")
    assert places_of("H", worlds) == {"deck", RIGHT}


KNOWN_IN_HAND = 'game.box["H"].move_to(left.hand)\ngame.box.move_to(game.deck)\ngame.deck.shuffle()\n'


def test_a_known_card_is_lost_track_of_when_its_holder_hides_one(tmp_path):
    body = KNOWN_IN_HAND + 'left.hand.draw(game.deck)\nleft.choose("hide", left.hand).move_to(game.bag)'
    assert places_of("H", imagined(tmp_path, body)[1]) == {LEFT, "bag"}


def test_a_card_that_is_shown_and_then_hidden_stays_known(tmp_path):
    body = (
        KNOWN_IN_HAND + 'left.hand.draw(game.deck)\nleft.hand["H"].reveal()\nleft.hand["H"].move_to(game.bag)'
    )
    assert places_of("H", imagined(tmp_path, body)[1]) == {"bag"}


@pytest.mark.parametrize("copy", [0, 1])
def test_which_of_two_equal_cards_was_played_is_not_known(tmp_path, copy):
    body = KNOWN_IN_HAND + f'left.hand.take(game.deck["H"])\nleft.hand[{copy}].move_to(game.row)'
    _, worlds = imagined(tmp_path, body, cards="name,copies\nG,2\nH,2\n")
    assert {world[LEFT][0] for world in worlds} == {"G", "H"}


def test_a_rivals_pick_among_known_cards_is_not_known(tmp_path):
    body = 'left.hand.take(game.box[:3])\npicked = left.choose("pick", left.hand)\n'
    simulator = play_until_waiting(
        write_script(tmp_path, body + 'me.choose("wait", range(2))\npicked.move_to(game.row)')
    )
    shown = set()
    for _ in guesses(simulator, 0):
        simulator.advance(0)
        shown |= set(scene_of(simulator).view()["row"])
    assert shown == set("ABC")


SEEN_HAND = "game.row.take(game.box[:3])\ngame.row.move_to(left.hand)\n"
SEEN_PILE = "game.row.take(game.box[:3])\ngame.row.move_to(left.own_deck)\n"
SECRET_PICKS = {
    "the hand is then revealed": SEEN_HAND + 'card = left.choose("pick", left.hand)\nleft.hand.reveal()',
    "each card is then revealed": SEEN_HAND
    + 'card = left.choose("pick", left.hand)\nfor own in left.hand:\n    own.reveal()',
    "the hand is then looked at": SEEN_HAND + 'card = left.choose("pick", left.hand)\nme.peek(left.hand)',
    "by chance": SEEN_HAND + "card = game.pick(left.hand)",
    "by chance from a pile": SEEN_PILE + "card = game.pick(left.own_deck)",
    "by chance, laid face down": SEEN_PILE + "card = game.pick(left.own_deck)\ncard.move_to(game.deck)",
    "by chance after a reveal, laid face down": SEEN_HAND
    + "left.hand.reveal()\ncard = game.pick(left.hand)\ncard.move_to(game.deck)",
    "from a pile": SEEN_PILE + 'card = left.choose("pick", left.own_deck, look=True)',
    "from a pile, laid face down": SEEN_PILE
    + 'card = left.choose("pick", left.own_deck, look=True)\ncard.move_to(game.deck)',
    "before a reveal, laid face down": SEEN_HAND + 'card = left.choose("pick", left.hand)\n'
    "for own in left.hand:\n    own.reveal()\ncard.move_to(game.deck)",
}


def imagined_picks(tmp_path, body, option):
    """The values that the first seat imagines `card` to have, where rivals take this option."""
    path = write_script(tmp_path, body + '\nme.choose("wait", range(2))\nme.score = card.value')
    simulator = play_until_waiting(path, option, option)
    values = set()
    for _ in guesses(simulator, 0, 25):
        simulator.advance(0)
        values.add(simulator.state.score[0])
    return values


@pytest.mark.parametrize("how", SECRET_PICKS)
def test_a_secret_pick_among_cards_that_were_once_seen_may_be_any_of_them(tmp_path, how):
    assert [imagined_picks(tmp_path, SECRET_PICKS[how], option) for option in range(3)] == [{1, 2, 3}] * 3


@pytest.mark.parametrize(
    "shown", ["card.reveal()", "me.peek(card)", "card.reveal()\ncard.move_to(game.deck)"]
)
def test_a_pick_that_is_shown_is_known(tmp_path, shown):
    body = f'{SEEN_HAND}card = left.choose("pick", left.hand)\n{shown}'
    assert [imagined_picks(tmp_path, body, option) for option in range(3)] == [{1}, {2}, {3}]


def test_only_the_cards_that_have_been_on_top_of_a_pile_are_known(tmp_path):
    body = SHUFFLED + "game.deck.move_to(game.pile)\nleft.hand.draw(game.pile)"
    real, worlds = imagined(tmp_path, body)
    assert all((world[LEFT], world["pile"][-1]) == (real[LEFT], real["pile"][-1]) for world in worlds)
    assert len({world["pile"][0] for world in worlds}) == 6


def test_hidden_counters_are_guessed_within_their_range(tmp_path):
    _, worlds = imagined(tmp_path, "me.code, left.code = 4, 5")
    assert {world["seat 1’s code"][0] for world in worlds} == {4}
    assert {world["seat 2’s code"][0] for world in worlds} == set(range(10))


def test_a_guess_has_the_rivals_make_their_sealed_choices_again(tmp_path):
    body = 'bids = game.choose_together("bid", lambda player: range(3, 6 + player.seat))\nme.score = bids[me]'
    simulator = Simulator(make_variant(write_script(tmp_path, body)), 1, Mode.PYTHON)
    simulator.begin(0)
    simulator.advance(1)
    for seat, asked, score in ((0, [1, 2], 4), (1, [1, 2, 0], 5)):
        for _ in guesses(simulator, seat):
            for own in asked:
                assert simulator.state.seat == own
                simulator.advance(2)
            assert simulator.state.score[0] == score


def test_a_seat_keeps_more_pools_than_it_has_room_for_by_forgetting(tmp_path):
    body = """
for _ in range(60):
    game.deck.take(game.box[:2])
    game.deck.shuffle()
    left.hand.draw(game.deck)
"""
    cards = "name\n" + "".join(f"card{n}\n" for n in range(120))
    simulator = play_until_waiting(write_script(tmp_path, body, cards))
    for world in guesses(simulator, 0, 3):
        assert len({*world["deck"], *world[LEFT]}) == 120
        assert not {"card118", "card119"} <= set(world[LEFT])


ANYTHING = """
game.box.move_to(game.deck)
game.deck.shuffle()
for player in game.turns():
    zones = (game.deck, game.pile, game.row, game.bag, player.hand, player.own_deck, player.next.hand)
    source, target = zones[player.choose("from", range(7))], zones[player.choose("to", range(7))]
    deed = player.choose("deed", ("draw", "deal", "all", "shuffle", "peek", "reveal", "pick"))
    if source == target or not source:
        continue
    match deed:
        case "draw" | "deal":
            target.draw(source)
        case "all":
            source.move_to(target, bottom=len(target) % 2 == 1)
        case "shuffle":
            source.shuffle()
        case "peek":
            player.peek(source)
        case "reveal":
            game.pick(source).reveal()
        case "pick":
            if player.hand:
                card = player.choose("pick", player.hand)
                player.next.choose("object", range(2))
                card.move_to(target)
"""


def knowledge_of(game):
    """What the viewer takes to be possible, without the numbers of copies or of pools."""
    scene, seat, position = game.scene, game.viewer, game.scene.position

    def cards_from(pool):
        own = sorted(scene.name_of(card) for card in range(10) if position.pool[seat, card] == pool)
        return [*[own] * bool(own), *cards_from(position.parent[seat, pool])] if pool else []

    possible = {}
    for number, zone in scene.zones():
        reach = [
            (scene.seen_name(card), cards_from(position.reach[seat, card])) for card in scene.cards_in(number)
        ]
        possible[str(zone)] = reach if zone.item.component.is_ordered else sorted(reach)
    return possible


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_done_with_cards_a_seat_knows_only_what_it_has_seen(tmp_path, seed):
    """A guess is played on beside the real game. While the seat sees the same, it must believe the same."""
    variant = make_variant(write_script(tmp_path, ANYTHING, "name,copies\nA,4\nB,3\nC,2\nD,1\n"))
    chance, seat, compared = random.Random(seed), seed % 3, 0
    real, guess = NarratedGame(variant, seed, seat), NarratedGame(variant, seed, seat)
    real.begin(0)
    for step in range(250):
        guess.simulator.copy_from(real.simulator)
        guess.simulator.resample(seat, step)
        assert guess.scene.view() == real.scene.view()
        assert conservation.is_conserved(guess.simulator)
        direct = bytes_of(guess.simulator.state).copy()
        guess.simulator.resample(seat, ~step)
        guess.simulator.resample(seat, step)
        assert (bytes_of(guess.simulator.state) == direct).all()

        guess.simulator.resample(seat, step + 1)
        actions = [chance.choice(game.simulator.legal_actions()) for game in (real, guess)]
        actions[1] = (
            actions[1] if real.scene.decision == "pick" and real.scene.state.seat != seat else actions[0]
        )
        told = [game.advance(action) for game, action in zip((real, guess), actions, strict=True)]
        if told[0] == told[1] and real.scene.view() == guess.scene.view():
            assert knowledge_of(real) == knowledge_of(guess), told
            compared += 1
    assert compared > 120


def test_a_guess_at_a_guess_is_the_same_while_choices_are_sealed(tmp_path):
    body = DEALT + 'game.choose_together("bid", range(3))'
    simulator = Simulator(make_variant(write_script(tmp_path, body)), 1, Mode.PYTHON)
    simulator.begin(0)
    simulator.advance(1)
    simulator.resample(1, 7)
    first = bytes_of(simulator.state).tobytes()
    simulator.resample(1, 7)
    assert bytes_of(simulator.state).tobytes() == first

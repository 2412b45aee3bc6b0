"""Crystallized the slow, obvious way: a dictionary of triangles, searched afresh each turn.

It is written from the rules and shares no code with the kernel (legality.py, turns.py and ending.py in
sim/games/crystallized). Colours are letters, and a card is a string of three, clockwise.
A card laid at `centre` with `heading` h has its faces pointing along h, h + 2 and h + 4.
"""

import random
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

BLACK = "K"
COLOURS = "ROYGBPC"
STEPS = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]

DEFAULTS = {
    "players": 2,
    "colours": 6,
    "crystals_per_colour": 12,
    "hand_size": 3,
    "start_crystals": [36, 36],
    "spaces_per_colour": 10,
    "grid": "aligned",
    "covered_faces": "ignored",
    "bridge_three": True,
    "exchanged_cards": "under_pile",
    "stall_rounds": 10,
    "spaces_left": 0,
    "quiet_rounds": 0,
    "last_card_ends": False,
    "start_moves_on": False,
    "tie_break": "last_to_add",
}


class Play(NamedTuple):
    card: str
    centre: tuple
    heading: int


class Exchange(NamedTuple):
    cards: tuple


class Give(NamedTuple):
    seat: int


PASS = "pass"


@dataclass(frozen=True, eq=False)
class Face:
    colour: str
    card_number: int
    triangles: tuple


def step(point, direction):
    return point[0] + STEPS[direction % 6][0], point[1] + STEPS[direction % 6][1]


@cache
def triangles_under(centre, direction):
    tip = step(centre, direction)
    return tuple(frozenset([centre, tip, step(centre, direction + turn)]) for turn in (-1, 1))


@cache
def triangles_across(centre, direction):
    tip = step(centre, direction)
    return tuple(
        frozenset([tip, step(centre, direction + turn), step(tip, direction + turn)]) for turn in (-1, 1)
    )


def same_card(card):
    return min(card, card[1:] + card[:1], card[2:] + card[:2])


def all_patterns(colours):
    patterns = {same_card("".join(faces)) for faces in product(BLACK + COLOURS[:colours], repeat=3)}
    return [*sorted(patterns), BLACK * 3]


class Twin:
    """One game. `pile[0]` is the top card."""

    def __init__(self, rules, first_card, hands, pile, crystals, starter=0):
        self.rules = rules
        self.hands = [list(hand) for hand in hands]
        self.pile = list(pile)
        self.discards = []
        self.crystals = [Counter(held) for held in crystals]
        self.spaces = dict.fromkeys(COLOURS[: rules["colours"]], rules["spaces_per_colour"])
        self.seat = self.starter = starter
        self.visible = {}
        self.cards_laid = 0
        self.extra = None
        self.adders = []
        self.turns = self.idle_turns = self.exchanges = 0
        self.placed, self.passed, self.received = ([0] * rules["players"] for _ in range(3))
        self.ending = None
        self.lay(Play(first_card, (0, 0), 0))

    def lay(self, play):
        self.cards_laid += 1
        for index, colour in enumerate(play.card):
            triangles = triangles_under(play.centre, play.heading + 2 * index)
            self.visible |= dict.fromkeys(triangles, Face(colour, self.cards_laid, triangles))

    def faces_at(self, triangles):
        return [self.visible[triangle] for triangle in triangles if triangle in self.visible]

    def spots(self):
        """Each centre where a card may lie, with the headings it may have there."""
        corners = {corner for triangle in self.visible for corner in triangle}
        for centre in sorted({step(corner, direction) for corner in corners for direction in range(6)}):
            if self.rules["grid"] == "free":
                headings = range(6)
            else:
                # The first card's grid, the upside-down grid, and the points where six faces meet.
                headings = [(0, 2, 4), (1, 3, 5), ()][(centre[0] - centre[1]) % 3]
            if headings and self.may_lie_at(centre):
                yield centre, headings

    def may_lie_at(self, centre):
        hexagon = [triangle for direction in (0, 2, 4) for triangle in triangles_under(centre, direction)]
        border = [triangle for direction in (0, 2, 4) for triangle in triangles_across(centre, direction)]
        covered = set(self.faces_at(hexagon))
        if any(triangle not in hexagon for face in covered for triangle in face.triangles):
            return False
        bridges_three = len(covered) == 3 and len({face.card_number for face in covered}) > 1
        if bridges_three and not self.rules["bridge_three"]:
            return False
        return bool(covered or self.faces_at(border))

    def matched_colours(self, play):
        """The colour of each matching face; None if colours clash."""
        matched = []
        for index, colour in enumerate(play.card):
            if colour == BLACK:
                continue
            direction = play.heading + 2 * index
            met = {face.colour for face in self.faces_at(triangles_across(play.centre, direction))}
            if met - {colour, BLACK}:
                return None
            if self.rules["covered_faces"] == "must_agree":
                covered = {face.colour for face in self.faces_at(triangles_under(play.centre, direction))}
                if covered - {colour, BLACK}:
                    return None
            if colour in met:
                matched.append(colour)
        return matched

    def other_holders(self, colour):
        return [seat for seat, held in enumerate(self.crystals) if seat != self.seat and held[colour] > 0]

    def can_shed(self, colour, count):
        if self.spaces[colour] == 0 or self.crystals[self.seat][colour] < count:
            return False
        return count <= self.spaces[colour] or bool(self.other_holders(colour))

    def plays(self):
        """Each legal play, with the number of crystals that it sheds."""
        plays = []
        for (centre, headings), card in product(self.spots(), self.hands[self.seat]):
            for heading in headings:
                play = Play(card, centre, heading)
                matched = self.matched_colours(play)
                if matched is not None and all(self.can_shed(c, matched.count(c)) for c in matched):
                    plays.append((play, len(matched)))
        return plays

    def other_actions(self):
        hand = self.hands[self.seat]
        sizes = range(1, min(len(hand), len(self.pile)) + 1)
        return [Exchange(cards) for size in sizes for cards in combinations(hand, size)]

    def legal_actions(self):
        if self.extra:
            return [Give(seat) for seat in self.other_holders(self.extra[0])]
        return [play for play, _ in self.plays()] + self.other_actions() or [PASS]

    def greedy_actions(self):
        plays = [] if self.extra else self.plays()
        if not plays:
            return self.legal_actions()
        most = max(shed for _, shed in plays)
        return [play for play, shed in plays if shed == most]

    def apply(self, action):
        self.idle_turns += not isinstance(action, Give)
        if isinstance(action, Play):
            self.play(action)
        elif isinstance(action, Give):
            self.give(action.seat)
        elif isinstance(action, Exchange):
            self.exchange(action.cards)
        if self.extra:
            return
        if isinstance(action, Play | Give) and self.pile:
            self.hands[self.seat].append(self.pile.pop(0))
        self.turns += 1
        rounds, place = divmod(self.turns, self.rules["players"])
        self.seat = (self.starter + place + rounds * self.rules["start_moves_on"]) % self.rules["players"]
        self.ending = self.find_ending()

    def find_ending(self):
        rules, free = self.rules, sum(self.spaces.values())
        quiet_rounds = self.idle_turns // rules["players"]
        if not free:
            return "board_full"
        if free <= rules["spaces_left"] or 0 < rules["quiet_rounds"] <= quiet_rounds:
            return "house_rule"
        if rules["last_card_ends"]:
            return None if self.pile else "house_rule"
        return "stalled" if quiet_rounds == rules["stall_rounds"] and not rules["quiet_rounds"] else None

    def play(self, play):
        self.hands[self.seat].remove(play.card)
        for colour, count in Counter(self.matched_colours(play)).items():
            placed = min(count, self.spaces[colour])
            self.spaces[colour] -= placed
            self.crystals[self.seat][colour] -= placed
            self.placed[self.seat] += placed
            self.adders.append(self.seat)
            self.idle_turns = 0
            if count > placed:
                assert self.extra is None
                self.extra = colour, count - placed
        self.lay(play)

    def give(self, receiver):
        colour, count = self.extra
        self.crystals[self.seat][colour] -= count
        self.crystals[receiver][colour] += count
        self.passed[self.seat] += count
        self.received[receiver] += count
        self.extra = None

    def exchange(self, cards):
        """With shuffled_in, the caller shuffles the pile afterwards."""
        for card in cards:
            self.hands[self.seat].remove(card)
        self.hands[self.seat] += [self.pile.pop(0) for _ in cards]
        is_discarded = self.rules["exchanged_cards"] == "discarded" or self.rules["last_card_ends"]
        (self.discards if is_discarded else self.pile).extend(cards)
        self.exchanges += 1

    def scores(self):
        return [held.total() for held in self.crystals]

    def winners(self):
        tied = fewest(self.scores())
        if self.rules["tie_break"] == "later_seat":
            return tied[-1:]
        if self.rules["tie_break"] == "last_to_add":
            return [seat for seat in self.adders if seat in tied][-1:] or tied
        return tied

    def loser(self):
        """The most crystals; of equals, whoever has gone longest without adding one, then the earliest."""
        last_added = {seat: order for order, seat in enumerate(self.adders)}
        return min(range(len(self.hands)), key=lambda seat: (-self.scores()[seat], last_added.get(seat, -1)))


def fewest(scores):
    return [seat for seat, score in enumerate(scores) if score == min(scores)]


def match_winners(games):
    """Totals decide a match of finished games, and the last game may break a tie."""
    last = games[-1]
    tied = fewest([sum(scores) for scores in zip(*(game.scores() for game in games), strict=True)])
    if last.rules["match_tie_break"] == "last_game":
        return [tied[place] for place in fewest([last.scores()[seat] for seat in tied])]
    if last.rules["match_tie_break"] == "last_to_add":
        return [seat for seat in last.adders if seat in tied][-1:] or tied
    return tied


def play_greedy_game(seed):
    """A whole two-player game between greedy players, under the default rules. Returns the finished game."""
    rng = random.Random(seed)
    cards = all_patterns(6)
    bag = list(COLOURS[:6] * 12)
    rng.shuffle(cards)
    rng.shuffle(bag)
    game = Twin(DEFAULTS, cards[6], [cards[:3], cards[3:6]], cards[7:], [bag[:36], bag[36:]])
    while game.ending is None:
        game.apply(rng.choice(game.greedy_actions()))
    return game

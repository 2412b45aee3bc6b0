"""A slow, plain deck-builder on lists of names. It is the twin of sim/games/deck_builder."""

from collections import Counter

NOTHING = "nothing"
COSTS = {
    **{"Copper": 0, "Silver": 3, "Gold": 6, "Estate": 2, "Duchy": 5, "Province": 8, "Curse": 0},
    **{"Village": 3, "Smithy": 4, "Laboratory": 5, "Market": 5, "Chapel": 2, "Workshop": 3, "Moat": 2},
    **{"Militia": 4, "Witch": 5, "Throne Room": 4},
}
COINS = {"Copper": 1, "Silver": 2, "Gold": 3}
POINTS = {"Estate": 1, "Duchy": 3, "Province": 6, "Curse": -1}
ACTIONS = [name for name in COSTS if name not in COINS and name not in POINTS]


class Seat:
    def __init__(self, number):
        self.number, self.turns = number, 0
        self.deck, self.hand, self.in_play, self.discards = [], [], [], ["Copper"] * 7 + ["Estate"] * 3

    def actions(self):
        return [card for card in self.hand if card in ACTIONS]

    def put_in_play(self, card):
        self.hand.remove(card)
        self.in_play.append(card)


class Twin:
    # The script leaves the cards of such a choice in the hand until the last is chosen.
    is_choosing_several = False

    def __init__(self, players, shuffled, seen, kingdom=ACTIONS):
        """`seen` counts the corners of the rules that come up."""
        self.shuffled, self.seen = shuffled, seen
        self.seats, self.removed = [Seat(number) for number in range(players)], []
        self.supply = Counter(Copper=60 - 7 * players, Silver=40, Gold=30, Curse=10 * (players - 1))
        self.supply.update(dict.fromkeys(["Estate", "Duchy", "Province"], 8 if players == 2 else 12))
        self.supply.update(dict.fromkeys(kingdom, 10))

    def table(self):
        zones = {("supply", None): self.supply.elements(), ("removed", None): self.removed}
        for seat in self.seats:
            zones |= {(zone, seat.number): getattr(seat, zone) for zone in ("deck", "hand", "discards")}
        return zones

    def play(self):
        for seat in self.seats:
            self.draw(seat, 5)
        self.length = 0
        while self.supply["Province"] and list(self.supply.values()).count(0) < 3:
            yield from self.turn(self.seats[self.length % len(self.seats)])
            self.length += 1
        self.ending = "piles gone" if self.supply["Province"] else "provinces gone"
        self.scores = [
            sum(POINTS.get(card, 0) for card in seat.deck + seat.hand + seat.discards) for seat in self.seats
        ]
        best = [seat for seat in self.seats if self.scores[seat.number] == max(self.scores)]
        self.winners = [seat.number for seat in best if seat.turns == min(other.turns for other in best)]
        self.seen[self.ending] += 1
        self.seen["fewer turns break a tie"] += len(self.winners) < len(best)
        self.seen["shared win"] += len(self.winners) > 1

    def draw(self, seat, count):
        for _ in range(count):
            if not seat.deck and seat.discards:
                seat.deck, seat.discards = self.shuffled(seat.discards), []
            if seat.deck:
                seat.hand.append(seat.deck.pop())
            else:
                self.seen["nothing to draw"] += 1

    def on_sale(self, most):
        return [card for card, left in self.supply.items() if left and COSTS[card] <= most]

    def gain(self, seat, card):
        self.supply[card] -= 1
        seat.discards.append(card)

    def turn(self, seat):
        seat.turns += 1
        self.actions, self.buys, self.coins = 1, 1, 0
        while self.actions and (card := (yield seat.number, "play", [*seat.actions(), NOTHING])) != NOTHING:
            self.actions -= 1
            seat.put_in_play(card)
            yield from self.effect(seat, card)
        for card in [card for card in seat.hand if card in COINS]:
            seat.put_in_play(card)
            self.coins += COINS[card]
        for bought in range(self.buys):
            card = yield seat.number, "buy", [*self.on_sale(self.coins), NOTHING]
            if card == NOTHING:
                break
            self.seen["second buy"] += bought == 1
            self.coins -= COSTS[card]
            self.gain(seat, card)
        seat.discards, seat.hand, seat.in_play = seat.discards + seat.hand + seat.in_play, [], []
        self.draw(seat, 5)

    def effect(self, seat, card):
        self.seen[card] += 1
        match card:
            case "Village":
                self.draw(seat, 1)
                self.actions += 2
            case "Smithy":
                self.draw(seat, 3)
            case "Laboratory":
                self.draw(seat, 2)
                self.actions += 1
            case "Market":
                self.draw(seat, 1)
                self.actions, self.buys, self.coins = self.actions + 1, self.buys + 1, self.coins + 1
            case "Moat":
                self.draw(seat, 2)
            case "Chapel":
                self.removed += yield from self.take_from_hand(seat, "remove", 4, [NOTHING])
            case "Workshop":
                self.gain(seat, (yield seat.number, "gain", self.on_sale(4)))
            case "Militia":
                self.coins += 2
                yield from self.attack(seat, self.cut_hand)
            case "Witch":
                self.draw(seat, 2)
                yield from self.attack(seat, self.curse)
            case "Throne Room" if seat.actions():
                chosen = yield seat.number, "play twice", seat.actions()
                self.seen["Throne Room on a Throne Room"] += chosen == "Throne Room"
                seat.put_in_play(chosen)
                for _ in range(2):
                    yield from self.effect(seat, chosen)
            case "Throne Room":
                self.seen["Throne Room on nothing"] += 1

    def take_from_hand(self, seat, decision, most, other_options):
        taken, self.is_choosing_several = [], True
        while len(taken) < most and seat.hand:
            card = yield seat.number, decision, seat.hand + other_options
            if card == NOTHING:
                break
            seat.hand.remove(card)
            taken.append(card)
        self.is_choosing_several = False
        self.seen["four cards removed"] += decision == "remove" and len(taken) == 4
        return taken

    def attack(self, attacker, harm):
        for victim in self.seats[attacker.number + 1 :] + self.seats[: attacker.number]:
            if "Moat" in victim.hand:
                is_shown = (yield victim.number, "show", ["Moat", NOTHING]) == "Moat"
                self.seen["Moat shown" if is_shown else "Moat held back"] += 1
                if is_shown:
                    continue
            yield from harm(victim)

    def cut_hand(self, victim):
        self.seen["hand already cut"] += len(victim.hand) <= 3
        victim.discards += yield from self.take_from_hand(victim, "discard", len(victim.hand) - 3, [])

    def curse(self, victim):
        if self.supply["Curse"]:
            self.gain(victim, "Curse")
        else:
            self.seen["no Curse left"] += 1
        return ()

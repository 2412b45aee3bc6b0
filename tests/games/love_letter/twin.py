"""A slow, plain Love Letter, written by the cards' values. It is the twin of sim/games/love_letter."""

NAMES = dict(enumerate(["Guard", "Priest", "Baron", "Handmaid", "Prince", "King", "Countess", "Princess"], 1))
VALUES = {name: value for value, name in NAMES.items()}
PACK = [1, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8]


def named(values):
    return [NAMES[value] for value in values]


class Twin:
    is_choosing_several = False

    def __init__(self, players, shuffled, seen, set_aside=1, face_up=3):
        """`seen` counts the corners of the rules that come up."""
        self.seats, self.shuffled, self.seen = range(players), shuffled, seen
        self.hidden_count, self.open_count = set_aside, face_up if players == 2 else 0
        self.hands = [[] for _ in self.seats]
        self.discards = [[] for _ in self.seats]
        self.out, self.protected, self.length = set(), set(), 0

    def table(self):
        zones = {("deck", None): self.deck, ("set_aside", None): self.aside, ("face_up", None): self.face_up}
        for seat in self.seats:
            zones |= {("hand", seat): self.hands[seat], ("discards", seat): self.discards[seat]}
        return {zone: named(values) for zone, values in zones.items()}

    def play(self):
        self.deck = [VALUES[name] for name in self.shuffled(named(PACK))]
        self.aside = [self.deck.pop() for _ in range(self.hidden_count)]
        self.face_up = [self.deck.pop() for _ in range(self.open_count)]
        for hand in self.hands:
            hand.append(self.deck.pop())
        seat = 0
        while self.deck and len(self.out) < len(self.seats) - 1:
            if seat not in self.out:
                yield from self.turn(seat)
            seat = (seat + 1) % len(self.seats)
        left = [seat for seat in self.seats if seat not in self.out]
        self.ending = "last player in" if len(left) == 1 else "deck empty"
        self.scores = [sum(hand) for hand in self.hands]
        highest = [seat for seat in left if self.scores[seat] == max(self.scores)]
        most = max(sum(self.discards[seat]) for seat in highest)
        self.winners = [seat for seat in highest if sum(self.discards[seat]) == most]
        self.seen["discards break a tie"] += len(self.winners) < len(highest)
        self.seen["shared win"] += len(self.winners) > 1

    def turn(self, seat):
        self.length += 1
        self.protected.discard(seat)
        hand = self.hands[seat]
        hand.append(self.deck.pop())
        is_forced = sorted(hand) in ([5, 7], [6, 7])
        self.seen["forced 7"] += is_forced
        value = VALUES[(yield seat, "play", named([7] if is_forced else hand))]
        hand.remove(value)
        self.discards[seat].append(value)
        if value == 4:
            self.protected.add(seat)
        if value == 8:
            self.seen["8 played"] += 1
            self.lose(seat)
        if value in (4, 7, 8):
            return
        open_seats = set(self.seats) - self.out - self.protected
        targets = open_seats if value == 5 else open_seats - {seat}
        self.seen["5 must aim at its player"] += targets == {seat}
        if not targets:
            self.seen["nobody to aim at"] += 1
            return
        labels = {f"seat {target + 1}": target for target in targets}
        yield from self.effect(value, seat, labels[(yield seat, "target", labels)])

    def effect(self, value, seat, target):
        (mine,), (theirs,) = self.hands[seat], self.hands[target]
        if value == 1 and VALUES[(yield seat, "guess", named(range(2, 9)))] == theirs:
            self.seen["right guess"] += 1
            self.lose(target)
        if value == 3:
            self.seen["equal hands compared"] += mine == theirs
            if mine < theirs:
                self.lose(seat)
            if theirs < mine:
                self.lose(target)
        if value == 5 and theirs == 8:
            self.seen["8 discarded"] += 1
            self.lose(target)
        if value == 5 and theirs != 8:
            self.seen["set-aside card drawn"] += not self.deck
            self.discards[target].append(theirs)
            self.hands[target] = [self.deck.pop() if self.deck else self.aside.pop()]
        if value == 6:
            self.hands[seat], self.hands[target] = [theirs], [mine]

    def lose(self, seat):
        self.discards[seat].append(self.hands[seat].pop())
        self.out.add(seat)

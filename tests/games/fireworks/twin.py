"""Fireworks in plain Python. It shares nothing with the script, and keeps what each card could be."""

COLOURS = ("red", "yellow", "green", "blue", "white")
CARDS = [f"{colour} {rank}" for colour in COLOURS for rank in (1, 1, 1, 2, 2, 3, 3, 4, 4, 5)]


class Twin:
    is_choosing_several = False

    def __init__(self, shuffled, seen, players):
        self.shuffled, self.seen, self.seats = shuffled, seen, range(players)
        self.hands, self.could_be = ([[] for _ in self.seats] for _ in range(2))
        self.piles, self.discards, self.hints, self.fuses, self.length = (
            dict.fromkeys(COLOURS, 0),
            [],
            8,
            3,
            0,
        )
        self.winners = list(self.seats)

    @property
    def scores(self):
        return [sum(self.piles.values())] * len(self.seats)

    def table(self):
        return {("hand", seat): self.hands[seat] for seat in self.seats} | {("discards", None): self.discards}

    def draw(self, seat):
        if self.deck:
            self.hands[seat].append(self.deck.pop())
            self.could_be[seat].append(set(CARDS))

    def play(self):
        self.deck, turns_left = self.shuffled(CARDS), len(self.seats)
        for seat in [*self.seats] * (5 if len(self.seats) < 4 else 4):
            self.draw(seat)
        while self.fuses and self.scores[0] < 25 and turns_left:
            turns_left -= not self.deck
            seat, self.length = self.length % len(self.seats), self.length + 1
            action = yield (
                seat,
                "action",
                ["play", *["discard"] * (self.hints < 8), *["hint"] * (self.hints > 0)],
            )
            yield from self.hint(seat) if action == "hint" else self.use_a_card(seat, action)
        self.ending = "fuses" if not self.fuses else "complete" if self.scores[0] == 25 else "deck"
        self.seen[self.ending] += 1

    def hint(self, seat):
        self.hints -= 1
        friend = int((yield seat, "partner", [f"seat {n + 1}" for n in self.seats if n != seat])[-1]) - 1
        trait = yield seat, "hint", ["colour", "rank"]
        part = ("colour", "rank").index(trait)
        value = yield seat, trait, [card.split()[part] for card in self.hands[friend]]
        for card, could_be in zip(self.hands[friend], self.could_be[friend], strict=True):
            could_be &= {
                own for own in CARDS if (own.split()[part] == value) == (card.split()[part] == value)
            }

    def use_a_card(self, seat, action):
        index = yield seat, action, tuple(self.hands[seat])
        card, _ = self.hands[seat].pop(index), self.could_be[seat].pop(index)
        colour, rank = card.split()
        if action == "play" and self.piles[colour] + 1 == int(rank):
            self.piles[colour] += 1
            self.seen["hint regained by a 5"] += rank == "5" and self.hints < 8
            self.hints = min(self.hints + (rank == "5"), 8)
        else:
            self.discards.append(card)
            self.fuses -= action == "play"
            self.hints += action == "discard"
        self.draw(seat)

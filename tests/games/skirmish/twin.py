"""Skirmish in plain Python, with an object for each minion. It shares only the card list with the script."""

import csv
from importlib.resources import files

NUMBERS = ("cost", "attack", "health", "amount", "copies", "rush", "wall", "curve", "swarm")
with (files("sim.games.skirmish") / "cards.csv").open() as file:
    CARDS = {
        row["name"]: {key: int(cell or 0) if key in NUMBERS else cell for key, cell in row.items()}
        for row in csv.DictReader(file)
    }


class Minion:
    def __init__(self, name, seat):
        vars(self).update(CARDS[name], seat=seat, is_ready=False)


class Slain(Exception):
    pass


class Twin:
    is_choosing_several, ending = False, "hero slain"

    def __init__(self, shuffled, seen, decks):
        """`decks` gives each seat's ready-made deck, or None for one that is built."""
        self.shuffled, self.seen, self.deck_of = shuffled, seen, decks
        self.decks, self.hands, self.boards = [[], []], [[], []], [[], []]
        self.scores, self.fatigue, self.length = [30, 30], [0, 0], 0

    def table(self):
        boards = {("board", seat): [own.name for own in self.boards[seat]] for seat in (0, 1)}
        return boards | {("hand", seat): self.hands[seat] for seat in (0, 1)}

    def play(self):
        for seat, deck in enumerate(self.decks):
            if column := self.deck_of(seat):
                deck += [name for name, card in CARDS.items() for _ in range(card[column])]
            while len(deck) < 20:
                deck.append(
                    (
                        yield (
                            seat,
                            "include",
                            [n for n, card in CARDS.items() if deck.count(n) < card["copies"]],
                        )
                    )
                )
            deck[:] = self.shuffled(deck)
            self.draw(seat, (3, 5)[seat])
        try:
            while True:
                self.length += 1
                yield from self.turn((self.length - 1) % 2)
        except Slain:
            self.winners = [seat for seat in (0, 1) if self.scores[seat] == max(self.scores)]

    def draw(self, seat, count):
        for _ in range(count):
            if self.decks[seat]:
                self.hands[seat].append(self.decks[seat].pop())
            else:
                self.fatigue[seat] += 1
                self.scores[seat] -= self.fatigue[seat]
                self.seen["fatigue"] += 1

    def attack_of(self, minion):
        others = (own for own in self.boards[minion.seat] if own is not minion)
        return minion.attack + sum(own.amount for own in others if own.trigger == "aura")

    def targets(self, card):
        friends = [own for own in self.boards[card.seat] if own is not card]
        rivals = self.boards[1 - card.seat]
        return {"friend": friends, "enemy": rivals, "any": [*rivals, 1 - card.seat], "": [None]}[card.target]

    def choose(self, seat, decision, things, may_decline=False):
        names = [f"seat {own + 1}" if isinstance(own, int) else own.name for own in things]
        return [*things, None][(yield seat, decision, (*names, *["nothing"] * may_decline))]

    def hurt(self, target, amount):
        if isinstance(target, int):
            self.scores[target] -= amount
        else:
            target.health -= amount

    def turn(self, seat):
        mana, board, hand = min((self.length + 1) // 2, 10), self.boards[seat], self.hands[seat]
        for minion in board:
            minion.is_ready = True
        self.draw(seat, 1)
        yield from self.bury()
        while True:
            cards = [card for name in hand if (card := Minion(name, seat)).cost <= mana]
            cards = [
                card for card in cards if (len(board) < 7 if card.type == "minion" else self.targets(card))
            ]
            if (name := (yield seat, "play", [*(card.name for card in cards), "nothing"])) == "nothing":
                break
            hand.remove(name)
            card = Minion(name, seat)
            mana, card.is_ready = mana - card.cost, card.keywords == "charge"
            board += [card] * (card.type == "minion")
            if card.trigger == "play":
                yield from self.resolve(card)
            yield from self.bury()
        yield from self.attacks(seat)
        for minion in board:
            minion.health *= minion.keywords != "fleeting"
        yield from self.bury()

    def attacks(self, seat):
        while True:
            ready = [own for own in self.boards[seat] if own.is_ready and self.attack_of(own) > 0]
            if not (attacker := (yield from self.choose(seat, "attack with", ready, may_decline=True))):
                return
            rivals = self.boards[1 - seat]
            taunts = [own for own in rivals if own.keywords == "taunt"]
            defender = yield from self.choose(seat, "attack", taunts or [*rivals, 1 - seat])
            attacker.is_ready = False
            self.hurt(attacker, 0 if isinstance(defender, int) else self.attack_of(defender))
            self.hurt(defender, self.attack_of(attacker))
            yield from self.bury()

    def resolve(self, card):
        seat, amount, targets = card.seat, card.amount, self.targets(card)
        if not targets:
            return
        target = (yield from self.choose(seat, "target", targets)) if card.target else None
        self.seen[card.effect] += 1
        if card.effect == "buff":
            target.attack, target.health = target.attack + amount, target.health + amount
        elif card.effect == "destroy":
            target.health = 0
        elif card.effect == "heal":
            self.scores[seat] = min(30, self.scores[seat] + amount)
        elif card.effect == "draw":
            self.draw(seat, amount)
        elif card.effect == "summon":
            self.boards[seat] += [
                Minion(card.token, seat) for _ in range(min(amount, 7 - len(self.boards[seat])))
            ]
        else:
            for own in {"damage": [target], "face": [1 - seat], "sweep": self.boards[1 - seat]}[card.effect]:
                self.hurt(own, amount)

    def bury(self):
        while dead := [own for board in self.boards for own in board if own.health <= 0]:
            for minion in dead:
                self.boards[minion.seat].remove(minion)
                bells = [own for own in self.boards[minion.seat] if own.trigger == "toll"]
                tolls = bells if CARDS[minion.name]["attack"] == 0 else []
                self.seen["toll"] += len(tolls)
                for card in [minion] * (minion.trigger == "death") + tolls:
                    yield from self.resolve(card)
        if min(self.scores) <= 0:
            raise Slain

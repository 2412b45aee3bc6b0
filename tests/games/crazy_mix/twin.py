"""Crazy Mix written the obvious way, with lists and Python's own random numbers.

It shares no code with the kernels, so its games agree with theirs in distribution only. It covers the
5 × 6 border at a round table, and average players.
"""

import heapq
import math
from collections import Counter
from itertools import product

VALUES = [("square", "triangle", "circle"), ("red", "yellow", "blue"), ("large", "small"), ("empty", "full")]
BACKGROUNDS = ("white", "blue")
BORDER = [(x - 2.5, -2) for x in range(5)] + [(2.5, y - 2) for y in range(4)]
BORDER += [(-x, -y) for x, y in BORDER]
SIDES = [(0, -1), (1, 0), (0, 1), (-1, 0)]


class Twin:
    def __init__(self, random, agents, target_cards=18, advanced=False, after_wrong="retry", dealer_delay=0):
        self.random, self.agents, self.delay = random, agents, dealer_delay
        self.retry = after_wrong == "retry"
        self.values = VALUES + [BACKGROUNDS] * advanced
        self.seats = range(len(agents))
        self.pace = [self.vary(1, 0.15) for _ in agents]
        self.won = [[] for _ in agents]
        self.counts = Counter()
        backs, payouts = self.shuffled(product(*VALUES)), self.shuffled([1, 2, 3] * 12)
        self.pile = [
            (back, payout, self.shuffled(range(4)), random.choice(BACKGROUNDS))
            for back, payout in zip(backs, payouts, strict=True)
        ]
        self.around = [None] * 4
        symbols = self.shuffled(product(*self.values))
        offsets = [(x, y) for y in ([-0.22, 0.22] if advanced else [0]) for x in (-0.22, 0.22)]
        places = [BORDER[place] for place in sorted(random.sample(range(18), target_cards))]
        self.spots = [(symbols.pop(), (x + dx, y + dy)) for x, y in places for dx, dy in offsets]

    def shuffled(self, items):
        items = list(items)
        return self.random.sample(items, len(items))

    def vary(self, mean, spread=0.3):
        return self.random.lognormvariate(math.log(mean) - spread**2 / 2, spread)

    def look_and_reach(self, seat, looks, point):
        angle = math.tau * seat / len(self.agents)
        radius = math.hypot(3, 2.5) + 10 / 8
        hand = (-radius * math.sin(angle), radius * math.cos(angle))
        reach = 0.1 + 0.1 * math.log2(1 + 8 * math.dist(hand, point) / 2.5) if point else 0
        return self.vary(0.1 * self.pace[seat] * looks + reach)

    def decision(self, seat):
        return self.vary(self.pace[seat] * (0.55 if self.agents[seat] == "hasty" else 0.75))

    def side_with(self, symbol):
        return next((side for side, card in enumerate(self.around) if card and card[0] == symbol[:4]), None)

    def player(self, seat, now, target):
        """Yields (time, deed, symbol) for each thing that the player does, until out of tries."""
        agent = self.agents[seat]
        for _ in range(20):
            yield now, "think", None
            looks, sought, spot = 0, list(target), None
            if agent == "blind":
                looks, spot = 1, self.random.randrange(len(self.spots))
            else:
                for trait, values in enumerate(self.values):
                    now += self.decision(seat)
                    if self.random.random() < (0.15 if agent == "hasty" else 0.06):
                        sought[trait] = self.random.choice([v for v in values if v != target[trait]])
                sought = tuple(sought)
                side = self.side_with(sought)
                if agent == "bonus_hunter" and side is None:
                    looks = 4
                elif agent == "bonus_hunter":
                    now += self.look_and_reach(seat, 4, SIDES[side])
                    yield now, "bonus", sought
                    if sought[:4] != target[:4]:
                        now += 1 if self.retry else math.inf
                        continue
                start, way = self.random.randrange(len(self.spots)), self.random.choice([-1, 1])
                for step in range(len(self.spots)):
                    looks += 1
                    if self.spots[(start + way * step) % len(self.spots)][0] == sought:
                        spot = (start + way * step) % len(self.spots) ^ (self.random.random() < 0.02)
                        break
            if spot is None:
                now += self.look_and_reach(seat, looks, None)
                yield now, "missing", sought
            else:
                now += self.look_and_reach(seat, looks, self.spots[spot][1])
                yield now, "point", self.spots[spot][0]
                now += 1 if self.retry else math.inf
        yield math.inf, "think", None

    def race(self, target, dealer):
        bonus = self.side_with(target) if target in dict(self.spots) else None
        self.counts["bonus_chances"] += bonus is not None
        starts = [max(self.delay if seat == dealer else -self.delay, 0) for seat in self.seats]
        players = [self.player(seat, starts[seat], target) for seat in self.seats]
        queue = sorted((*next(player), seat) for seat, player in enumerate(players))
        now, finder = 0, None
        while queue[0][0] < math.inf:
            now, deed, symbol, seat = queue[0]
            if deed in ("point", "missing") and symbol == target:
                finder = seat if deed == "point" else None
                break
            if deed == "bonus" and symbol[:4] == target[:4]:
                self.take_bonus(seat, bonus)
            elif deed in ("point", "bonus"):
                self.counts["wrong_points"] += 1
                if self.won[seat]:
                    self.pile.append(self.won[seat].pop())
            heapq.heapreplace(queue, (*next(players[seat]), seat))
        self.counts["race_seconds"] += now
        if finder is not None and bonus is not None and self.around[bonus]:
            hands = [
                (time, s) for time, deed, symbol, s in queue if deed == "bonus" and symbol[:4] == target[:4]
            ]
            for time, _, _, seat in queue:
                if time < math.inf and (self.agents[seat] == "bonus_hunter" or self.random.random() < 0.5):
                    taking_in = 0 if seat == finder else self.decision(seat)
                    hands.append((now + taking_in + self.look_and_reach(seat, 4, SIDES[bonus]), seat))
            if hands and min(hands)[0] <= now + 2:
                self.take_bonus(min(hands)[1], bonus)
        return finder

    def take_bonus(self, seat, side):
        if side is not None and self.around[side]:
            self.take(seat, side)
            self.counts["bonuses_won"] += 1

    def take(self, seat, side):
        self.won[seat].append(self.around[side])
        self.around[side] = None

    def play(self):
        dealer = self.random.choice(self.seats)
        while len(self.pile) > self.around.count(None) and self.counts["length"] < 200:
            self.around = [card or self.pile.pop(0) for card in self.around]
            _, payout, side_of_trait, background = self.pile[0]
            target = [self.around[side][0][trait] for trait, side in enumerate(side_of_trait)]
            finder = self.race((*target, background)[: len(self.values)], dealer)
            self.counts["length"] += 1
            if finder is None:
                self.counts["void_rounds"] += 1
                self.pile.append(self.pile.pop(0))
            else:
                dealer = finder
                for side in self.random.sample([side for side in range(4) if self.around[side]], payout):
                    self.take(finder, side)
        self.counts.update({seat: len(cards) for seat, cards in enumerate(self.won)})
        return self.counts

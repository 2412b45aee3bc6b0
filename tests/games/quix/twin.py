"""One round of each mechanic, the slow and obvious way.

Every word exists here, with its initial and the search time that each player needs for it. The game only
counts words, and draws what it needs when it needs it, so the two can agree in distribution alone.
"""

import math
from dataclasses import dataclass, field


@dataclass(eq=False)
class Word:
    initial: str
    # For each seat, the seconds of search after which it comes to mind; infinite if unknown.
    effort: list[float]
    # For each seat, whether it comes to mind only when its initial is given.
    needs_letter: list[bool]


@dataclass
class Outcome:
    moves: list[int]
    seconds: float
    steals: int = 0
    unanswered: int = 0


@dataclass
class Round:
    """Seat 0 is active. `shares` and `finals` map letters to fractions, and `stocks` lists word counts."""

    rng: object
    values: dict
    people: list[dict]
    tactics: list[str]
    shares: dict[str, float]
    finals: dict[str, float]
    stocks: list[int]
    pace: list[float] = field(init=False)

    def __post_init__(self):
        self.seats = range(len(self.people))
        self.timer = self.values["timer"]
        self.pace = [self.around(1 / person["speed"], person["pace_spread"]) for person in self.people]

    def around(self, mean, spread):
        return self.rng.lognormvariate(math.log(mean) - spread**2 / 2, spread)

    def read(self, seat):
        person = self.people[seat]
        return self.around(person["read_time"] * self.pace[seat], person["time_spread"])

    def say(self, seat):
        return self.around(self.people[seat]["say_time"], self.people[seat]["time_spread"])

    def mean_reach(self, seat):
        person = self.people[seat]
        bits = math.log2(1 + self.values["reach"])
        return (person["reach_start"] + person["reach_per_bit"] * bits) / person["hand_speed"]

    def reach(self, seat):
        return self.around(self.mean_reach(seat), self.people[seat]["time_spread"])

    def effort(self, seat):
        """The search time for one word, and whether the seat needs its initial."""
        person = self.people[seat]
        needs_letter = self.rng.random() >= person["vocabulary"]
        helps = self.values["letter_recall"]
        if needs_letter and not (helps and self.rng.random() < helps):
            return math.inf, True
        return self.rng.expovariate(1 / (person["recall_time"] * self.pace[seat])), needs_letter

    def word(self, initial):
        efforts, needs_letter = zip(*map(self.effort, self.seats), strict=True)
        return Word(initial, list(efforts), list(needs_letter))

    def words(self, stock):
        weights = [*self.shares.values(), 1 - sum(self.shares.values())]
        initials = self.rng.choices([*self.shares, "other"], weights, k=stock)
        return [self.word(initial) for initial in initials]

    def search(self, seat, words, letter):
        """The seconds until each word that fits comes to mind."""
        if letter is None:
            return {word: math.inf if word.needs_letter[seat] else word.effort[seat] for word in words}
        return {w: w.effort[seat] / self.values["letter_cue"] for w in words if w.initial == letter}

    def first_word(self, seat, words, letter):
        return min(self.search(seat, words, letter).values(), default=math.inf)

    def deal(self, letters, categories):
        return self.rng.sample(list(self.shares), letters) or [None], self.rng.sample(self.stocks, categories)

    def sequence(self, categories, advance):
        (letter,), stocks = self.deal(1, categories)
        takers, clock = [], 0.0
        for shown, stock in enumerate(stocks):
            clock += self.reach(0)
            words = self.words(stock)
            thoughts = [self.read(seat) + self.first_word(seat, words, letter) for seat in self.seats]
            factor = {"skip_early": 0.5, "skip_evenly": 1, "skip_late": 1.5}[self.tactics[0]]
            left = categories - shown
            patience = factor * max(self.timer - clock, 0) / left if left > 1 else math.inf
            events = [(thoughts[0] + self.say(0), 0) if thoughts[0] < patience else (patience, None)]
            for seat in self.seats[1:]:
                if seat not in takers and (self.tactics[seat] != "save_brain" or shown >= categories // 2):
                    events.append((thoughts[seat] + max(self.say(seat), self.reach(seat)), seat))
            wait, taker = min(events, key=lambda event: event[0])
            clock += wait
            if clock >= self.timer:
                break
            if taker is not None:
                takers.append(taker)
        moves = [advance * takers.count(seat) for seat in self.seats]
        return Outcome(moves, min(clock, self.timer), len(takers) - takers.count(0), categories - len(takers))

    def solo(self, categories, advance, retreat):
        (letter,), stocks = self.deal(1, categories)
        times = [self.read(0) + self.first_word(0, self.words(n), letter) + self.say(0) for n in stocks]
        missed = sum(sum(times[: card + 1]) >= self.timer for card in range(categories))
        moves = [-retreat if missed else advance] + [0] * (len(self.seats) - 1)
        return Outcome(moves, min(sum(times), self.timer), unanswered=missed)

    def race(self, letters, categories, advance, retreat, brain):
        letters, stocks = self.deal(letters, categories)
        cards = [(n, words, letter) for n in stocks for words in [self.words(n)] for letter in letters]
        cards.sort(key=lambda card: -card[0] * self.shares[card[2]])
        # Search time adds up over a player's looks at a card.
        needed = [[self.first_word(seat, words, letter) for _, words, letter in cards] for seat in self.seats]
        open_cards, takers, looks, clock = list(range(len(cards))), [], {}, 0.0

        def look(seat, last):
            order = open_cards[::-1] if self.tactics[seat] == "hardest_first" else open_cards
            others = [card for card in order if card != last] or [last]
            sign = -1 if self.tactics[seat] == "hardest_first" else 1
            onward = [card for card in others if last is None or sign * card > sign * last]
            card = self.rng.choice(others) if self.tactics[seat] == "any_order" else (onward or others)[0]
            stays = self.tactics[seat] == "stay_on_card" or len(open_cards) == 1
            patience, reading = math.inf if stays else self.values["dwell"], self.read(seat)
            if reading + needed[seat][card] < patience:
                giving = max(self.say(seat), self.reach(seat)) if brain else self.say(seat)
                looks[seat] = (clock + reading + needed[seat][card] + giving, card, True)
            else:
                looks[seat] = (clock + patience, card, False)
                if not stays:
                    needed[seat][card] -= max(patience - reading, 0)

        for seat in self.seats:
            look(seat, None)
        while open_cards and looks:
            seat = min(looks, key=looks.get)
            clock, card, has_answer = looks[seat]
            if clock >= self.timer:
                break
            if not has_answer:
                look(seat, card)
                continue
            takers.append(seat)
            open_cards.remove(card)
            if brain:
                del looks[seat]
            for other in list(looks):
                if looks[other][1] == card and open_cards:
                    look(other, card)
        moves = [advance * takers.count(seat) if seat in takers else -retreat for seat in self.seats]
        return Outcome(moves, min(clock, self.timer), unanswered=len(open_cards))

    def relay(self, letters, advance, retreat, growth, chain):
        holder = self.holder(letters, growth, chain)
        return Outcome([-retreat if seat == holder else advance for seat in self.seats], self.timer)

    def holder(self, letters, growth, chain):
        (letter,), (stock,) = self.deal(letters, 1)
        unsaid = self.words(stock)
        starts = [self.read(seat) for seat in self.seats]
        seat, needed, clock = 0, 1, 0.0
        while True:
            for answer in range(1, needed + 1):
                times = self.search(seat, unsaid, letter)
                word = min(times, key=times.get, default=None)
                if word is None:
                    return seat
                clock = max(clock, starts[seat] + times[word])
                if answer == needed:
                    clock = self.sit(seat, needed + growth, clock)
                heard = clock = clock + self.say(seat)
                if clock >= self.timer:
                    return seat
                unsaid.remove(word)
                if chain:
                    # The search so far is not lost, should this letter come round to this seat again.
                    searched = word.effort[seat]
                    for other in times:
                        other.effort[seat] -= searched
                    letter = self.rng.choices(list(self.finals), list(self.finals.values()))[0]
                    starts = [heard + self.read(other) for other in self.seats]
            clock += self.reach(seat)
            if clock >= self.timer:
                return seat
            seat, needed = (seat + 1) % len(self.seats), needed + growth

    def sit(self, seat, next_needs, clock):
        if self.tactics[seat] == "pass_at_once" or self.timer - clock > self.values["sit_window"]:
            return clock
        person, places = self.people[seat], self.values["head_start"]
        steps = 1
        if self.tactics[seat] == "sit_on_leader":
            steps = max(self.seats[1:], key=lambda step: places[(seat + step) % len(places)])
        turn = next_needs * person["say_time"] + self.mean_reach(seat)
        aim = self.timer - (steps - 0.5) * turn - person["say_time"] - self.mean_reach(seat)
        return max(clock, self.rng.gauss(aim, person["timing_error"]))

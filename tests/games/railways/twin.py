"""Railways in plain Python, with networkx for the map. It shares only the workbook with the script."""

from collections import Counter
from importlib.resources import files

import networkx as nx
import openpyxl

BOOK = openpyxl.load_workbook(files("sim.games.railways") / "rails.xlsx")
ROUTES = {f"{row[0]} to {row[1]}": row for row in list(BOOK["Routes"].values)[1:]}
TICKETS = {f"{row[0]} to {row[1]}": row for row in list(BOOK["Tickets"].values)[1:]}
CARS = [name for name, _, copies in list(BOOK["Cars"].values)[1:] for _ in range(copies)]
COLOURS = sorted(set(CARS) - {"wild"})


def longest_line(routes, town=None):
    ways = [
        (name, ends)
        for name in routes
        for ends in (ROUTES[name][:2], ROUTES[name][1::-1])
        if town in (None, ends[0])
    ]
    return max((ROUTES[name][2] + longest_line(routes - {name}, ends[1]) for name, ends in ways), default=0)


class Twin:
    is_choosing_several = False

    def __init__(self, shuffled, seen, players, trains=24):
        self.shuffled, self.seen, self.seats = shuffled, seen, range(players)
        self.trains, self.scores, self.length, self.ending = [trains] * players, [0] * players, 0, "finished"
        self.hands, self.tickets, self.built = ([[] for _ in self.seats] for _ in range(3))
        self.open, self.discards, self.unbuilt = [], [], set(ROUTES)

    def table(self):
        own = {"hand": self.hands, "tickets": self.tickets, "built": self.built}
        zones = {(name, seat): cards[seat] for name, cards in own.items() for seat in self.seats}
        return zones | {("open_cars", None): self.open, ("deck", None): self.deck}

    def draw(self, cards, count):
        for _ in range(count):
            if not self.deck and self.discards:
                self.deck, self.discards = self.shuffled(self.discards), []
                self.seen["cars reshuffled"] += 1
            if self.deck:
                cards.append(self.deck.pop())

    def play(self):
        self.deck, self.ticket_deck = self.shuffled(CARS), self.shuffled(list(TICKETS))
        for seat in [*self.seats] * 4:
            self.draw(self.hands[seat], 1)
        self.draw(self.open, 5)
        for seat in self.seats:
            yield from self.draw_tickets(seat, 2)
        turns_left = None
        while turns_left != 0:
            seat, self.length = self.length % len(self.seats), self.length + 1
            yield from self.turn(seat)
            if turns_left is not None:
                turns_left -= 1
            elif self.trains[seat] <= 2 or all(ROUTES[name][2] > self.trains[seat] for name in self.unbuilt):
                turns_left = len(self.seats)
        self.score()

    def colours(self, seat, name):
        _, _, length, colour, _ = ROUTES[name]
        held = Counter(self.hands[seat])
        fits = [own for own in COLOURS if colour in (own, "grey") and held[own] + held["wild"] >= length]
        return fits if length <= self.trains[seat] else []

    def turn(self, seat):
        routes = [name for name in self.unbuilt if self.colours(seat, name)]
        actions = ["take cars"] * bool(self.open or self.deck) + ["build"] * bool(routes)
        action = yield seat, "action", actions + ["draw tickets"] * bool(self.ticket_deck) or ["pass"]
        if action == "draw tickets":
            yield from self.draw_tickets(seat, 1)
        elif action == "take cars":
            yield from self.take_cars(seat)
        elif action == "build":
            name = yield seat, "build", routes
            colour = yield seat, "pay with", self.colours(seat, name)
            for _ in range(ROUTES[name][2]):
                self.discards.append(colour if colour in self.hands[seat] else "wild")
                self.hands[seat].remove(self.discards[-1])
            self.unbuilt.remove(name)
            self.built[seat].append(name)
            self.trains[seat] -= ROUTES[name][2]
            self.scores[seat] += ROUTES[name][4]
            self.draw(self.open, 5 - len(self.open))

    def take_cars(self, seat):
        for number in (1, 2):
            cars = [car for car in self.open if number == 1 or car != "wild"]
            car = yield seat, "take", cars + ["nothing"] * bool(self.deck or self.discards or not cars)
            if car == "nothing":
                self.draw(self.hands[seat], 1)
            else:
                self.open.remove(car)
                self.hands[seat].append(car)
            self.draw(self.open, 5 - len(self.open))
            if car == "wild":
                self.seen["open wild taken"] += 1
                return

    def draw_tickets(self, seat, fewest):
        drawn, kept = [self.ticket_deck.pop() for _ in range(min(3, len(self.ticket_deck)))], []
        if len(drawn) <= fewest:
            drawn, kept = [], drawn
        while (
            drawn and (name := (yield seat, "keep", drawn + ["nothing"] * (len(kept) >= fewest))) != "nothing"
        ):
            drawn.remove(name)
            kept.append(name)
        self.tickets[seat] += kept
        self.ticket_deck[:0] = [name for name in TICKETS if name in drawn]

    def score(self):
        lines = [longest_line(set(own)) for own in self.built]
        for seat in self.seats:
            network = nx.Graph(ROUTES[name][:2] for name in self.built[seat])
            for start, end, points in (TICKETS[name] for name in self.tickets[seat]):
                is_joined = start in network and end in network and nx.has_path(network, start, end)
                self.scores[seat] += points if is_joined else -points
                self.seen["ticket made" if is_joined else "ticket missed"] += 1
            self.scores[seat] += 10 * (lines[seat] == max(lines) > 0)
        self.seen["longest line shared"] += lines.count(max(lines)) > 1
        self.winners = [seat for seat in self.seats if self.scores[seat] == max(self.scores)]

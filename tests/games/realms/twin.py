"""Realms in plain Python, on a dict of squares. It shares nothing with sim/games/realms but the card list."""

import csv
from importlib.resources import files

import networkx as nx

with (files("sim.games.realms") / "cards.csv").open() as file:
    TILES = {row["name"]: row for row in csv.DictReader(file)}


def beside(square):
    x, y = square
    return [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]


def regions(realm):
    graph = nx.Graph()
    graph.add_nodes_from(realm)
    graph.add_edges_from(
        (a, b) for a in realm for b in beside(a) if b in realm and realm[a][0] == realm[b][0]
    )
    return list(nx.connected_components(graph))


class Twin:
    is_choosing_several, ending, length = False, "finished", 12

    def __init__(self, shuffled, seen, players, side=5):
        self.shuffled, self.seen, self.seats, self.side = shuffled, seen, range(players), side
        self.realms, self.tiles = [{(0, 0): ("keep", 0)} for _ in self.seats], [[] for _ in self.seats]

    def table(self):
        return {("tiles", seat): self.tiles[seat] for seat in self.seats}

    def name(self, square):
        return f"{chr(ord('a') + square[0] + self.side - 1)}{square[1] + self.side}"

    def placements(self, realm, tile):
        near = range(-self.side, self.side + 1)
        for left, right in (
            (own, other) for x in near for y in near for own in [(x, y)] for other in beside(own)
        ):
            halves = {left: tile["left"], right: tile["right"]}
            touches = any(
                realm.get(n, [""])[0] in (own, "keep") for at, own in halves.items() for n in beside(at)
            )
            if touches and not halves.keys() & realm.keys():
                if all(max(own) - min(own) < self.side for own in zip(*realm, *halves, strict=True)):
                    yield f"({self.name(left)}, {self.name(right)})", (left, right)
                else:
                    self.seen["too wide"] += 1

    def play(self):
        deck, order = self.shuffled(list(TILES)), list(self.seats)
        for _ in range(12):
            offer = [deck.pop() for _ in self.seats]
            for seat in order:
                name = yield seat, "pick", offer
                offer.remove(name)
                self.tiles[seat].append(name)
                tile, realm = TILES[name], self.realms[seat]
                if not (placements := dict(self.placements(realm, tile))):
                    self.seen["tile lost"] += 1
                    continue
                left, right = placements[(yield seat, "lay", list(placements))]
                realm[left], realm[right] = (
                    (tile[own], int(tile[f"{own} stars"])) for own in ("left", "right")
                )
            order = sorted(self.seats, key=lambda seat: int(TILES[self.tiles[seat][-1]]["number"]))
        self.scores = [
            sum(len(own) * sum(realm[at][1] for at in own) for own in regions(realm)) for realm in self.realms
        ]
        ranks = [(self.scores[seat], max(map(len, regions(self.realms[seat])))) for seat in self.seats]
        self.winners = [seat for seat in self.seats if ranks[seat] == max(ranks)]
        self.seen["tie broken"] += self.scores.count(max(self.scores)) > len(self.winners)

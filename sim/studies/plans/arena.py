"""Plays many plans against a few rivals at once. Every plan gets the same deals, seats and rivals."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import partial
from queue import SimpleQueue

import numpy as np

from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.engine.events import EventLog, keys_of
from sim.engine.layout import layout_of
from sim.engine.outcomes import check_outcomes
from sim.engine.planned import OTHERWISE, PLANNED, Choice, Vocabulary
from sim.engine.simulator import Simulator
from sim.engine.variant import Player, Variant
from sim.kernel.events import Event, Form, OwnEvent
from sim.kernel.planning import PASSED_OVER, USE_WORDS, WAS_TAKEN
from sim.learning.rewards import payoffs_and_leads
from sim.loading.vocabulary import vocabulary_of
from sim.model.game import STALLED
from sim.model.plans import Plan
from sim.model.texts import text_of
from sim.studies.playing.step import Step

# What one call of a kernel holds.
_MOST_GAMES, _MOST_WORDS = 20_000, 1_000_000
_MOST_EVENTS_A_GAME = 20_000
_CHOICES = (Event.OFFERED, Event.TAKEN, Event.PLAYED, OwnEvent.DECLINED)
_MOVES = (Event.DEALT, OwnEvent.MOVED)
# A game that lasts so many times as long as most is stopped, and counts as stalled.
_PATIENCE = 4
_FEWEST_CARDS_IN_A_DECK = 4
# A call is to take about this long at most, so that the search can keep to its time.
_LONGEST_CALL_SECONDS = 0.5


@dataclass(frozen=True)
class Outcomes:
    """Each is by [plan, game], for the plan's own seat."""

    # From 0 for the worst to 1 for the best.
    payoffs: np.ndarray
    # In the game's score, and better when higher.
    leads: np.ndarray
    has_stalled: np.ndarray
    # Whether the watched option was taken, and how often it was passed over before that.
    has_taken: np.ndarray
    passes: np.ndarray

    @property
    def results(self) -> np.ndarray:
        """The payoffs, with a stalled game counted as worse than a loss, so that no plan learns to stall."""
        return self.payoffs - self.has_stalled


@dataclass(frozen=True)
class Usage:
    """What one plan was offered and what it took, in some games. A number is named by its digits."""

    games: int
    # The games in which each choice was on offer, and in which it was taken; and how often that was in all.
    offered: Counter[Choice]
    taken: Counter[Choice]
    takings: Counter[Choice]
    # How often it met each decision, and those at which it chose among numbers.
    decisions: Counter[str]
    numbers: dict[str, list[int]]
    # The decisions at which a deck is built: each makes many picks in a row, once, before all others.
    deck_lists: set[str]
    # The zones from which and to which a chosen card most often goes, where the seat can see both.
    routes: dict[Choice, tuple[str, str]]

    def other_card_decisions(self, gaining: str, cards: Container[str]) -> list[str]:
        """Those that offer cards, the commonest first. Cards are taken to be played at that one."""
        others = {decision for decision, name in self.offered if name in cards} - {gaining}
        return sorted(others, key=lambda own: (-self.decisions[own], own))


class _Table:
    """One thread's simulator. Each seat follows the plan that its `starts` gives for the game."""

    def __init__(self, variant: Variant, vocabulary: Vocabulary, seed: int, mode: Mode) -> None:
        self.words = np.zeros(_MOST_WORDS, np.int64)
        self.starts = np.zeros((variant.players, _MOST_GAMES), np.int64)
        tables = [vocabulary.tables(self.words, own) for own in self.starts]
        self.uses = [own["uses"].reshape(-1, USE_WORDS) for own in tables]
        consulted = {OTHERWISE: variant.line_up[0]}
        line_up = tuple(Player("plan", PLANNED, {"noise": 0.0}, {}, consulted, own) for own in tables)
        self.simulator = Simulator(replace(variant, line_up=line_up, team_line_up=()), seed, mode)


class Arena:
    """The variant's own player decides whatever a plan leaves to its agent."""

    def __init__(self, variant: Variant, step: Step) -> None:
        self.variant, self.step = variant, step
        # The part of the step's budget that games are counted in.
        self.budget = step.budget
        with step.budget.paused():
            self.vocabulary = vocabulary_of(variant.game, variant.values)
            self._tables = SimpleQueue[_Table]()
            for _ in range(step.compute.worker_count):
                self._tables.put(table := _Table(variant, self.vocabulary, step.seed, step.compute.mode))
            table.simulator.play(0, 0)
        scoring = variant.scoring
        # Where teams are settled in play, a plan has a seat to itself.
        self._sides = variant.players if variant.game.team_of else scoring.side_count(variant.players)
        self._next_game, self._games_a_call, self._longest = 0, 64, variant.max_length
        # That of the games that it last played.
        self.usual_length = variant.max_length
        self._card_names = {number: name for name, number in self.vocabulary.cards.items()}

    def games_for(self, least: int) -> int:
        """Rounded up, so that a plan plays each deal whole, and from every side equally often."""
        unit = self.variant.games_a_deal * self._sides
        return -(-least // unit) * unit

    def play(
        self, entries: Sequence[tuple[Plan, Choice | None]], rivals: Sequence[Plan], games: int
    ) -> Outcomes:
        """An entry is a plan, and the choice of its that is watched. Each call has fresh deals."""
        games, first = self.games_for(games), self._next_game
        self._next_game += games
        words, starts = self._encoded([*((rival, None) for rival in rivals), *entries])
        total, threads = len(entries) * games, self.step.compute.worker_count
        size = min(-(-total // threads), self._games_a_call)
        parts = [np.arange(start, min(start + size, total)) for start in range(0, total, size)]
        work = partial(self._play_part, words, starts, len(rivals), first, games)
        budget, spent = self.step.budget, self.step.budget.spent
        with budget.enforced():
            found = np.concatenate(self.step.compute.map(work, parts), axis=1)
        self.budget.count(total)
        speed = _MOST_GAMES if budget.counts_games else total / threads / max(budget.spent - spent, 1e-6)
        self._games_a_call = int(min(max(speed * _LONGEST_CALL_SECONDS, 1), _MOST_GAMES))
        *outcomes, lengths = found.reshape(len(found), len(entries), games)
        self.usual_length = int(np.quantile(lengths, 0.75, method="higher"))
        self._longest = min(_PATIENCE * (self.usual_length + 1), self.variant.max_length)
        return Outcomes(*outcomes)

    def _encoded(self, entries: Sequence[tuple[Plan, Choice | None]]) -> tuple[np.ndarray, np.ndarray]:
        words, starts = list[int](), []
        for plan, watched in entries:
            starts.append(len(words))
            words += self.vocabulary.words_of(plan, watched)
        return np.array(words, np.int64), np.array(starts)

    def _seat(
        self, table: _Table, starts: np.ndarray, rivals: int, own: np.ndarray, games: np.ndarray
    ) -> np.ndarray:
        """Returns the entries' seats. `own` has each game's entry."""
        turns = games // self.variant.games_a_deal
        seats, rival = turns % self._sides, turns // self._sides % rivals
        for seat, (chosen, uses) in enumerate(zip(table.starts, table.uses, strict=True)):
            chosen[: len(games)] = starts[np.where(seat % self._sides == seats, rivals + own, rival)]
            uses[: len(games)] = 0
        return seats

    def _play_part(
        self, words: np.ndarray, starts: np.ndarray, rivals: int, first: int, each: int, places: np.ndarray
    ) -> np.ndarray:
        table, games, indexes = self._tables.get(), first + places % each, np.arange(len(places))
        try:
            table.words[: len(words)] = words
            table.simulator.rules.max_length = self._longest
            seats = self._seat(table, starts, rivals, places // each, games)
            with explaining(table.simulator):
                rows = table.simulator.play_listed(games)
            uses = np.array([own[: len(places)] for own in table.uses])[seats, indexes]
        finally:
            self._tables.put(table)
        check_outcomes(self.variant, rows)
        payoffs, leads = payoffs_and_leads(self.variant, rows)[:, indexes, seats]
        has_stalled = rows["ending"] == STALLED
        return np.array(
            [payoffs, leads, has_stalled, uses[:, WAS_TAKEN], uses[:, PASSED_OVER], rows["length"]]
        )

    def watch(
        self, plans: Sequence[Plan], rivals: Sequence[Plan], games: int, follows_cards: bool = False
    ) -> list[Usage]:
        """Only named options are known to have been on offer."""
        words, starts = self._encoded([(plan, None) for plan in (*rivals, *plans)])
        table, total = self._tables.get(), min(len(plans) * games, _MOST_GAMES)
        # A player is told a game's number here, and takes its plan by the remainder.
        first, owners = -(-self._next_game // _MOST_GAMES) * _MOST_GAMES, np.arange(total) % len(plans)
        self._next_game = self.games_for(first + total)
        log = EventLog(
            self.variant.game, _MOST_EVENTS_A_GAME, _CHOICES + _MOVES if follows_cards else _CHOICES
        )
        rows, noted, done = np.empty(total, layout_of(self.variant.game).row), [], 0
        try:
            table.words[: len(words)] = words
            seats = self._seat(table, starts, len(rivals), owners, first + np.arange(total))
            # The budget is outermost, or its end would be explained as a failure of the game.
            with self.step.budget.enforced(), explaining(table.simulator):
                while done < total:
                    done += table.simulator.play_noting(rows[done:], first + done, log)
                    noted.append(log.events[log.events["seat"] == seats[log.events["game"] - first]])
        finally:
            self._tables.put(table)
        self.budget.count(total)
        events = np.concatenate(noted)
        owner = owners[events["game"] - first]
        return [
            self._usage(events[owner == place], int((owners == place).sum())) for place in range(len(plans))
        ]

    def _routes(self, events: np.ndarray) -> dict[Choice, tuple[str, str]]:
        labels, in_sight = self.variant.game.zones, self.vocabulary.countable.zones
        last_zones, routes, chosen = dict[int, int](), Counter[tuple[Choice, str, str]](), None
        is_told = (events["form"] == Form.CARD) & (events["kind"] != Event.OFFERED)
        for kind, card, place in events[is_told][["kind", "name", "place"]].tolist():
            if kind in _MOVES and place >= 0:
                if chosen and chosen[1] == card and card in last_zones:
                    routes[
                        (text_of(chosen[0]), self._card_names[card]), labels[last_zones[card]], labels[place]
                    ] += 1
                last_zones[card] = place
            chosen = None if kind in _MOVES else (place, card)
        seen = [route for route, _ in routes.most_common() if route[1] in in_sight and route[2] in in_sight]
        return {choice: (origin, destination) for choice, origin, destination in reversed(seen)}

    def _usage(self, events: np.ndarray, games: int) -> Usage:
        is_a_move = np.isin(events["kind"], _MOVES)
        routes, events = self._routes(events) if is_a_move.any() else {}, events[~is_a_move]
        usage = Usage(games, Counter(), Counter(), Counter(), Counter(), {}, _deck_lists(events), routes)
        fields = ("kind", "form", "name", "place")
        _, firsts, counts = np.unique(keys_of(events, *fields, "game"), return_index=True, return_counts=True)
        for (kind, form, number, code), count in zip(
            events[firsts][list(fields)].tolist(), counts.tolist(), strict=True
        ):
            decision = text_of(code)
            usage.decisions[decision] += count * (kind != Event.OFFERED)
            if form == Form.NUMBER:
                usage.numbers.setdefault(decision, []).append(number)
            elif form in (Form.CARD, Form.TEXT):
                choice = decision, self._card_names[number] if form == Form.CARD else text_of(number)
                (usage.offered if kind == Event.OFFERED else usage.taken)[choice] += 1
                usage.takings[choice] += count * (kind != Event.OFFERED)
        return usage


def at_usual_decision(choices: Sequence[Choice]) -> list[Choice]:
    """Those at the decision that has most of them, in their order."""
    usual = [decision for decision, _ in Counter(decision for decision, _ in choices).most_common(1)]
    return [own for own in choices if own[0] in usual]


def _deck_lists(events: np.ndarray) -> set[str]:
    chosen = events[events["kind"] != Event.OFFERED]
    games, codes = chosen["game"], chosen["place"]
    is_first = np.diff(games, prepend=-1) != 0
    starts_a_row = is_first | (np.diff(codes, prepend=0) != 0)
    found = set()
    for code in np.unique(codes[is_first]).tolist():
        rows, picks = int((starts_a_row & (codes == code)).sum()), int((codes == code).sum())
        if (
            rows == (is_first & (codes == code)).sum() < picks / _FEWEST_CARDS_IN_A_DECK
            and len(np.unique(codes)) > 1
        ):
            found.add(text_of(code))
    return found

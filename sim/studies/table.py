"""A game in progress, at which any of the seats are people and the others agents."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from sim.authoring.explain import describe_error, explaining
from sim.authoring.scripts.leaks.search import refuse_leaks
from sim.engine.engine import Mode, compiles
from sim.engine.simulator import Simulator
from sim.engine.variant import NOBODY, Variant
from sim.errors import ExplainedError, InputError
from sim.model.game import State
from sim.model.happenings import Happening
from sim.model.views import ONLOOKER, Outcome, View, Viewer
from sim.model.witness import DescriptionError


class GameTable:
    """Game `number` of the seed, set up and ready. It has the luck that it would have in a run.

    It can be seen by its `viewers`, who unless given are the people and the onlooker.

    One simulator holds the game. If the game tells what happens, that one is plain Python, and compiled
    agents are asked on a copy of it, where they keep their own luck and memory.
    """

    def __init__(
        self,
        variant: Variant,
        seed: int,
        people: Collection[int] = (),
        *,
        viewers: Collection[Viewer] | None = None,
        number: int = 0,
        mode: Mode = Mode.DEFAULT,
    ) -> None:
        if people:
            refuse_leaks([variant], mode)
        self.variant, self.people, self._number = variant, frozenset(people), number
        witness, without_agents = variant.game.witness, variant.played_by(NOBODY)
        listener = self._hear if witness.listens else None
        if witness.listens and compiles(mode):
            self._game = Simulator(without_agents, seed, Mode.PYTHON, listener)
            self._agents = Simulator(variant, seed, mode)
        else:
            self._game = self._agents = Simulator(variant, seed, mode, listener, prints=True)
        # Agents alone play in the loop that their run has compiled, so that a replay compiles nothing.
        self._uses_loop = not people and compiles(mode)
        self._witnesses = {
            viewer: witness(self._game, viewer, lambda: Simulator(without_agents, seed, mode))
            for viewer in ((*people, ONLOOKER) if viewers is None else viewers)
        }
        self._begin()

    @property
    def state(self) -> State:
        """The whole truth, which is not for a seat's eyes."""
        return self._game.state

    @property
    def is_over(self) -> bool:
        return self.state.ending != 0

    @property
    def person_to_move(self) -> int | None:
        return None if self.is_over or self.state.seat not in self.people else self.state.seat

    def view(self, viewer: Viewer) -> View:
        witness = self._witnesses[viewer]
        with self._explaining():
            if self.is_over:
                return replace(witness.view(None), outcome=self._outcome())
            sees_decision = viewer in (ONLOOKER, self.state.seat)
            return witness.view(witness.decision(self.state.seat in self.people) if sees_decision else None)

    def happenings(self, viewer: Viewer, since: int = 0) -> list[Happening]:
        """All that the viewer has seen happen, after the first so many."""
        return self._happenings[viewer][since:]

    def take(self, seat: int, action: int) -> None:
        """Play a person's choice."""
        if seat != self.person_to_move:
            raise InputError(f"Seat {seat + 1} has no choice to make now.")
        with self._explaining():
            legal = self._game.legal_actions()
        if action not in legal:
            raise InputError(f"Action {action!r:.40} is not one of seat {seat + 1}’s options now.")
        with self._explaining():
            before = self._game.saved()
            self._game.advance(action)
            self.choices.append((seat, action))
            self._note(before, action)

    def let_agent_move(self) -> None:
        """Play one decision, which must be an agent's."""
        assert not self.is_over and self.person_to_move is None
        game, agents, before = self._game, self._agents, self._game.saved()
        with self._explaining():
            if agents is not game:
                agents.restore(before)
            action = next(self._loop) if self._uses_loop else agents.decide()
            assert action is not None
            # The loop plays an action as well as choosing it.
            if agents is not game or not self._uses_loop:
                game.advance(action)
            self._note(before, action)

    def let_agents_play(self) -> None:
        """Up to a person's decision, or the end."""
        while not self.is_over and self.person_to_move is None:
            self.let_agent_move()

    def undo(self, seat: int) -> bool:
        """Take back a person's last choice and all that followed it. False if they have made none.

        The game is played again up to there, since that also restores the agents' luck and memory.
        """
        own = [place for place, (chooser, _) in enumerate(self.choices) if chooser == seat]
        if not own:
            return False
        kept = self.choices[: own[-1]]
        self._begin()
        self.let_agents_play()
        for choice in kept:
            self.take(*choice)
            self.let_agents_play()
        return True

    def _begin(self) -> None:
        # Each person's seat and action, in turn. With the seed, they are the whole game.
        self.choices: list[tuple[int, int]] = []
        self._happenings: dict[Viewer, list[Happening]] = {viewer: [] for viewer in self._witnesses}
        with self._explaining():
            if self._uses_loop:
                self._loop = self._agents.follow(self._number)
                next(self._loop)
            else:
                self._agents.begin(self._number)
            if self._game is not self._agents:
                self._game.begin(self._number)
            self._note()

    def _hear(self, event: int, *details: Any) -> None:
        for witness in self._witnesses.values():
            witness.hear(event, *details)

    def _note(self, before: Any = None, action: int = 0) -> None:
        for viewer, witness in self._witnesses.items():
            self._happenings[viewer] += witness.happenings(before, action)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        with explaining(self._agents):
            try:
                yield
            except DescriptionError as error:
                cause = describe_error(error.__cause__ or error)
                raise ExplainedError(
                    f"The game cannot describe a position: {cause} Run `evenhand check` on it."
                ) from error

    def _outcome(self) -> Outcome:
        state, game, scoring = self.state, self.variant.game, self.variant.scoring
        seats = range(self.variant.players)
        joint_result: Any = (
            "scored" if scoring.result_measure == "score" else "won" if state.winners else "lost"
        )
        share_a_score = not (scoring.has_rivals or scoring.adds_scores)
        return Outcome(
            winners=tuple(seat for seat in seats if state.winners >> seat & 1),
            joint_result=None if scoring.has_rivals else joint_result,
            ending=game.ending_names()[state.ending],
            length=state.length,
            length_unit=game.length_unit,
            scores=tuple(state.score[seat] for seat in (seats[:1] if share_a_score else seats)),
            score_unit=game.score_unit,
            teams=tuple(game.teams[state.final_team[seat]] for seat in seats) if scoring.teams else (),
            roles=tuple(game.roles[state.role[seat]] for seat in seats) if scoring.roles else (),
        )

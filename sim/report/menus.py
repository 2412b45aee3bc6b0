"""A decision as a page offers it: its question, and for each option what is clicked."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from sim.model.happenings import Chose, Happening
from sim.model.picture import Pick
from sim.model.view_text import option_names, option_text
from sim.model.views import Card, Option, View
from sim.report import words
from sim.report.board_picture import laid_shapes
from sim.report.elements import Element, Packer, drawing, element, of_shape
from sim.report.picks import Button, Target, paths_of
from sim.report.table_picture import card_element


class Menu:
    def __init__(self, view: View) -> None:
        assert view.decision
        self._decision, self._faces = view.decision, {face.name: face for face in view.faces}
        self._boards = {board.name: board for area in view.areas for board in area.boards}
        # Many options share the shapes of their previews.
        self._previews: dict[int, Element] = {}
        options = view.decision.options
        self._words = option_names(view.decision)
        self._paths = dict(zip(self._words, paths_of(view), strict=True))
        # Of options that look the same, such as a plain card turned three ways, only the first is shown.
        firsts: dict[object, Option] = {}
        self._shown = {own.action: firsts.setdefault(self._look_of(own), own) for own in options}
        targets = dict.fromkeys(own for path in self._paths.values() for group in path for own in group)
        self.picks: dict[Target, str] = {target: str(number) for number, target in enumerate(targets)}

    def _look_of(self, option: Option) -> object:
        if any(place.pieces for place in option.laid):
            return frozenset(option.laid)
        return self._paths[option.action], self._words[option.action]

    def shown_action(self, action: int) -> int:
        return self._shown[action].action

    def words_for(self, action: int) -> str:
        return self._words[action]

    def as_json(self, doings: Sequence[Happening], packer: Packer) -> dict[str, Any]:
        """`doings` are the seat's own of just now, with the latest first."""
        name = self._decision.name
        # Cards that are chosen one by one do not move until the last is.
        run = takewhile(lambda own: isinstance(own, Chose) and own.decision == name, doings)
        chosen = [option_text(own.value) for own in run if isinstance(own, Chose)][::-1]
        question = words.capital((name or "your move").replace("_", " "))
        at_hand = self._card_at_hand(doings)
        return {
            "question": question + (f" (so far: {words.listed(chosen)})" if chosen else ""),
            "at_hand": at_hand and packer.number_of(at_hand),
            "picks": [
                {
                    "name": self._name_of(target, bool(chosen)),
                    "icon": (icon := self._icon(target)) and packer.number_of(icon),
                }
                for target in self.picks
            ],
            "options": [
                {
                    "action": action,
                    "words": self._words[action],
                    "path": [[int(self.picks[own]) for own in group] for group in self._paths[action]],
                    "preview": (preview := self._preview(option)) and packer.number_of(preview),
                }
                for action, option in self._shown.items()
                if option.action == action
            ],
        }

    def _preview(self, option: Option) -> Element | None:
        """A game's own is moved onto the last pick, and a placement's is drawn where it lies."""
        if option.clicks and (shapes := option.clicks.preview):
            if id(shapes) not in self._previews:
                self._previews[id(shapes)] = element("g", "preview moved", *map(of_shape, shapes))
            return self._previews[id(shapes)]
        if not (option.laid and isinstance(option.value, tuple)):
            return None
        return element(
            "g", "preview", *map(of_shape, laid_shapes(self._boards[option.value[0].board], option.laid))
        )

    def _card_at_hand(self, doings: Sequence[Happening]) -> Element | None:
        """The one that the seat has just chosen, if this decision is not about cards."""
        last = next((own.value for own in doings if isinstance(own, Chose)), None)
        offers_cards = any(isinstance(own.value, Card) for own in self._decision.options)
        return self._face(last) if isinstance(last, Card) and last.name and not offers_cards else None

    def _face(self, card: Card) -> Element:
        return element("ul", "cards", card_element(card, 1, self._faces.get(card.name or "")))

    def _icon(self, target: Target) -> Element | None:
        if isinstance(target, Pick) and target.icon:
            return drawing(target.icon, "own icon", aria_hidden="true")
        return self._face(target.card) if isinstance(target, Button) and target.card else None

    def _name_of(self, target: Target, has_chosen: bool) -> str:
        declines = any(own.value is None for own in self._decision.options)
        if declines and target == Button(option_text(None)):
            return "no more" if has_chosen else "none of these"
        return target.name

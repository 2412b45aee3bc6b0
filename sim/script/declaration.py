"""What a designer gives to Script(…), checked."""

import keyword
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.inputs.card_sheets import ONLY
from sim.inputs.cell_keys import CARDS
from sim.inputs.files import UserFile
from sim.model.game import MAX_SEATS, Players, check_sides
from sim.model.parameters import Parameter
from sim.script.compiler.ir.context import Sides
from sim.script.decks import CopiesOf

DEFAULT_DEPTH = 32
MAX_DEPTH = 1_000
DEFAULT_TOKENS = 24
MAX_TOKENS = 1_000
# The fields of a Game that a script may set. The others follow from the script.
_DECLARABLE = (
    *("name", "title", "about", "version", "players", "parameters", "prepare", "audit", "charts"),
    *("max_length", "length_unit", "score_unit", "lowest_wins", "fractional_scores", "tracks_lead"),
    *("default_agent", "default_games", "ladder", "strategies", "unwanted", "fixes"),
    *("cooperative", "teams", "team_of", "adds_scores", "roles", "roles_in_play", "played_for"),
)


@dataclass(frozen=True)
class Declaration:
    play: Any
    components: Any
    cards: str | Path | Mapping[str, str | Path] | None
    copies: CopiesOf | None
    placeholders: Any
    tie_break: Any
    max_depth: int
    max_tokens: int
    # Fields of a Game.
    declared: dict[str, Any]

    def __post_init__(self) -> None:
        for key in self.declared:
            if key not in _DECLARABLE:
                own = [field.name for field in fields(self) if field.name != "declared"]
                raise unknown("argument", key, [*own, *_DECLARABLE], "of Script(…)")
        parameters = self.declared.get("parameters", ())
        are_parameters = isinstance(parameters, list | tuple) and all(
            isinstance(p, Parameter) for p in parameters
        )
        is_a_depth = type(self.max_depth) is int and 1 <= self.max_depth <= MAX_DEPTH
        demands = {
            'a name, as in name="my_game"': isinstance(self.declared.get("name"), str),
            "players=Players(fewest, most)": isinstance(self.players, Players),
            "its parameters in a list, as in [Whole(…)]": are_parameters,
            'a file for its cards, as in cards="cards.csv"': all(
                isinstance(path, str | Path) for path in self._paths.values()
            ),
            "copies as a function of (card, rules)": self.copies is None or callable(self.copies),
            f"a max_depth from 1 to {MAX_DEPTH:,}": is_a_depth,
            f"a max_tokens from 1 to {MAX_TOKENS:,}": (
                type(self.max_tokens) is int and 1 <= self.max_tokens <= MAX_TOKENS
            ),
        }
        for demand, is_met in demands.items():
            if not is_met:
                raise InputError(f"Script(…) needs {demand}.")
        if not 1 <= self.players.low <= self.players.high <= MAX_SEATS:
            raise InputError(f"Script(…) needs from 1 to {MAX_SEATS} players.")
        check_sides("Script(…)", self.declared)
        taken = {CARDS, "players", "where", "count", "sum", *(own.name for own in parameters)}
        for name in self.cards if isinstance(self.cards, Mapping) else ():
            if (
                not (isinstance(name, str) and name.isidentifier())
                or keyword.iskeyword(name)
                or name in taken
            ):
                raise InputError(
                    f"A sheet cannot be called {name!r:.80}. Give it a plain word that no rule has, as in "
                    'cards={"routes": "rails.xlsx#Routes"}.'
                )

    @property
    def _paths(self) -> Mapping[str, str | Path]:
        return self.cards if isinstance(self.cards, Mapping) else {ONLY: self.cards} if self.cards else {}

    @property
    def players(self) -> Players:
        return self.declared.get("players", Players(2, 2))

    @property
    def sides(self) -> Sides:
        declared, is_cooperative = self.declared, bool(self.declared.get("cooperative"))
        return Sides(
            teams=tuple(declared.get("teams", ())),
            team_of=declared.get("team_of"),
            roles=tuple(declared.get("roles", ())),
            may_be_together=is_cooperative or self.players.low == 1,
            has_one_score=(is_cooperative and not declared.get("adds_scores")) or self.players.high == 1,
        )

    def read_cards(self) -> dict[str, UserFile]:
        """By sheet. The files lie beside the script's own, or for a notebook in the working folder."""
        script = getattr(self.play, "__globals__", {}).get("__file__")
        folder = (Path(script).parent if script else Path()).resolve()
        files = {
            name: UserFile.read(folder / str(own).replace("\\", "/")) for name, own in self._paths.items()
        }
        for name, file in files.items():
            if script and not Path(file.origin).is_relative_to(folder):
                raise InputError(
                    f"A run keeps a copy of the script's own card list, so {file.name} must lie in the "
                    f"script's folder or below it. "
                    f"Any other list can be played with --set {name or CARDS}=FILE."
                )
        return files

"""What a designer gives to Script(…), checked."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.inputs.files import UserFile
from sim.model.game import MAX_SEATS, Players, check_sides
from sim.model.parameters import Parameter
from sim.script.compiler.ir.context import Sides
from sim.script.decks import CopiesOf

DEFAULT_DEPTH = 32
MAX_DEPTH = 1_000
# The fields of a Game that a script may set. The others follow from the script.
_DECLARABLE = (
    *("name", "title", "about", "version", "players", "parameters", "prepare", "audit", "charts"),
    *("max_length", "length_unit", "score_unit", "lowest_wins", "fractional_scores", "tracks_lead"),
    *("default_agent", "default_games", "ladder", "strategies", "fixes"),
    *("cooperative", "teams", "team_of", "adds_scores", "roles", "roles_in_play", "played_for"),
)


@dataclass(frozen=True)
class Declaration:
    play: Any
    components: Any
    cards: str | Path | None
    copies: CopiesOf | None
    placeholders: Any
    tie_break: Any
    max_depth: int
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
            'a file for its cards, as in cards="cards.csv"': isinstance(self.cards, str | Path | None),
            "copies as a function of (card, rules)": self.copies is None or callable(self.copies),
            f"a max_depth from 1 to {MAX_DEPTH:,}": is_a_depth,
        }
        for demand, is_met in demands.items():
            if not is_met:
                raise InputError(f"Script(…) needs {demand}.")
        if not 1 <= self.players.low <= self.players.high <= MAX_SEATS:
            raise InputError(f"Script(…) needs from 1 to {MAX_SEATS} players.")
        check_sides("Script(…)", self.declared)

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

    def read_cards(self) -> UserFile:
        """The card list lies beside the script's file, or for a notebook in the working folder."""
        script = getattr(self.play, "__globals__", {}).get("__file__")
        folder = (Path(script).parent if script else Path()).resolve()
        file = UserFile.read(folder / str(self.cards).replace("\\", "/"))
        if script and not Path(file.origin).is_relative_to(folder):
            raise InputError(
                f"A run keeps a copy of the script's own card list, so {file.name} must lie in the script's "
                "folder or below it. Any other list can be played with --set cards=FILE."
            )
        return file

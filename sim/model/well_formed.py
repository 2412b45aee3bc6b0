"""Refuses a declaration in a user's file whose fields are of the wrong kind."""

import inspect
from collections.abc import Callable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    InstanceOf,
    StringConstraints,
    ValidationError,
)

from sim.errors import InputError
from sim.model.agent import Agent
from sim.model.game import MENDABLE, Game
from sim.model.parameters import Parameter
from sim.model.records import Averages, Column, Distribution, WinChance
from sim.model.skills import Skills


def _list_of(item: Any, example: str) -> Any:
    return Annotated[list[item] | tuple[item, ...], Field(description=example)]


def _function_of(*arguments: str) -> Any:
    def accepts_them(function: Any) -> Any:
        try:
            inspect.signature(function).bind(*arguments)
        except TypeError as error:
            raise ValueError(error) from None
        return function

    checked = Annotated[Callable[..., Any], AfterValidator(accepts_them)]
    return Annotated[checked | None, Field(description=f"a function of ({', '.join(arguments)})")]


_Name = Annotated[str, StringConstraints(pattern=r"\S"), Field(description="text")]
_Fields = Annotated[InstanceOf[Mapping[str, Any]], Field(description='a dict such as {"pile": np.int32}')]
_Parameters: Any = _list_of(InstanceOf[Parameter], "a list such as [Whole(…), Flag(…)]")
_AgentNames: Any = _list_of(str, 'a list of agents\' names, such as ["random"]')
_GameNames: Any = _list_of(str, 'a list of games\' names, such as ["pig"]')
_Columns: Any = _list_of(InstanceOf[Column], "a list such as [Column(…)]")
_Charts: Any = _list_of(
    InstanceOf[Distribution] | InstanceOf[Averages] | InstanceOf[WinChance],
    "a list such as [Distribution(…)]",
)
_OfValues: Any = _function_of("values")
_Mendable: Any = Literal[MENDABLE]
_OfAState: Any = _function_of("state", "rules")
_OfAnAction: Any = _function_of("state", "rules", "action")
_OfActions: Any = _function_of("state", "rules", "actions")
_OfASeat: Any = _function_of("state", "rules", "seat")
_OfOptionsAndValues: Any = _function_of("options", "values")


class _Declaration(BaseModel):
    """Each field's description is what a refusal says that the field must be."""

    model_config = ConfigDict(strict=True, from_attributes=True, defer_build=True)

    name: _Name
    tables: _Fields


class _WellFormedGame(_Declaration):
    state: _Fields
    parameters: _Parameters
    columns: _Columns
    charts: _Charts
    skills: InstanceOf[Skills] | None = Field(description="Skills(…)")
    apply: Callable[..., Any] = Field(description="a function of (state, rules, action, rng)")
    max_length: InstanceOf[Integral] | Callable[..., Any] = Field(description="a whole number")
    ladder: _AgentNames
    strategies: _AgentNames
    unwanted: _AgentNames
    observe: _OfASeat
    team_of: _OfASeat
    decision_of: _OfAState
    card_of: _OfAnAction
    option_of: _OfAnAction
    clicks: _OfActions
    roles_in_play: _OfValues
    prepare: _OfValues
    audit: _OfValues
    noted_cards: _OfValues
    fixes: _OfValues | dict[_Mendable, _OfValues] = Field(
        description=f"a function of (values), or a dict of those with keys among {', '.join(MENDABLE)}"
    )


class _WellFormedAgent(_Declaration):
    memory: _Fields
    options: _Parameters
    games: _GameNames
    prepare: _OfOptionsAndValues


def check_well_formed(declared: Game | Agent, path: Path | str) -> None:
    model = _WellFormedGame if isinstance(declared, Game) else _WellFormedAgent
    try:
        model.model_validate(declared)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        wanted, value = model.model_fields[name].description, getattr(declared, name)
        kind = type(declared).__name__
        raise InputError(f"{path}: in {kind}(…), {name} must be {wanted}, not {value!r:.100}.") from None

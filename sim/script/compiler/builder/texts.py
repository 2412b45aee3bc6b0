"""The methods of text. Each is looked up in play, in a table that is filled when the card list is read."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sim.kernel.bits import fraction_of
from sim.script.compiler.builder import card_columns, items
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.constants import constant
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import Visit
from sim.script.compiler.builder.values import Value
from sim.script.compiler.ir.code import Code, call, several
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.text_methods import RANK, VARYING, TextMethod
from sim.script.compiler.ir.types import FLAG, REAL, WHOLE, Kind, Type, list_of
from sim.script.runtime import texts

TEXT = Type(Kind.TEXT)
TEXTS = list_of(TEXT)
_RESULTS = {
    **dict.fromkeys(("lower", "upper", "title", "capitalize", "casefold", "replace"), TEXT),
    **dict.fromkeys(("strip", "lstrip", "rstrip", "removeprefix", "removesuffix"), TEXT),
    **dict.fromkeys(("split", "rsplit", "splitlines", "partition", "rpartition"), TEXTS),
    **dict.fromkeys(("count", "find", "rfind", "index"), WHOLE),
    **dict.fromkeys(("startswith", "endswith", "isdigit", "isdecimal", "isnumeric"), FLAG),
    **dict.fromkeys(("isalpha", "isalnum", "isupper", "islower"), FLAG),
}


def looked_up(builder: Builder, name: str, result: Type, *arguments: Value) -> Value:
    """What the method of this name gives. The text that has it comes first."""
    arguments = tuple(own if own.is_constant else builder.narrowed(own, Kind.TEXT) for own in arguments)
    if any(not own.is_constant and own.kind != Kind.TEXT for own in arguments):
        raise Refusal(
            "A method of text is worked out when the card list is read, so its numbers must be constants. "
            "To go through a text, write `for letter in text` or list(text)."
        )
    own_method = TextMethod(name, tuple(own.constant if own.is_constant else VARYING for own in arguments))
    varying = [own for own in arguments if not own.is_constant]
    try:
        sample = own_method.apply(*["1"] * len(varying))
    except TypeError as error:
        raise Refusal(f"The call does not fit {name}(…): {error}.") from None
    except (ValueError, IndexError) as error:
        if not varying:
            raise Refusal(f"This fails in Python too: {error}.") from None
    if not varying:
        return (
            builder.listed(constant(builder, sample, "The text"))
            if result == TEXTS
            else constant(builder, sample, "The text")
        )
    made_by = replace(TEXT, origins=frozenset([own_method]))
    if result == TEXTS:
        return parts_by(builder, own_method, made_by, *varying)
    word = call(texts.result_for, _key(builder, own_method, varying), varying[0].code)
    return (
        Value(REAL, call(fraction_of, word))
        if result == REAL
        else items.from_word(builder, made_by if result == TEXT else result, word)
    )


def parts_by(builder: Builder, own_method: TextMethod, kind: Type, text: Value, *others: Value) -> Value:
    """For a method that gives a list. Its key gives their number, and the keys that follow give each one."""
    key = _key(builder, own_method, [text, *others])
    key, draft = builder.computed(WHOLE, key).code, items.Draft(builder, kind)
    builder.counting(
        builder.computed(WHOLE, call(texts.result_for, key, text.code)).code,
        Loop(),
        lambda index: draft.add(Value(kind, call(texts.result_for, key + 1 + index.code, text.code))),
    )
    return draft.finish()


def _key(builder: Builder, own_method: TextMethod, operands: list[Value]) -> Code:
    builder.analysis.text_methods.setdefault((own_method, tuple(own.type for own in operands)), builder.place)
    return call(texts.key_of, own_method.code, several(own.code for own in operands))


def rank_of(builder: Builder, text: Value) -> Code:
    """Texts are in order as these numbers are."""
    if cause := card_columns.why_text(builder, text):
        raise Refusal(f"Only numbers, and tuples of them, are larger or smaller; not text.{cause}")
    return call(texts.result_for, _key(builder, TextMethod(RANK), [text]), text.code)


def _handler(name: str) -> Callable[..., Value]:
    return lambda builder, text, /, *arguments: looked_up(builder, name, _RESULTS[name], text, *arguments)


for _name in _RESULTS:
    method(Kind.TEXT, name=_name)(_handler(_name))


@method(Kind.TEXT, name="__contains__")
def _contains(builder: Builder, text: Value, words: Value) -> Code:
    """As in "attack" in card.types."""
    text, words = builder.kept(text), builder.typed(Kind.TEXT, words, "What is looked for in a text")
    columns = builder.declared.cards.columns if builder.declared.cards else {}
    own = [name for name in sorted(text.type.columns) if name in columns]
    is_a_cell = own and words.is_constant and not (text.type.names or text.type.origins)
    if is_a_cell and not any(words.constant in cell for name in own for cell in columns[name].values):
        raise Refusal(f"No card's {own[0]} holds {words.constant!r}. Check its spelling and its capitals.")
    return looked_up(builder, "in", FLAG, text, words).code


@method(Kind.TEXT, name="__len__")
def _length(builder: Builder, text: Value) -> Value:
    return looked_up(builder, "len", WHOLE, text)


@method(Kind.TEXT, name="__iter__")
def _iterate(builder: Builder, text: Value, visit: Visit, loop: Loop) -> None:
    builder.iterate(looked_up(builder, "list", TEXTS, text), visit, loop)


@method(Kind.TEXT, name="__getitem__")
def _letter(builder: Builder, text: Value, index: Value) -> Any:
    index = builder.typed(Kind.WHOLE, index, "An index")
    if index.is_constant:
        return looked_up(builder, "item", TEXT, text, index)
    return items.read(builder, looked_up(builder, "list", TEXTS, text), index.code)


@method(Kind.TEXT, name="__getslice__")
def _part(builder: Builder, text: Value, *ends: Value) -> Value:
    return looked_up(builder, "slice", TEXT, text, *ends)

"""Rolling, counting and showing dice. Going through them is as for any component with a shape."""

from sim.script.compiler.builder import comparing, prelude
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.counters import dice_of
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import macro
from sim.script.compiler.builder.values import Value
from sim.script.compiler.ir.code import ZERO, as_code, call, either
from sim.script.compiler.ir.counters import are_shown, array_of, faces_of, number_of, type_of
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.types import WHOLE, Kind
from sim.script.inventory import Item
from sim.script.runtime import dice as runtime
from sim.script.runtime.basics import Event


def _required(dice: Value, name: str) -> Item:
    if (item := dice_of(dice)) is None:
        raise Refusal(f"Only dice have {name}(…). Name one set of them, as in player.dice.{name}().")
    return item


@method(Kind.GRID)
def roll(builder: Builder, dice: Value, count: Value | None = None, *, keep: Value | None = None) -> None:
    item, dice = _required(dice, "roll"), builder.kept(dice)
    if count and keep:
        raise Refusal("Say how many dice are rolled afresh, or which are kept, and not both.")
    builder.change("rolls dice")
    builder.will_set([item.name])
    most = item.places_per_owner
    where = array_of(item), dice.code * most, most
    rolled = builder.typed(Kind.WHOLE, count, "The number of dice").code if count else as_code(most)
    kept = as_code(0)
    if keep:
        faces = builder.listed(keep)
        if faces.type.item.kind not in (type_of(builder.context, item).kind, Kind.UNKNOWN):
            raise Refusal(f"keep takes a list of the faces that stay, and not {faces.type}.")
        kept = builder.computed(WHOLE, call(runtime.showing, faces.code, *where)).code
        lying = builder.computed(WHOLE, call(runtime.count_of, *where)).code
        rolled = either(lying > 0, lying, most)
    builder.do(runtime.roll, *where, rolled, kept, faces_of(builder.context, item))
    _set_shown(builder, item, dice, False)
    builder.tell(Event.DICE, number_of(builder.declared.inventory, item), dice.code, kept, False)


@method(Kind.GRID)
def reveal(builder: Builder, dice: Value) -> None:
    item = dice.subject[0]
    if item.is_dice and item.component.per_player and not dice.subject[1]:
        builder.iterate(dice, lambda own, _: reveal(builder, own))
        return
    item, dice = _required(dice, "reveal"), builder.kept(dice)
    builder.change("reveals dice")
    _set_shown(builder, item, dice, True)
    builder.tell(Event.DICE, number_of(builder.declared.inventory, item), dice.code, ZERO, True)


def _set_shown(builder: Builder, item: Item, dice: Value, is_shown: bool) -> None:
    if item.component.is_hidden:
        builder.set(are_shown(item, dice.code), int(is_shown))


@method(Kind.GRID)
def count(builder: Builder, holder: Value, wanted: Value) -> Value:
    item = holder.subject[0]
    if item.component.per_player and not holder.subject[1] and len(item.axes) > 1:
        wanted = builder.kept(wanted)
        return builder.expand(prelude.total_of, holder, macro(lambda own: count(builder, own, wanted)))
    return builder.expand(prelude.count, holder, comparing.equal_to(builder, wanted))

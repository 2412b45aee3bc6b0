"""Translates each kind of statement."""

import ast
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

from sim.model.texts import code_of
from sim.script.compiler.builder import (
    calling,
    expressions,
    indexing,
    items,
    list_methods,
    literals,
    looping,
    operators,
    patterns,
)
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.hints import require_result
from sim.script.compiler.builder.registry import Assignable, special
from sim.script.compiler.builder.statics import SEATS, Lazy, Macro
from sim.script.compiler.builder.values import NOTHING, POISON, Value, blank, tuple_of, whole
from sim.script.compiler.ir.code import FALSE, TRUE, Code, negation
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import If, Loop
from sim.script.compiler.ir.types import ENTRY, HANDLES, NUMBERS, Kind
from sim.script.runtime.basics import Fault

_CHANGES_CONSTANTS = "Values at the top of a file are constants. Keep what changes in a Counter."
_REFUSED = {
    ast.Global: _CHANGES_CONSTANTS,
    ast.Nonlocal: _CHANGES_CONSTANTS,
    ast.FunctionDef: "Move this function to the top level of the file, and pass it what it needs.",
    ast.ClassDef: "Move this class to the top level of the file, and make it a dataclass or a NamedTuple.",
    ast.Import: "Move the import to the top of the file.",
    ast.ImportFrom: "Move the import to the top of the file.",
    ast.Try: "A script cannot use try. Test first, as in `if game.deck:`.",
    ast.With: "A script cannot use with. Read files in the card list, or at the top of the file.",
    ast.Raise: 'A script cannot use raise. To stop the run, write: assert False, "why".',
}
# A longer chain of `elif` is laid out in a row, since Python limits how deep branches may lie.
_MOST_NESTED_BRANCHES = 8


def statement(builder: Builder, node: ast.stmt) -> None:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
            pass
        case ast.Expr():
            _for_its_effect(builder, node.value)
        case ast.Assign() | ast.AnnAssign():
            _assignment(builder, node.targets if isinstance(node, ast.Assign) else [node.target], node.value)  # type: ignore[arg-type]
        case ast.AugAssign():
            _update(builder, node)
        case ast.If():
            _branches(builder, node)
        case ast.For() | ast.While():
            _loop(builder, node)
        case ast.Break() | ast.Continue():
            to_leave, to_continue = builder.loops[-1]
            is_break = isinstance(node, ast.Break)
            builder.jump(to_leave if is_break else to_continue, is_break)
        case ast.Match():
            _match(builder, node)
        case ast.Assert():
            _assertion(builder, node)
        case ast.Delete():
            for target in node.targets:
                _delete(builder, target)
        case _:
            raise Refusal(_REFUSED.get(type(node), "A script cannot use this kind of statement."))


def _test(builder: Builder, node: ast.expr) -> Code:
    """What it guards is read even if it is refused."""
    with builder.noting_refusals():
        return expressions.test(builder, node)
    return POISON.code


def _branches(builder: Builder, node: ast.If) -> None:
    chain = [node]
    while len(chain[-1].orelse) == 1 and isinstance(following := chain[-1].orelse[0], ast.If):
        chain.append(following)
    if len(chain) <= _MOST_NESTED_BRANCHES:
        branch = builder.add(If(_test(builder, node.test)))
        for steps, body in ((branch.then, node.body), (branch.otherwise, node.orelse)):
            with builder.into(steps):
                builder.block(body)
        return
    with builder.inside(once := Loop(runs_once=True)):
        for link in chain:
            builder.line = link.lineno
            with builder.when(_test(builder, link.test)):
                builder.block(link.body)
                builder.jump(once)
        builder.block(chain[-1].orelse)
        builder.jump(once)


def _for_its_effect(builder: Builder, node: ast.expr) -> None:
    value = builder.value(node)
    if not isinstance(node, ast.Call | ast.NamedExpr | ast.IfExp | ast.BoolOp) and value.kind != Kind.UNKNOWN:
        hint = ""
        if isinstance(node, ast.Compare):
            hint = " To set something, write = and not ==."
        elif value.kind == Kind.STATIC:
            hint = " To call a function, add brackets."
        raise Refusal(f"This line does nothing.{hint}")


def _assignment(builder: Builder, targets: list[ast.expr], source: ast.expr) -> None:
    if any(isinstance(target, ast.Tuple | ast.List) for target in targets):
        # `_unpacked` sees to the outermost.
        _note_outlived(builder, getattr(source, "elts", [source]), targets)
    with builder.secret_if(any(_is_hidden_counter(builder, target) for target in targets)):
        value = builder.value(source)
    if len(targets) > 1 or not isinstance(targets[0], ast.Name):
        value = builder.kept(builder.storable(value))
    for target in targets:
        builder.assign(target, value)


def _note_outlived(builder: Builder, sources: Sequence[ast.AST], later: Sequence[ast.AST]) -> None:
    """A tuple only points to the names in it, so a list needs another name if `later` may take its own."""
    rebound = calling.assigned_names(later)
    rows = (own for source in sources for own in ast.walk(source) if isinstance(own, ast.Tuple | ast.List))
    builder.outlived_names |= {
        own for row in rows for own in row.elts if isinstance(own, ast.Name) and own.id in rebound
    }


def _is_hidden_counter(builder: Builder, target: ast.expr) -> bool:
    while isinstance(target, ast.Subscript):
        target = target.value
    item = builder.declared.inventory.items.get(target.attr) if isinstance(target, ast.Attribute) else None
    return bool(item and item.component.seen_by != "all")


def assign(builder: Builder, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        assign_name(builder, target.id, value)
    elif isinstance(target, ast.Tuple | ast.List):
        stars = [place for place, own in enumerate(target.elts) if isinstance(own, ast.Starred)]
        parts = _unpacked(builder, value, len(target.elts), stars[0] if stars else None)
        for inner, part in zip(target.elts, parts, strict=True):
            assign(builder, inner.value if isinstance(inner, ast.Starred) else inner, part)
    else:
        assert isinstance(target, ast.Attribute | ast.Subscript)
        indexing.assignable(builder, expressions.target_or_value(builder, target)).store(value)


def assign_name(builder: Builder, name: str, value: Value) -> None:
    scope = builder.scope
    while name not in scope.names and scope.parent:
        scope = scope.parent
    if isinstance(value.subject, Macro):
        raise Refusal("This function can be used only where it is written. Write one with def.")
    if isinstance(value.subject, Lazy) or value.subject == SEATS:
        value = builder.listed(value)
    require_result(value)
    key = (scope.path, name)
    if builder.version.variable_types.get(key, value.type) != value.type:
        value = builder.picked(value)
        _let_it_vary(builder, key)
    builder.widen(key, value.type)
    builder.store(builder.variable(key), value)


def _let_it_vary(builder: Builder, key: Any) -> None:
    """A variable that took no memory, since it held one function or constant dict, is to hold another."""
    known = builder.version.variable_types[key]
    builder.context.learn_type(builder.version.variable_types, key, builder.picked(blank(known)).type)


def _unpacked(builder: Builder, value: Value, count: int, star: int | None) -> list[Value]:
    """`star` is the place of the name that gathers the rest."""
    if value.kind == Kind.UNKNOWN:
        return [POISON] * count
    value = builder.present(value)
    if value.kind == Kind.UNION:
        return list(
            builder.by_case(value, lambda own: tuple_of(_unpacked(builder, own, count, star), ENTRY)).parts
        )
    if value.kind != Kind.TUPLE:
        return (
            literals.unpacked(builder, value, count)
            if star is None
            else _gathered(builder, builder.listed(value), count, star)
        )
    # One of the lists may be about to be replaced, as in a, b = b, a.
    variables = {own.code for own in builder.variables.values()}
    parts = [
        builder.copied(own) if own.kind == Kind.LIST and own.code in variables else own for own in value.parts
    ]
    parts = list(map(builder.kept, parts))
    if len(parts) != count if star is None else len(parts) < count - 1:
        raise Refusal(f"There are {count} names here, for {len(parts)} values.")
    if star is not None:
        gathered = slice(star, len(parts) - (count - 1 - star))
        parts[gathered] = [builder.listed(tuple_of(parts[gathered]))]
    return parts


def _gathered(builder: Builder, own: Value, count: int, star: int) -> list[Value]:
    with builder.when(items.count_of(own) < count - 1):
        builder.fail(Fault.UNPACKING, count - 1, items.count_of(own))
    after = count - 1 - star
    parts = [
        builder.kept(indexing.item_at(builder, own, whole(index)))
        for index in (*range(star), *range(-after, 0))
    ]
    parts.insert(star, indexing.part_of(builder, own, whole(star), whole(-after) if after else NOTHING))
    return parts


def _update(builder: Builder, node: ast.AugAssign) -> None:
    if isinstance(node.target, ast.Name):
        name = node.target.id
        target = Assignable(
            partial(expressions.name_value, builder, name), partial(assign_name, builder, name)
        )
    else:
        target = indexing.assignable(builder, expressions.target_or_value(builder, node.target))
    current = target.read()
    with builder.secret_if(target.is_secret):
        before, change = builder.operands([lambda: current, lambda: builder.value(node.value)])
    if before.kind == Kind.UNION:
        before = builder.narrowed(before, *(NUMBERS if change.kind in NUMBERS else HANDLES))
    if not _changes_in_place(builder, before, node.op, change):
        target.store(operators.binary(builder, before, node.op, change))


def _changes_in_place(builder: Builder, before: Value, node: ast.operator, change: Value) -> bool:
    """As in Python, `items += more` changes the list itself, under all its names."""
    if before.kind == Kind.ZONE:
        raise Refusal("A card is in one zone at a time: write card.move_to(zone).")
    if before.kind in (Kind.TUPLE, Kind.STATIC):
        builder.make_changeable(before.type)
    if before.kind not in (Kind.LIST, Kind.DICT) or before.type.is_frozen:
        return False
    before, sign = builder.present(before), operators.sign_of(node)
    # Python adds nothing but a tuple to a tuple.
    if before.type.is_frozen is None and (sign != "+" or change.type.is_frozen is not False):
        own, frozen = ("set", "frozenset") if before.type.is_set else ("list", "tuple")
        raise Refusal(
            f"This may be a {own}, which {sign}= changes, or a {frozen}, which it replaces. Keep to one of "
            f"them, or write a = a {sign} b."
        )
    if (handler := special(before, "update")) and handler(builder, before, sign, change):
        return True
    if sign == "+":
        list_methods.extend(builder, before, change)
    else:
        items.replace_items(builder, before, operators.binary(builder, before, node, change))
    return True


def _delete(builder: Builder, node: ast.expr) -> None:
    if not isinstance(node, ast.Subscript) or isinstance(node.slice, ast.Slice):
        raise Refusal("A script can use del only on one item of a list or a dict, as in del counts[key].")
    holder, index = builder.values([node.value, node.slice])
    if not (handler := special(holder := builder.present(holder), "delitem")):
        builder.make_changeable(holder.type)
        hint = " Move the card to another zone." if holder.kind == Kind.ZONE else ""
        raise Refusal(f"Nothing can be deleted from {holder.type}.{hint}")
    handler(builder, holder, index)


def _loop(builder: Builder, node: ast.For | ast.While) -> None:
    line, loop, was_read = builder.line, Loop(), False
    # With an `else`, a `break` must leave that too.
    whole_statement = Loop(runs_once=True) if node.orelse else loop

    def run_body(inner: Loop) -> None:
        nonlocal was_read
        was_read = True
        builder.loops.append((whole_statement, inner))
        builder.block(node.body)
        builder.loops.pop()
        builder.line = line

    def visit(item: Value, inner: Loop) -> None:
        with builder.noting_refusals():
            assign(builder, node.target, item)  # type: ignore[union-attr]
        run_body(inner)

    with builder.inside(whole_statement) if node.orelse else nullcontext():
        if isinstance(node, ast.For):
            _note_outlived(builder, [node.iter], [node.target, *node.body])
            with builder.noting_refusals():
                builder.iterate(builder.value(node.iter), visit, loop)
            if builder.context.reads_on and not was_read:
                builder.iterate(POISON, visit, loop)
        else:
            with builder.inside(loop):
                if (condition := _test(builder, node.test)) != TRUE:
                    builder.break_if(negation(condition), loop)
                run_body(loop)
            if not builder.scope.is_prelude:
                looping.limit_rounds(builder, loop)
        if node.orelse:
            builder.block(node.orelse)
            builder.jump(whole_statement)


def _match(builder: Builder, node: ast.Match) -> None:
    _note_outlived(builder, [node.subject], [case.pattern for case in node.cases])
    subject = builder.kept(builder.value(node.subject))
    with builder.inside(once := Loop(runs_once=True)):
        for case in node.cases:
            builder.line, fits, captured = case.pattern.lineno, POISON.code, dict[str, Value]()
            with builder.noting_refusals():
                fits, captured = patterns.tried(builder, subject, case.pattern)
            names = sorted(calling.assigned_names([case.pattern]))
            if fits == FALSE and names:
                # Nothing says what its names would hold. It may be meant for another call's arguments.
                continue
            with nullcontext() if fits == TRUE else builder.when(fits):
                for name in names:
                    with builder.noting_refusals():
                        assign_name(builder, name, captured.get(name, POISON))
                with builder.when(_test(builder, case.guard)) if case.guard else nullcontext():
                    builder.block(case.body)
                    builder.jump(once)
        builder.jump(once)


def _assertion(builder: Builder, node: ast.Assert) -> None:
    message = code_of(str(node.msg.value) if isinstance(node.msg, ast.Constant) else "")
    if (condition := expressions.test(builder, node.test)) == FALSE:
        # The loop never comes round, but it shows that nothing follows, not even a return of None.
        with builder.inside(Loop(runs_once=True)):
            builder.fail(Fault.ASSERTION, 0, message)
    else:
        with builder.when(negation(condition)):
            builder.fail(Fault.ASSERTION, 0, message)

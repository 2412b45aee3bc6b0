"""Changes a user's function before numba works out its types."""

import math
from typing import Any

from numba import types
from numba.core import analysis, ir, ir_utils
from numba.extending import intrinsic

_COMPUTING_BUILT_INS = (abs, divmod, max, min, pow, range, round)
_COMPUTING_CALLS = (*_COMPUTING_BUILT_INS, *filter(callable, vars(math).values()))
_BINARY = ("binop", "inplace_binop")
_NOT_ARITHMETIC = ("is_", "is_not", "contains", "not_")


@intrinsic(prefer_literal=True)
def widen(_typing: Any, value: Any) -> Any:
    """A number as Python would hold it. numba keeps two unsigned bytes unsigned, so that 3 − 5 is huge."""
    wide = value
    if isinstance(value, types.Integer) and value.bitwidth < 64:
        wide = types.int64
    elif value == types.float32:
        wide = types.float64

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        if context.enable_nrt:
            context.nrt.incref(builder, value, values[0])
        return context.cast(builder, values[0], value, wide)

    return wide(value), emit


@intrinsic(prefer_literal=True)
def require_assigned(_typing: Any, is_assigned: Any, name: Any) -> Any:
    """Marks where the lowering checks a variable. numba itself reads an unassigned one as 0."""
    return types.none(is_assigned, name), lambda context, *_: context.get_dummy_value()


def called_function(function_ir: Any, call: Any) -> Any:
    """The Python object that a call refers to, if it is a global or a member of a module."""

    def resolve(variable: Any) -> Any:
        definition = ir_utils.guard(ir_utils.get_definition, function_ir, variable)
        if isinstance(definition, ir.Global | ir.FreeVar):
            return definition.value
        if isinstance(definition, ir.Expr) and definition.op == "getattr":
            return getattr(resolve(definition.value), definition.attr, None)
        return None

    return resolve(call.func)


class _Block:
    """Rebuilds a block's body, with new statements before the old ones."""

    def __init__(self, block: Any) -> None:
        self.scope, self.statements = block.scope, block.body
        self.body: list[Any] = []
        block.body = self.body

    def add(self, value: Any, location: Any, target: Any = None) -> Any:
        target = target or self.scope.make_temp(location)
        self.body.append(ir.Assign(value, target, location))
        return target

    def call(self, function: Any, arguments: list[Any], location: Any) -> Any:
        callee = self.add(ir.Global(function.__name__, function, location), location)
        return self.add(ir.Expr.call(callee, arguments, (), location), location)


def widen_operands(function_ir: Any) -> None:
    for block in map(_Block, function_ir.blocks.values()):
        for statement in block.statements:
            if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr):
                _widen_expression(function_ir, block, statement.value)
            block.body.append(statement)
    function_ir._definitions = ir_utils.build_definitions(function_ir.blocks)


def _widen_expression(function_ir: Any, block: _Block, expression: Any) -> None:
    def widened(operand: Any) -> Any:
        definition = ir_utils.guard(ir_utils.get_definition, function_ir, operand)
        # Constants and the results of arithmetic are wide already, and each call costs time to compile.
        if isinstance(definition, ir.Const) or getattr(definition, "op", "") in _BINARY:
            return operand
        return block.call(widen, [operand], expression.loc)

    if expression.op in _BINARY and expression.fn.__name__ not in _NOT_ARITHMETIC:
        expression.lhs, expression.rhs = widened(expression.lhs), widened(expression.rhs)
    elif expression.op == "unary" and expression.fn.__name__ not in _NOT_ARITHMETIC:
        expression.value = widened(expression.value)
    elif expression.op == "call":
        function = called_function(function_ir, expression)
        if any(function is known for known in _COMPUTING_CALLS):
            expression.args = list(map(widened, expression.args))


def guard_unassigned_variables(function_ir: Any) -> None:
    """Give a flag to each variable that some path reads without assigning, and check it at each reading."""
    blocks = function_ir.blocks
    first = blocks[min(blocks)]
    doubtful = sorted(name for name in _read_before_assigned(blocks) if name[0].isalpha() or name[0] == "_")
    if not doubtful:
        return
    flags = {name: first.scope.make_temp(first.loc) for name in doubtful}
    for original in blocks.values():
        block = _Block(original)
        if original is first:
            for flag in flags.values():
                block.add(ir.Const(False, first.loc), first.loc, flag)
        for statement in block.statements:
            is_assignment, location = isinstance(statement, ir.Assign), statement.loc
            for variable in variables_read(statement):
                if variable.name in flags:
                    name = block.add(ir.Const(variable.unversioned_name, location), location)
                    block.call(require_assigned, [flags[variable.name], name], location)
            block.body.append(statement)
            if is_assignment and statement.target.name in flags:
                block.add(ir.Const(True, location), location, flags[statement.target.name])
    function_ir._definitions = ir_utils.build_definitions(blocks)


def _read_before_assigned(blocks: Any) -> set[str]:
    """The variables that are live on entry. numba's own liveness leaves out those with no value yet."""
    uses = analysis.compute_use_defs(blocks)
    live = {label: set(uses.usemap[label]) for label in blocks}
    has_grown = True
    while has_grown:
        size = sum(map(len, live.values()))
        for label in sorted(blocks, reverse=True):
            for successor in blocks[label].terminator.get_targets():
                live[label] |= live[successor] - uses.defmap[label]
        has_grown = sum(map(len, live.values())) > size
    return live[min(blocks)]


def variables_read(statement: Any) -> list[Any]:
    if not isinstance(statement, ir.Assign):
        return statement.list_vars()
    if isinstance(statement.value, ir.Var):
        return [statement.value]
    return statement.value.list_vars() if isinstance(statement.value, ir.Expr) else []

"""Where a function's values come from and where they go, which decides what must be checked."""

from collections.abc import Iterator
from typing import Any

from numba.core import ir, ir_utils

from sim.engine import native
from sim.engine.checks.rewriting import called_function, variables_read, widen

# The lowest 64 bits of these operations' results depend only on the lowest 64 bits of their operands.
_MODULAR = {"add", "sub", "mul", "lshift", "or_", "xor", "neg", "invert"}
_SIGNED = {"lt", "le", "gt", "ge", "floordiv", "truediv", "mod", "rshift"}


def operation_of(expression: Any) -> str:
    """The name of an operator, such as "add" for both + and +=; "" for any other expression."""
    if getattr(expression, "op", "") not in ("binop", "inplace_binop", "unary"):
        return ""
    return (expression.immutable_fn if expression.op == "inplace_binop" else expression.fn).__name__


class Flow:
    def __init__(self, function_ir: Any) -> None:
        self._ir = function_ir
        self._readers: dict[str, list[Any]] = {}
        for block in function_ir.blocks.values():
            for statement in block.body:
                for variable in () if isinstance(statement, ir.Del) else variables_read(statement):
                    self._readers.setdefault(variable.name, []).append(statement)

    def keeps_only_low_bits(self, variable: Any) -> bool:
        """Whether a result is only ever masked, as in (hash * 31 + card) & 0xFFFF. It may then overflow."""
        return all(self._is_masking(use) for use in self._uses(variable, _MODULAR))

    def needs_its_sign(self, variable: Any) -> bool:
        """Whether a set of bits is later treated as a number. Masking after a shift hides the sign again."""
        return any(
            operation_of(getattr(use, "value", None)) in _SIGNED
            and not (operation_of(use.value) == "rshift" and self.keeps_only_low_bits(use.target))
            for use in self._uses(variable, {"and_", "or_", "xor"})
        )

    def is_only_copied(self, variable: Any) -> bool:
        return all(isinstance(use, ir.SetItem | ir.StaticSetItem) for use in self._uses(variable, set()))

    def definition(self, variable: Any) -> Any:
        return ir_utils.guard(ir_utils.get_definition, self._ir, variable)

    def name_of(self, variable: Any) -> str:
        """An array or a record as the user wrote it, such as state.board."""
        if not variable.is_temp:
            return variable.unversioned_name
        definitions = self._ir._definitions.get(variable.name, [None])
        match definitions[0]:
            case ir.Var() as other:
                return self.name_of(other)
            case ir.Global() | ir.FreeVar() as constant:
                return constant.name
            case ir.Expr(op="getattr") as field:
                return f"{self.name_of(field.value)}.{field.attr}"
            case ir.Expr(op="getitem" | "static_getitem") as item:
                return f"{self.name_of(item.value)}[…]"
        return "this array"

    def _uses(self, variable: Any, through: set[str]) -> Iterator[Any]:
        """The statements that a value reaches, following copies and the operations in `through`."""
        seen, waiting = {variable.name}, [variable.name]
        while waiting:
            for statement in self._readers.get(waiting.pop(), ()):
                is_passed_on = isinstance(statement, ir.Assign) and (
                    isinstance(statement.value, ir.Var)
                    or operation_of(statement.value) in through
                    or self._callee(statement) is widen
                )
                if not is_passed_on:
                    yield statement
                elif statement.target.name not in seen:
                    seen.add(statement.target.name)
                    waiting.append(statement.target.name)

    def _is_masking(self, statement: Any) -> bool:
        if not isinstance(statement, ir.Assign):
            return False
        callee = self._callee(statement)
        return operation_of(statement.value) == "and_" or any(callee is known for known in native.WRAPPING)

    def _callee(self, statement: Any) -> Any:
        is_call = getattr(statement.value, "op", "") == "call"
        return called_function(self._ir, statement.value) if is_call else None

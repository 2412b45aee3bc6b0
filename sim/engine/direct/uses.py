"""Where a script's result goes, which decides what must be checked. `checks/flow.py` asks numba's form."""

import ast
from collections import defaultdict
from collections.abc import Iterator

# The lowest 64 bits of these operations' results depend only on the lowest 64 bits of their operands.
_MODULAR = (ast.Add, ast.Sub, ast.Mult, ast.LShift, ast.BitOr, ast.BitXor, ast.USub, ast.Invert)
_BITWISE = (ast.BitAnd, ast.BitOr, ast.BitXor)
_SIGNED = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.FloorDiv, ast.Div, ast.Mod, ast.RShift)


class Uses:
    def __init__(self, definition: ast.FunctionDef) -> None:
        self._parents: dict[ast.AST, ast.AST] = {}
        self._readings: dict[str, list[ast.AST]] = defaultdict(list)
        self._masks = False
        for node in ast.walk(definition):
            self._parents |= dict.fromkeys(ast.iter_child_nodes(node), node)
            self._masks |= isinstance(node, ast.BitAnd)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                self._readings[node.id].append(node)

    def keeps_only_low_bits(self, result: ast.AST) -> bool:
        """Whether it is only ever masked, as in (hash * 31 + card) & 0xFFFF. It may then overflow."""
        return self._masks and all(
            isinstance(_operator(use), ast.BitAnd) for use in self._of(result, _MODULAR)
        )

    def needs_its_sign(self, result: ast.AST) -> bool:
        """Whether a set of bits is later treated as a number. Masking after a shift hides the sign again."""
        return any(
            isinstance(_operator(use), _SIGNED)
            and not (isinstance(_operator(use), ast.RShift) and self.keeps_only_low_bits(use))
            for use in self._of(result, _BITWISE)
        )

    def _of(self, result: ast.AST, through: tuple[type, ...]) -> Iterator[ast.AST]:
        """The nodes that a value reaches, following variables and the operations in `through`."""
        waiting, followed = [result], set()
        while waiting:
            use = self._parents[waiting.pop()]
            if isinstance(use, ast.Assign) and isinstance(target := use.targets[0], ast.Name):
                waiting += [] if target.id in followed else self._readings[target.id]
                followed.add(target.id)
            elif isinstance(_operator(use), through):
                waiting.append(use)
            else:
                yield use


def _operator(node: ast.AST) -> ast.AST | None:
    return node.ops[0] if isinstance(node, ast.Compare) else getattr(node, "op", None)

"""From a kernel's Python source to LLVM's intermediate code.

An int is a signed word that wraps round, and a truth value is the int 0 or 1. An array is a bare
pointer. A named tuple is its fields, each by itself. A form either means what it means in plain
Python, or is refused by its line. What only a run can tell, `checked.py` raises on.
"""

import ast
import contextlib
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from llvmlite import ir

from tilework.native import instructions
from tilework.native.instructions import FLOAT, INT
from tilework.native.kernel import element_type

Value = Any  # a value of LLVM's, or a tuple of those

_ON_INTS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul"}
_ON_INTS |= {ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor"}
_ON_FLOATS = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_COMPARISONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<="}
_COMPARISONS |= {ast.Gt: ">", ast.GtE: ">="}


def type_of(kind: Any) -> Value:
    """For an annotation."""
    if kind in (int, bool, float):
        return FLOAT if kind is float else INT
    if isinstance(kind, type):
        return kind(*map(type_of, kind.__annotations__.values()))
    if (element := element_type(kind)).kind != "i" and element != "float64":
        raise TypeError(f"a kernel reads signed integers and doubles, not {element}")
    return (FLOAT if element.kind == "f" else ir.IntType(8 * element.itemsize)).as_pointer()


def leaves(value: Value) -> list[Any]:
    return (
        [leaf for part in value for leaf in leaves(part)] if isinstance(value, tuple) else [value]
    )


def rebuilt(like: Value, parts: Iterator[Any]) -> Value:
    """The inverse of `leaves`."""
    if not isinstance(like, tuple):
        return next(parts)
    return getattr(like, "_make", tuple)([rebuilt(part, parts) for part in like])


@contextlib.contextmanager
def _naming(statement: ast.stmt, function: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, KeyError, ValueError, AttributeError, NameError) as error:
        raise SyntaxError(f"line {statement.lineno} of {function}: {error}") from None


class Translation:
    """One function, added to a module that already has those that it calls."""

    def __init__(self, module: Any, function: Callable[..., Any], source: ast.FunctionDef) -> None:
        *kinds, result = function.__annotations__.values()
        with _naming(source, function.__name__):
            types = tuple(map(type_of, kinds))
        shape = ir.FunctionType(type_of(result or int), leaves(types))
        self.code = ir.Function(module, shape, function.__name__)
        self._globals: Mapping[str, Any] = function.__globals__
        self._variables: dict[str, Value] = {}
        self._locals = {*function.__code__.co_varnames}
        self._unset = set(self._locals)  # those that some way to this point leaves with no value
        self._loops: list[tuple[Any, Any]] = []  # where `continue` and `break` go
        self._entry = ir.IRBuilder(self.code.append_basic_block())
        self.builder = ir.IRBuilder(start := self.code.append_basic_block())
        for argument, value in zip(
            source.args.args, rebuilt(types, iter(self.code.args)), strict=True
        ):
            self._assign(ast.Name(argument.arg), value)
        self._run(source.body)
        self.builder.ret(shape.return_type(0))
        self._entry.branch(start)

    def _run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            with _naming(statement, self.code.name):
                self._statement(statement)

    def _statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self._value(value)
            case ast.Assign(targets, value):
                result = self._value(value)
                for target in targets:
                    self._assign(target, result)
            case ast.AugAssign(ast.Subscript(array, index), operator, value):
                self._assign(place := ast.Name(f"{id(index)} index"), self._value(index))
                element = ast.Subscript(array, place)
                self._assign(element, self._value(ast.BinOp(element, operator, value)))
            case ast.AugAssign(target, operator, value):
                self._assign(target, self._value(ast.BinOp(target, operator, value)))
            case ast.If(test, body, otherwise):
                self._either(
                    self._test(test), lambda: self._run(body), lambda: self._run(otherwise)
                )
            case ast.While(test, body, []):
                self._loop(lambda: self._test(test), lambda: self._run(body))
            case ast.For(target, ast.Call(ast.Name("range"), bounds), body, []):
                self._count(target, [self._value(bound) for bound in bounds], body)
            case ast.Return(value):
                result = self._value(value) if value else INT(0)
                self.builder.ret(self._as(self.code.ftype.return_type, result))
                self._go_to(None)
            case ast.Continue() | ast.Break():
                self.builder.branch(self._loops[-1][isinstance(statement, ast.Break)])
                self._go_to(None)
            case _:
                raise TypeError(f"a kernel cannot have {ast.unparse(statement)!r}")

    def _go_to(self, block: Any) -> None:
        """Go on writing in a block. With none, what follows is never reached."""
        self.builder.position_at_end(block or self.code.append_basic_block())
        self._unset = self._unset if block else set()

    def _either(
        self, test: Any, then: Callable[[], object], otherwise: Callable[[], object]
    ) -> None:
        before, after = self._unset, set[str]()
        with self.builder.if_else(test) as branches:
            for branch, write in zip(branches, (then, otherwise), strict=True):
                with branch:
                    self._unset = set(before)
                    write()
                    after |= self._unset
        self._unset = after

    def _loop(self, test: Callable[[], Any], body: Callable[[], None]) -> None:
        head, inside, after = (self.code.append_basic_block() for _ in range(3))
        self.builder.branch(head)
        self._go_to(head)
        self.builder.cbranch(test(), inside, after)
        self._go_to(inside)
        self._loops.append((head, after))
        before = set(self._unset)  # since the body may never run
        body()
        self._unset = before
        self.builder.branch(self._loops.pop()[0])
        self._go_to(after)

    def _count(self, target: ast.expr, bounds: list[Any], statements: list[ast.stmt]) -> None:
        first, end, step = [*([INT(0)] if len(bounds) == 1 else []), *bounds, INT(1)][:3]
        builder, counter = self.builder, self._entry.alloca(INT)
        if getattr(step, "constant", 1) == 0:
            raise ValueError("a range cannot have the step 0")
        builder.store(first, counter)

        def body() -> None:
            self._assign(target, at := builder.load(counter))
            builder.store(builder.add(at, step, flags=["nsw"]), counter)
            self._run(statements)

        def goes_on() -> Any:
            at, is_falling = builder.load(counter), self._compare("<", step, INT(0))
            return builder.select(
                is_falling, self._compare(">", at, end), self._compare("<", at, end)
            )

        self._loop(goes_on, body)

    def _assign(self, target: ast.expr, value: Value) -> None:
        """A variable keeps the type of its first value."""
        match target:
            case ast.Tuple(parts):
                for part, element in zip(parts, value, strict=True):
                    self._assign(part, element)
            case ast.Subscript(array, index):
                address = self.builder.gep(self._value(array), [self._value(index)], inbounds=True)
                instructions.store(self.builder, self._as(address.type.pointee, value), address)
            case ast.Name(name):
                self._unset.discard(name)
                if name not in self._variables:
                    slots = (self._entry.alloca(leaf.type) for leaf in leaves(value))
                    self._variables[name] = rebuilt(value, slots)
                for slot, leaf in zip(leaves(self._variables[name]), leaves(value), strict=True):
                    self.builder.store(self._as(slot.type.pointee, leaf), slot)
            case _:
                raise TypeError("a named tuple cannot change")

    def _as(self, kind: Any, value: Any) -> Any:
        if kind == value.type:
            return value
        if value.type != INT:
            raise TypeError(f"this needs {kind}, not {value.type}")
        return (
            self.builder.sitofp(value, kind) if kind == FLOAT else self.builder.trunc(value, kind)
        )

    def _test(self, node: ast.expr) -> Any:
        return self._compare("!=", self._value(node), INT(0))

    def _compare(self, sign: str, one: Any, other: Any) -> Any:
        if FLOAT in (one.type, other.type):
            # NaN differs from everything, and is in no other relation to anything.
            compare = self.builder.fcmp_unordered if sign == "!=" else self.builder.fcmp_ordered
            return compare(sign, self._as(FLOAT, one), self._as(FLOAT, other))
        return self.builder.icmp_signed(sign, one, other)

    def _known(self, node: ast.expr) -> Any:
        """The Python object that a global name, or a module's name, stands for."""
        if isinstance(node, ast.Attribute):
            return getattr(self._known(node.value), node.attr)
        return eval(ast.unparse(node), dict(self._globals))

    def _variable(self, node: ast.expr) -> Value:
        """The slots of a variable, or of one of its fields. None for anything else."""
        if isinstance(node, ast.Attribute):
            return (whole := self._variable(node.value)) and getattr(whole, node.attr)
        name = node.id if isinstance(node, ast.Name) else ""
        if name in self._unset or (name in self._locals and name not in self._variables):
            raise NameError(f"{name} may have no value here")
        return self._variables.get(name)

    def _value(self, node: ast.expr) -> Value:
        builder = self.builder
        if slots := self._variable(node):
            return rebuilt(slots, map(builder.load, leaves(slots)))
        match node:
            case (
                ast.Constant()
                | ast.Name()
                | ast.Attribute()
                | ast.UnaryOp(ast.USub(), ast.Constant())
            ):
                number = self._known(node)
                return FLOAT(number) if isinstance(number, float) else INT(int(number))
            case ast.Tuple(parts):
                return tuple(map(self._value, parts))
            case ast.Subscript(array, index):
                address = builder.gep(self._value(array), [self._value(index)], inbounds=True)
                element = instructions.load(builder, address)
                return element if element.type == FLOAT else builder.sext(element, INT)
            case ast.BinOp(left, operator, right):
                return self._arithmetic(type(operator), self._value(left), self._value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return builder.zext(builder.not_(self._test(operand)), INT)
            case ast.UnaryOp(ast.Invert(), operand):
                return builder.not_(self._value(operand))
            case ast.UnaryOp(ast.USub(), operand):
                value = self._value(operand)
                return builder.fneg(value) if value.type == FLOAT else builder.neg(value)
            case ast.Compare(left, [sign], [right]):
                holds = self._compare(
                    _COMPARISONS[type(sign)], self._value(left), self._value(right)
                )
                return builder.zext(holds, INT)
            case ast.BoolOp(operator, [first, *others]):
                rest = ast.BoolOp(operator, others) if others[1:] else others[0]
                self._assign(known := ast.Name(f"{id(node)} first"), self._value(first))
                ways = (rest, known) if isinstance(operator, ast.And) else (known, rest)
                return self._value(ast.IfExp(known, *ways))
            case ast.IfExp(test, then, otherwise):
                chosen = ast.Name(f"{len(self.code.blocks)} chosen")
                arms = (
                    lambda arm=arm: self._assign(chosen, self._value(arm))
                    for arm in (then, otherwise)
                )
                self._either(self._test(test), *arms)
                return self._value(chosen)
            case ast.Call(function, arguments, []):
                return self._call(self._known(function), list(map(self._value, arguments)))
        raise TypeError(f"a kernel cannot have {ast.unparse(node)!r}")

    def _arithmetic(self, operator: Any, left: Any, right: Any) -> Any:
        builder = self.builder
        if operator is ast.Div or FLOAT in (left.type, right.type):
            return getattr(builder, _ON_FLOATS[operator])(
                self._as(FLOAT, left), self._as(FLOAT, right)
            )
        if operator in _ON_INTS:
            return getattr(builder, _ON_INTS[operator])(left, right)
        if operator in (ast.LShift, ast.RShift):
            return self._shifted(left, right, is_left=operator is ast.LShift)
        if getattr(right, "constant", 1) <= 0:
            raise ValueError("a divisor must be positive")
        # As in Python, a quotient is rounded down.
        rest = builder.srem(left, right)
        is_opposed = self._compare("<", builder.xor(rest, right), INT(0))
        borrow = builder.sext(builder.and_(is_opposed, self._compare("!=", rest, INT(0))), INT)
        if operator is ast.Mod:
            return builder.add(rest, builder.and_(borrow, right))
        return {ast.FloorDiv: builder.add}[operator](builder.sdiv(left, right), borrow)

    def _shifted(self, word: Any, places: Any, is_left: bool) -> Any:
        """The processor alone would take the places modulo 64."""
        if not 0 <= getattr(places, "constant", 0) < 64:
            raise ValueError("a shift must be by 0 to 63 places")
        builder, is_within = self.builder, self.builder.icmp_unsigned("<", places, INT(64))
        if is_left:
            return builder.select(is_within, builder.shl(word, places), INT(0))
        return builder.ashr(word, builder.select(is_within, places, INT(63)))

    def _call(self, function: Any, arguments: list[Value]) -> Value:
        builder, first = self.builder, arguments[0]
        if function in (min, max):
            for other in arguments[1:]:
                if FLOAT in (first.type, other.type):
                    first, other = self._as(FLOAT, first), self._as(FLOAT, other)
                is_better = self._compare("<" if function is min else ">", other, first)
                first = builder.select(is_better, other, first)
            return first
        if function in (math.log2, math.exp2, math.sqrt, math.ceil, math.floor):
            name = f"llvm.{function.__name__}.f64"
            real = instructions.call(builder, name, FLOAT, self._as(FLOAT, first))
            return builder.fptosi(real, INT) if function in (math.ceil, math.floor) else real
        if function is bool:
            return builder.zext(self._compare("!=", first, INT(0)), INT)
        if function in (int, float):
            is_cut = function is int and first.type == FLOAT
            return builder.fptosi(first, INT) if is_cut else self._as(type_of(function), first)
        if function in instructions.EMITTERS:
            return instructions.emit(builder, function, arguments)
        if isinstance(function, type):
            kinds, given = type_of(function), leaves(tuple(arguments))
            return rebuilt(kinds, map(self._as, leaves(kinds), given))
        callee = builder.module.get_global(function.__name__)
        pairs = zip(callee.ftype.args, leaves(tuple(arguments)), strict=True)
        return builder.call(callee, [self._as(*pair) for pair in pairs])

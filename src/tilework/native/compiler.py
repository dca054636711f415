"""Compiles one module's kernels with Numba, to object code. Only a child process imports this."""

import importlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from tilework.native import linking, loader, simd
from tilework.native.kernel import element_type
from tilework.runtime.saving import replacing

_I32 = ir.IntType(32)
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_rewrites": True}
Emitter = Callable[..., Any]


def _instruction(function: Any, result: Any, *arguments: Any) -> Callable[[Emitter], Emitter]:
    """Teach Numba `function`. An argument type of None is a constant, passed as a Python int."""

    def register(emit: Emitter) -> Emitter:
        def typer(*given: Any) -> Any:
            wanted = [kind or actual for kind, actual in zip(arguments, given, strict=True)]
            constants = [actual for kind, actual in zip(arguments, given, strict=True) if not kind]
            if all(isinstance(actual, types.IntegerLiteral) for actual in constants):
                return result(*wanted)
            return None

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            known = [
                getattr(kind, "literal_value", value)
                for kind, value in zip(signature.args, values, strict=True)
            ]
            return emit(builder, *known) or context.get_dummy_value()

        typer.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
        type_callable(function)(lambda _: typer)
        lower_builtin(function, types.VarArg(types.Any))(lower)
        return emit

    return register


def _address(builder: Any, array: Any, index: Any, width: int) -> Any:
    return builder.bitcast(builder.gep(array, [index]), ir.VectorType(_I32, width).as_pointer())


def _load(builder: Any, array: Any, index: Any, width: int) -> Any:
    return builder.load(_address(builder, array, index, width), align=4)


def _store(builder: Any, value: Any, array: Any, index: Any) -> None:
    builder.store(value, _address(builder, array, index, value.type.count), align=4)


def _pick(builder: Any, comparison: str, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_unsigned(comparison, a, b), a, b)


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    shape = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), values)


_ROWS, _INT, _FLOAT = types.CPointer(types.int32), types.int64, types.float64


@_instruction(simd.copy_lanes, types.none, _ROWS, _INT, _ROWS, _INT, None)
def _copy(builder: Any, target: Any, to: Any, source: Any, start: Any, width: int) -> None:
    _store(builder, _load(builder, source, start, width), target, to)


@_instruction(simd.transpose_lanes, types.none, _ROWS, _ROWS, types.CPointer(_INT))
def _transpose(builder: Any, target: Any, source: Any, starts: Any) -> None:
    size, half = simd.SQUARE, simd.SQUARE // 2
    places = [builder.load(builder.gep(starts, [_I32(at)])) for at in range(2 * size)]
    lines = [_load(builder, source, place, size) for place in places[size:]]
    zipped = [lane // 2 + lane % 2 * size for lane in range(size)]
    masks = [lines[0].type([lane + shift for lane in zipped]) for shift in (0, half)]
    for _ in range(half.bit_length()):  # each round moves one bit from the line to the lane
        pairs = zip(lines[:half], lines[half:], strict=True)
        lines = [builder.shuffle_vector(a, b, mask) for a, b in pairs for mask in masks]
    for line, place in zip(lines, places[:size], strict=True):
        _store(builder, line, target, place)


@_instruction(simd.add_residues, types.none, _ROWS, _INT, _INT, _INT, _ROWS, _INT, None)
def _add(builder: Any, rows: Any, to: Any, a: Any, b: Any, moduli: Any, at: Any, n: int) -> None:
    # Both are below the modulus, which is below 2**31, so the sum fits 32 bits.
    # Unsigned wrap-around makes the smaller of the two candidates the reduced one.
    total = builder.add(_load(builder, rows, a, n), _load(builder, rows, b, n))
    reduced = builder.sub(total, _load(builder, moduli, at, n))
    _store(builder, _pick(builder, "<", total, reduced), rows, to)


@_instruction(simd.add_logs, types.none, _ROWS, _INT, _INT, _INT, None)
def _add_logs(builder: Any, rows: Any, to: Any, a: Any, b: Any, width: int) -> None:
    def every(value: int) -> Any:
        return ir.Constant(ir.VectorType(_I32, width), [value] * width)

    x, y = _load(builder, rows, a, width), _load(builder, rows, b, width)
    high = _pick(builder, ">", x, y)
    gap = builder.sub(high, _pick(builder, "<", x, y))
    gap = _pick(builder, "<", gap, every(16 * simd.LOG_UNIT))
    rise = every(0)
    for height, slope in simd.LOG_CHORDS:
        line = builder.sub(every(height), builder.lshr(builder.mul(gap, every(slope)), every(8)))
        rise = builder.select(builder.icmp_signed(">", line, rise), line, rise)
    total = _pick(builder, "<", builder.add(high, rise), every(simd.LOG_CEILING))
    _store(builder, total, rows, to)


def _spread(builder: Any, value: Any, width: int) -> Any:
    vector = ir.VectorType(_I32, width)
    first = builder.insert_element(vector(None), builder.trunc(value, _I32), _I32(0))
    return builder.shuffle_vector(first, first, vector(None))


@_instruction(simd.scale_residues, types.none, _ROWS, _INT, _INT, _ROWS, _INT, _ROWS, _INT, None)
def _scale(builder: Any, *arguments: Any) -> None:
    rows, to, source, factors, at, moduli, lane, n = arguments
    wide, modulus = ir.VectorType(ir.IntType(64), n), _load(builder, moduli, lane, n)
    value = _load(builder, rows, source, n)
    scaled = _load(builder, factors, builder.add(at, at.type(simd.FACTOR_LANES)), n)
    product = builder.mul(builder.zext(value, wide), builder.zext(scaled, wide))
    quotient = builder.trunc(builder.lshr(product, wide([32] * n)), value.type)
    low = builder.mul(value, _load(builder, factors, at, n))
    left = builder.sub(low, builder.mul(quotient, modulus))
    _store(builder, _pick(builder, "<", left, builder.sub(left, modulus)), rows, to)


@_instruction(simd.shift_lanes, types.none, _ROWS, _INT, _INT, _INT, _INT, None)
def _shift(builder: Any, rows: Any, to: Any, source: Any, amount: Any, top: Any, n: int) -> None:
    total = builder.add(_load(builder, rows, source, n), _spread(builder, amount, n))
    _store(builder, _pick(builder, "<", total, _spread(builder, top, n)), rows, to)


@_instruction(simd.least_lanes, types.none, _ROWS, _INT, _INT, _INT, None)
def _least(builder: Any, rows: Any, to: Any, a: Any, b: Any, n: int) -> None:
    one, other = _load(builder, rows, a, n), _load(builder, rows, b, n)
    _store(builder, _pick(builder, "<", one, other), rows, to)


@_instruction(simd.add_cheapest, types.none, _ROWS, _INT, _INT, _INT, _INT, _INT, None)
def _add_cheapest(
    builder: Any, rows: Any, to: Any, a: Any, b: Any, ways: Any, modulus: Any, n: int
) -> None:
    costs = [_load(builder, rows, at, n) for at in (a, b)]
    least = _pick(builder, "<", *costs)
    counts = [_load(builder, rows, builder.add(at, ways), n) for at in (a, b)]
    kept = (
        builder.select(builder.icmp_unsigned("==", cost, least), count, least.type(None))
        for cost, count in zip(costs, counts, strict=True)
    )
    total = builder.add(*kept)
    reduced = _pick(builder, "<", total, builder.sub(total, _spread(builder, modulus, n)))
    _store(builder, least, rows, to)
    _store(builder, reduced, rows, builder.add(to, ways))


def _split_limb(builder: Any, total: Any, rows: Any, to: Any, carries: Any, at: int) -> None:
    """Add the carries at `at`, then store the limb and the new carries."""
    width, vector = total.type.count, total.type
    total = builder.add(total, _load(builder, carries, _I32(at), width))
    _store(builder, builder.and_(total, vector([2**simd.LIMB_BITS - 1] * width)), rows, to)
    _store(builder, builder.ashr(total, vector([simd.LIMB_BITS] * width)), carries, _I32(at))


@_instruction(simd.add_limb, types.none, _ROWS, _INT, _INT, _INT, _INT, _ROWS, None)
def _add_limb(
    builder: Any, rows: Any, to: Any, a: Any, b: Any, less: Any, carries: Any, n: int
) -> None:
    total = builder.add(_load(builder, rows, a, n), _load(builder, rows, b, n))
    _split_limb(builder, builder.sub(total, _spread(builder, less, n)), rows, to, carries, 0)


@_instruction(simd.restore_limb, types.none, _ROWS, _INT, _INT, _ROWS, None)
def _restore_limb(builder: Any, rows: Any, to: Any, more: Any, carries: Any, n: int) -> None:
    owed = builder.and_(_spread(builder, more, n), _load(builder, carries, _I32(0), n))
    _split_limb(builder, builder.add(_load(builder, rows, to, n), owed), rows, to, carries, n)


@_instruction(simd.prefetch, types.none, _ROWS, _INT)
def _prefetch(builder: Any, array: Any, index: Any) -> None:
    _prefetch_word(builder, array, index, 0)


@_instruction(simd.prefetch_word, types.none, types.CPointer(_INT), _INT, None)
def _prefetch_word(builder: Any, array: Any, index: Any, writing: int) -> None:
    address = builder.bitcast(builder.gep(array, [index]), ir.IntType(8).as_pointer())
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(writing), _I32(3), _I32(1))


@_instruction(simd.fused, _FLOAT, _FLOAT, _FLOAT, _FLOAT)
def _fused(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return _call(builder, "llvm.fma.f64", a.type, a, b, c)


@_instruction(simd.nearest, _FLOAT, _FLOAT)
def _nearest(builder: Any, value: Any) -> Any:
    return _call(builder, "llvm.rint.f64", value.type, value)


@_instruction(simd.trailing_zeros, _INT, _INT)
def _trailing_zeros(builder: Any, word: Any) -> Any:
    return builder.cttz(word, ir.IntType(1)(0))


@_instruction(simd.count_bits, _INT, _INT)
def _count_bits(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@_instruction(simd.shift_right, _INT, _INT, _INT)
def _shift_right(builder: Any, word: Any, places: Any) -> Any:
    return builder.lshr(word, places)


@_instruction(simd.extract_bits, _INT, _INT, _INT)
def _extract_bits(builder: Any, word: Any, mask: Any) -> Any:
    if "+bmi2" in loader.processor()[1]:
        return _call(builder, "llvm.x86.bmi.pext.64", word.type, word, mask)
    # Each bit must move right by the number of gaps below it. Round k moves by 2^k the bits whose
    # number of gaps has that binary digit, which is the parity of the gaps not yet accounted for.
    word, gaps = builder.and_(word, mask), builder.shl(builder.not_(mask), word.type(1))
    for power in range(6):
        odd = gaps
        for step in range(6):
            odd = builder.xor(odd, builder.shl(odd, word.type(1 << step)))
        word = _slide(builder, word, odd, 1 << power)
        gaps = builder.and_(gaps, builder.not_(odd))
    return word


def _slide(builder: Any, bits: Any, chosen: Any, places: int) -> Any:
    moving = builder.and_(bits, chosen)
    return builder.or_(builder.xor(bits, moving), builder.lshr(moving, bits.type(places)))


_SCALARS = {int: _INT, float: _FLOAT, bool: types.boolean, None: types.none}


def _numba_type(kind: Any) -> Any:
    if kind in _SCALARS:
        return _SCALARS[kind]
    if isinstance(kind, type) and issubclass(kind, tuple):
        fields = [_numba_type(field) for field in kind.__annotations__.values()]
        return types.BaseTuple.from_types(fields, kind)
    return types.CPointer(numba.from_dtype(element_type(kind)))


def _jitted(function: Callable[..., Any], inline: bool) -> Any:
    """Compiled for the one signature that its annotations give. Callers convert their arguments."""
    *arguments, result = map(_numba_type, function.__annotations__.values())
    bare = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(result(*arguments), forceinline=inline, **bare, **_OPTIONS)(function)


def _lower(kernel: Callable[..., Any]) -> Any:
    """One kernel as an LLVM module, with an entry point that takes its arguments as one block."""
    body = _jitted(kernel, inline=True)
    block = types.CPointer(types.Tuple(body.signatures[0]))
    entry = numba.cfunc(_INT(block), **_OPTIONS)(lambda arguments: body(*arguments[0]))
    code = llvm.parse_assembly(entry.inspect_llvm())
    for symbol in (*code.functions, *code.global_variables):
        if symbol.name == entry.native_name:
            symbol.name = "tilework_" + body.__name__
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    return code


def compile_to_folder(name: str) -> None:
    """Leave a module's object code in the working folder, under the name that the cache uses."""
    module = importlib.import_module(name)
    path, kernels = Path(loader.file_name(name)), []
    for function, role in loader.FUNCTIONS[name]:
        if role == "kernel":
            kernels.append(function)
        else:
            setattr(module, function.__name__, _jitted(function, inline=role == "inlined"))
    code, *others = map(_lower, kernels)
    for other in others:
        code.link_in(other)
    machine = loader.target_machine()
    # With the helpers internal, LLVM sees that none can raise, and drops the calls into Python.
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(code, passes)
    outside = [f.name for f in code.functions if f.is_declaration and "llvm." not in f.name]
    if any(name.startswith(("Py", "numba", "NRT")) for name in outside):
        raise TypeError(f"a kernel allocates or raises: it calls {outside}")
    with replacing(path) as file:
        file.write(machine.emit_object(code))
    linking.link(path)

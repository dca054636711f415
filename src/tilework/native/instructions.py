"""The compiled forms of the operations in `simd.py`, as LLVM's intermediate code."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from tilework.native import loader, simd

INT, FLOAT, _I32 = ir.IntType(64), ir.DoubleType(), ir.IntType(32)
Emitter = Callable[..., Any]
_LANES = ir.VectorType(INT, simd.LANES)
_LEAST_LANE = f"llvm.vector.reduce.umin.v{simd.LANES}i64"
# Those that are one instruction. Each takes the builder, and then the operation's arguments.
EMITTERS: dict[Any, Emitter] = {
    simd.fused: lambda b, x, y, z: call(b, "llvm.fma.f64", FLOAT, x, y, z),
    simd.nearest: lambda b, value: call(b, "llvm.rint.f64", FLOAT, value),
    simd.trailing_zeros: lambda b, word: b.cttz(word, ir.IntType(1)(0)),
    simd.count_bits: lambda b, word: b.ctpop(word),
    simd.shift_right: lambda b, word, places: b.lshr(word, places),
    simd.fetch_add: lambda b, words, at, n: b.atomic_rmw("add", b.gep(words, [at]), n, "acq_rel"),
    simd.fetch: lambda b, words, at: b.load_atomic(b.gep(words, [at]), "acquire", 8),
    simd.least_lane: lambda b, lanes: call(b, _LEAST_LANE, INT, lanes),
}


def _emits(function: Any) -> Callable[[Emitter], Emitter]:
    return lambda emitter: EMITTERS.setdefault(function, emitter)


def emit(builder: Any, function: Any, values: list[Any]) -> Any:
    """Some arguments must be constants, and the emitter gets those as Python's ints."""
    named = zip(list(function.__annotations__)[:-1], values, strict=True)
    known = (value.constant if name in ("width", "writing") else value for name, value in named)
    return EMITTERS[function](builder, *known)


def _accessing(instruction: Any, kind: Any) -> Any:
    """Tell LLVM that arrays of different elements never overlap."""
    element, node = getattr(kind, "element", kind), instruction.module.add_metadata
    instruction.align = getattr(element, "width", 64) // 8
    described = node([str(element), node(["arrays"]), INT(0)])
    instruction.set_metadata("tbaa", node([described, described, INT(0)]))
    return instruction


def load(builder: Any, address: Any) -> Any:
    return _accessing(builder.load(address), address.type.pointee)


def store(builder: Any, value: Any, address: Any) -> None:
    _accessing(builder.store(value, address), value.type)


def _address(builder: Any, array: Any, index: Any, width: int) -> Any:
    return builder.bitcast(builder.gep(array, [index]), ir.VectorType(_I32, width).as_pointer())


def _load(builder: Any, array: Any, index: Any, width: int) -> Any:
    return load(builder, _address(builder, array, index, width))


def _store(builder: Any, value: Any, array: Any, index: Any) -> None:
    store(builder, value, _address(builder, array, index, value.type.count))


def _pick(builder: Any, comparison: str, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_unsigned(comparison, a, b), a, b)


def call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    shape = ir.FunctionType(result, [value.type for value in values])
    callee = builder.module.globals.get(name) or ir.Function(builder.module, shape, name)
    return builder.call(callee, values)


@_emits(simd.copy_lanes)
def _copy(builder: Any, target: Any, to: Any, source: Any, start: Any, width: int) -> None:
    _store(builder, _load(builder, source, start, width), target, to)


@_emits(simd.transpose_lanes)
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


@_emits(simd.add_residues)
def _add(builder: Any, rows: Any, to: Any, a: Any, b: Any, moduli: Any, at: Any, n: int) -> None:
    # Both are below the modulus, which is below 2**31, so the sum fits 32 bits.
    # Unsigned wrap-around makes the smaller of the two candidates the reduced one.
    total = builder.add(_load(builder, rows, a, n), _load(builder, rows, b, n))
    reduced = builder.sub(total, _load(builder, moduli, at, n))
    _store(builder, _pick(builder, "<", total, reduced), rows, to)


@_emits(simd.add_logs)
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


@_emits(simd.scale_residues)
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


@_emits(simd.shift_lanes)
def _shift(builder: Any, rows: Any, to: Any, source: Any, amount: Any, top: Any, n: int) -> None:
    total = builder.add(_load(builder, rows, source, n), _spread(builder, amount, n))
    _store(builder, _pick(builder, "<", total, _spread(builder, top, n)), rows, to)


@_emits(simd.least_lanes)
def _least(builder: Any, rows: Any, to: Any, a: Any, b: Any, n: int) -> None:
    one, other = _load(builder, rows, a, n), _load(builder, rows, b, n)
    _store(builder, _pick(builder, "<", one, other), rows, to)


@_emits(simd.add_cheapest)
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


@_emits(simd.add_limb)
def _add_limb(
    builder: Any, rows: Any, to: Any, a: Any, b: Any, less: Any, carries: Any, n: int
) -> None:
    total = builder.add(_load(builder, rows, a, n), _load(builder, rows, b, n))
    _split_limb(builder, builder.sub(total, _spread(builder, less, n)), rows, to, carries, 0)


@_emits(simd.restore_limb)
def _restore_limb(builder: Any, rows: Any, to: Any, more: Any, carries: Any, n: int) -> None:
    owed = builder.and_(_spread(builder, more, n), _load(builder, carries, _I32(0), n))
    _split_limb(builder, builder.add(_load(builder, rows, to, n), owed), rows, to, carries, n)


@_emits(simd.prefetch)
@_emits(simd.prefetch_word)
def _prefetch(builder: Any, array: Any, index: Any, writing: int = 0) -> None:
    address = builder.bitcast(builder.gep(array, [index]), ir.IntType(8).as_pointer())
    call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(writing), _I32(3), _I32(1))


@_emits(simd.call_entry)
def _call_entry(builder: Any, address: Any, arguments: Any) -> Any:
    entry = builder.inttoptr(address, ir.FunctionType(INT, [arguments.type]).as_pointer())
    return builder.call(entry, [arguments])


@_emits(simd.extract_bits)
def _extract_bits(builder: Any, word: Any, mask: Any) -> Any:
    if "+bmi2" in loader.processor()[1]:
        return call(builder, "llvm.x86.bmi.pext.64", word.type, word, mask)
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


@_emits(simd.in_every_lane)
def _in_every_lane(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_LANES(None), word, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, simd.LANES)(None))


@_emits(simd.add_shared_bits)
def _add_shared_bits(builder: Any, counts: Any, words: Any, at: Any, word: Any) -> Any:
    own = load(builder, builder.bitcast(builder.gep(words, [at]), _LANES.as_pointer()))
    shared = builder.and_(own, _in_every_lane(builder, word))
    return builder.add(counts, call(builder, f"llvm.ctpop.v{simd.LANES}i64", _LANES, shared))


@_emits(simd.lower_keys)
def _lower_keys(builder: Any, keys: Any, counts: Any, first: Any, chosen: Any) -> Any:
    places = builder.add(_in_every_lane(builder, first), _LANES(list(range(simd.LANES))))
    new = builder.or_(builder.shl(counts, _LANES([simd.KEY_BITS] * simd.LANES)), places)
    flags = builder.trunc(chosen, ir.IntType(simd.LANES))
    is_chosen = builder.bitcast(flags, ir.VectorType(ir.IntType(1), simd.LANES))
    return builder.select(is_chosen, _pick(builder, "<", keys, new), keys)

"""Single machine instructions that Numba has no name for."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

BLOCK_BYTES = 32
_intrinsic: Any = intrinsic


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [arguments[1]])


def _popcount(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


def _lowest_bit(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.int64), generate


def _atomic_add(typing_context: Any, array: Any, index: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        return builder.atomic_rmw("add", address, arguments[2], "seq_cst")

    return types.int64(array, types.int64, types.int64), generate


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, word = cgutils.voidptr_t, ir.IntType(32)
        address = builder.bitcast(_address(context, builder, signature, arguments), pointer)
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


def _count_below(typing_context: Any, array: Any, index: Any, bound: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes, first = ir.VectorType(ir.IntType(32), 16), ir.IntType(32)(0)
        address = _address(context, builder, signature, arguments)
        values = builder.load(builder.bitcast(address, lanes.as_pointer()), align=4)
        bounds = builder.insert_element(lanes(None), arguments[2], first)
        bounds = builder.shuffle_vector(bounds, bounds, lanes(None))
        mask = builder.bitcast(builder.icmp_signed("<", values, bounds), ir.IntType(16))
        return builder.ctpop(builder.zext(mask, ir.IntType(64)))

    return types.int64(array, types.int64, types.int32), generate


def _copy_block(typing_context: Any, target: Any, at: Any, source: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        to, start = (_address(context, builder, signature, x) for x in (arguments, arguments[2:]))
        cgutils.raw_memcpy(builder, to, start, cgutils.intp_t(BLOCK_BYTES), 1)
        return context.get_dummy_value()

    return types.void(target, types.int64, target, types.int64), generate


def _loader(bits: int) -> Any:
    def load(typing_context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            pointer = builder.inttoptr(arguments[0], ir.IntType(bits).as_pointer())
            return builder.zext(builder.load(pointer, align=1), ir.IntType(64))

        return types.int64(types.int64), generate

    return _intrinsic(load)


# Bitset words are int64 throughout: uint64 turns into a float when it meets a signed integer.
popcount = _intrinsic(_popcount)
lowest_bit = _intrinsic(_lowest_bit)
atomic_add = _intrinsic(_atomic_add)  # returns the value before; adding 0 is an atomic read
prefetch = _intrinsic(_prefetch)
copy_block = _intrinsic(_copy_block)  # between arrays of bytes
count_below = _intrinsic(_count_below)  # among the 16 int32 from an index on
load_byte, load_word = _loader(8), _loader(64)  # from any address

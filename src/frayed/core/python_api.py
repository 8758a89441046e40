"""Functions of Python's stable C API, for kernels that hold the interpreter's lock.

A kernel knows an object by its `id`, and 0 stands for a failure. Python's loops spend some
50 ns on each item of a basket, several times what mining it takes.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_intrinsic: Any = intrinsic
_POINTER, _SIZE, _INT, _VOID = cgutils.voidptr_t, cgutils.intp_t, ir.IntType(32), ir.VoidType()
_WORD = ir.IntType(64)


def _declared(name: str, returns: ir.Type, *takes: ir.Type) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        passed = [
            builder.inttoptr(word, kind) if kind == _POINTER else builder.trunc(word, kind)
            for word, kind in zip(arguments, takes, strict=True)
        ]
        kind = ir.FunctionType(returns, takes)
        result = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), passed)
        if returns == _VOID:
            return _WORD(0)
        return (
            builder.ptrtoint(result, _WORD) if returns == _POINTER else builder.sext(result, _WORD)
        )

    # Numba reads the number of arguments from the function that types the call.
    typed = types.int64(*[types.int64] * len(takes)), generate
    by_arity = (
        lambda _: typed,
        lambda _, a: typed,
        lambda _, a, b: typed,
        lambda _, a, b, c: typed,
    )
    return _intrinsic(by_arity[len(takes)])


incref = _declared("Py_IncRef", _VOID, _POINTER)
decref = _declared("Py_DecRef", _VOID, _POINTER)
pending_error = _declared("PyErr_Occurred", _POINTER)
clear_error = _declared("PyErr_Clear", _VOID)
type_of = _declared("PyObject_Type", _POINTER, _POINTER)  # a new reference
untrack = _declared("PyObject_GC_UnTrack", _VOID, _POINTER)
allocate = _declared("PyType_GenericAlloc", _POINTER, _POINTER, _SIZE)
as_integer = _declared("PyLong_AsSsize_t", _SIZE, _POINTER)
as_utf8 = _declared(
    "PyUnicode_AsUTF8AndSize", _POINTER, _POINTER, _POINTER
)  # stores the size there
new_list = _declared("PyList_New", _POINTER, _SIZE)
append = _declared("PyList_Append", _INT, _POINTER, _POINTER)
list_size = _declared("PyList_Size", _SIZE, _POINTER)
tuple_size = _declared("PyTuple_Size", _SIZE, _POINTER)
# Getting an item borrows a reference, and setting one gives a reference away.
list_item = _declared("PyList_GetItem", _POINTER, _POINTER, _SIZE)
tuple_item = _declared("PyTuple_GetItem", _POINTER, _POINTER, _SIZE)
set_list_item = _declared("PyList_SetItem", _INT, _POINTER, _SIZE, _POINTER)
set_tuple_item = _declared("PyTuple_SetItem", _INT, _POINTER, _SIZE, _POINTER)

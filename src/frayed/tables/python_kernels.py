"""Makes Python's lists and tuples. Each kernel returns whether memory sufficed.

Objects come and go in arrays of objects, which a kernel sees as integers. What is made here
holds only plain values, so it is hidden from the collector of cycles, which would otherwise take
longer to walk over it than it takes to make.
"""

from frayed.core import python_api as api
from frayed.core.arrays import Codes, Ints
from frayed.core.compiler import locked_kernel


@locked_kernel
def fill_lists(target: Ints, offsets: Ints, codes: Codes, values: Ints) -> bool:
    """Each list holds the values that a row's codes name."""
    for row in range(len(target)):
        own = codes[offsets[row] : offsets[row + 1]]
        made = api.new_list(len(own))
        if not made:
            api.clear_error()
            return False
        for at in range(len(own)):
            api.incref(values[own[at]])
            api.set_list_item(made, at, values[own[at]])
        api.untrack(made)
        api.decref(target[row])
        target[row] = made
    return True


@locked_kernel
def fill_tuples(target: Ints, kind: int, columns: Ints) -> bool:
    """Each tuple has the type `kind`, and a value from each line of `columns`."""
    for row in range(len(target)):
        made = api.allocate(kind, len(columns))
        if not made:
            api.clear_error()
            return False
        for place in range(len(columns)):
            api.incref(columns[place, row])
            api.set_tuple_item(made, place, columns[place, row])
        api.untrack(made)
        api.decref(target[row])
        target[row] = made
    return True

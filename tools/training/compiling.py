"""Numba, set up to compile the bot's own feature code along with the trainer's."""

from collections.abc import Callable
from inspect import isfunction
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit, types
from numba.extending import intrinsic, overload_method, register_jitable
from numpy.typing import NDArray

from engine.bots.hard import features, kinds, reading

F = TypeVar("F", bound=Callable[..., Any])
Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

# For functions that allocate nothing: counting references to arrays would be most of their work.
_LEAN: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


def compiled(function: F) -> F:
    return cast(F, njit(fastmath=True, error_model="numpy")(function))


def lean(function: F) -> F:
    return cast(F, njit(fastmath=True, **_LEAN)(function))


def inlined(function: F) -> F:
    """A lean function cannot return a slice."""
    return cast(F, njit(inline="always")(function))


@intrinsic
def _ctpop(_: Any, number: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, values: builder.ctpop(values[0])


_count_bits: Any = _ctpop
overload_method(types.Integer, "bit_count")(lambda number: lambda number: _count_bits(number))
for _module in (kinds, reading, features):
    for _value in vars(_module).values():
        if isfunction(_value) and _value.__module__ == _module.__name__:
            register_jitable(**_LEAN)(_value)

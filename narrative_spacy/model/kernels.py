"""Compiling with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """`function` compiled by Numba, and cached on disk if there is a writable folder for that."""
    try:
        return cast(Function, njit(cache=True, nogil=True)(function))
    except RuntimeError:  # a read-only install, and no home folder
        return cast(Function, njit(nogil=True)(function))

"""Kernels that allocate nothing, and so can do without Numba's reference counts.

Each count is an atomic operation, and taking a slice or passing an array makes one. In a search
that spends a hundred nanoseconds on a concept, they would cost more than the search.
"""

from typing import Any, cast

import numba
import numpy as np

from fcakg.jit import F

#: Inside a kernel. An unsigned index spares the test for a negative one, and a constant made signed
#: spares compiling the function that takes it a second time.
unsigned: Any = np.uint64
signed: Any = np.int64

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def bare_kernel(function: F) -> F:
    """Like `jit.kernel`, for a function that makes no array."""
    return cast(F, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))


def step(function: F) -> F:
    """A part of a bare kernel, compiled once and inlined as machine code."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))

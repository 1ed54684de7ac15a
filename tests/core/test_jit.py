"""What rests on Numba's private parts."""

import runpy

import numpy as np

from fcakg.core import jit

KERNEL = """
from fcakg.core.jit import kernel

@kernel
def double(x):
    return 2 * x
"""


def test_a_bare_kernel_counts_no_references_and_prefetches():
    @jit.step
    def second(words):
        return words[1:][0]

    def bits(words):
        jit.prefetch(words, 10**9)
        return jit.popcount(second(words)) + jit.lowest_bit(words[0])

    compiled = jit.numba.njit(**jit._BARE)(bits)
    assert compiled(np.array([8, 7], np.uint64)) == 6
    [code] = compiled.inspect_llvm().values()
    assert "llvm.prefetch" in code
    assert not compiled.overloads[compiled.signatures[0]].target_context.enable_nrt


def test_a_cache_that_names_a_class_which_is_gone_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(jit.numba.config, "CACHE_DIR", str(tmp_path))
    (tmp_path / "double.py").write_text(KERNEL)

    def hits():
        double = runpy.run_path(str(tmp_path / "double.py"), run_name=__name__)["double"]
        assert double(4) == 8
        return sum(double.stats.cache_hits.values())

    assert (hits(), hits()) == (0, 1)
    [index] = tmp_path.rglob("*.nbi")
    assert b"Integer" in index.read_bytes()
    index.write_bytes(index.read_bytes().replace(b"Integer", b"Renamed"))
    assert (hits(), hits()) == (0, 1)

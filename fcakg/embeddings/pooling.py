"""How a sentence model makes one vector of its tokens', as sentence-transformers configures it."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from fcakg.core.files import read_text
from fcakg.embeddings.vectors import Vectors
from fcakg.errors import InputError

MODULES, SETTINGS = "modules.json", "1_Pooling/config.json"

#: Each mode's flag in the older spelling, and what it makes of texts × tokens × dimensions.
_MODES: dict[str, tuple[str, Callable[[Vectors], Any]]] = {
    "cls": ("cls_token", lambda x: x[:, 0]),
    "max": ("max_tokens", lambda x: x.max(axis=1)),
    "mean": ("mean_tokens", lambda x: x.mean(axis=1)),
    "mean_sqrt_len_tokens": ("mean_sqrt_len_tokens", lambda x: x.sum(axis=1) / x.shape[1] ** 0.5),
    "weightedmean": ("weightedmean_tokens", lambda x: np.average(x, 1, np.arange(x.shape[1]) + 1)),
    "lasttoken": ("lasttoken", lambda x: x[:, -1]),
}
_FLAGS = {f"pooling_mode_{flag}": mode for mode, (flag, _) in _MODES.items()}


@dataclass(frozen=True)
class Pooling:
    """The `modes` whose vectors are joined, and the `layers` after them, which cannot be run."""

    folder: Path
    modes: tuple[str, ...]
    layers: tuple[str, ...]
    #: What sets the vectors apart in the cache. Its files without one hold the first token's
    #: vectors where `pooling_mode_cls_token` is set, and else the means.
    variant: str

    @classmethod
    def of(cls, folder: Path) -> Self:
        """What a model's folder states. If it states nothing, that is the mean."""
        modules = {m["type"].rpartition(".")[2]: m["path"] for m in _json(folder / MODULES, [])}
        layers = tuple(sorted(modules.keys() - {"Transformer", "Pooling", "Normalize"}))
        file = folder / modules["Pooling"] / "config.json" if "Pooling" in modules else None
        if file and not file.is_file():
            raise InputError(f"is missing, and {MODULES} says that it has the pooling", file=file)
        settings = _json(file or folder / SETTINGS, {})
        stated = settings.get("pooling_mode")
        if not stated:
            flags = [key for key, on in settings.items() if on and key.startswith("pooling_mode_")]
            stated = [mode for flag, mode in _FLAGS.items() if flag in flags]
            stated += [flag for flag in flags if flag not in _FLAGS]
        modes = tuple([stated.lower()] if isinstance(stated, str) else stated or ["mean"])
        for mode in modes:
            if mode not in _MODES:
                raise InputError(
                    f"the pooling {mode!r} is not among {', '.join(_MODES)}", file=folder
                )
        first_token = _json(folder / SETTINGS, {}).get("pooling_mode_cls_token")
        is_plain = modes + layers == (("cls",) if first_token else ("mean",))
        return cls(folder, modes, layers, "" if is_plain else " ".join(modes + layers))

    def __call__(self, tokens: Vectors) -> Vectors:
        if self.layers:
            raise InputError(
                f"its {self.layers[0]} layer is not part of the ONNX network; choose another model",
                file=self.folder,
            )
        return np.hstack([_MODES[mode][1](tokens) for mode in self.modes])


def _json(file: Path, absent: Any) -> Any:
    return json.loads(read_text(file)) if file.is_file() else absent

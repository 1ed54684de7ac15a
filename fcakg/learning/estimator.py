"""What the estimators for scikit-learn share: their input is a list of entities."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from fcakg.errors import InputError, require

if TYPE_CHECKING:

    class _Base:
        def __sklearn_tags__(self) -> Any: ...

    class ClassifierMixin: ...

    class TransformerMixin: ...

else:
    _base = require("sklearn.base", "ml")
    _Base, ClassifierMixin = _base.BaseEstimator, _base.ClassifierMixin
    TransformerMixin = _base.TransformerMixin


class EntityEstimator(_Base):
    """An estimator whose X names entities of its graph."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags

    def _check_fitted(self) -> None:
        require("sklearn.utils.validation", "ml").check_is_fitted(self)


def listed(entities: Any) -> list[object]:
    """The entities of an X, in order."""
    # `fit_transform` reads X twice, and would find an iterator empty.
    if not isinstance(entities, str | Iterator) and hasattr(entities, "__iter__"):
        table = np.asarray(entities if hasattr(entities, "shape") else list(entities), object)
        if table.size == len(table):
            return list(table.ravel())
    raise InputError("X must be a list of entities, or a table with one column of them")

"""The paper's neural network: ReLU layers with dropout and a softmax, trained by Adam."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from fcakg.core.bits import Mask
from fcakg.embeddings import Vectors

#: The width and the dropout of each hidden layer, as the paper gives them.
TOPOLOGICAL = ((4, 0.2), (2, 0.15))
TEXTUAL = ((128, 0.3), (64, 0.25), (32, 0.2), (8, 0.15))

_BATCH = 128
_RATE = 0.002
_MOST_STEPS = 10_000
#: The validation loss is checked every so many steps, and may fail to improve so many times.
_ROUND, _PATIENCE = 50, 8


class Network:
    """All weights and biases are views of one vector, so that a step of Adam is a few calls."""

    def __init__(self, inputs: int, hidden: Sequence[tuple[int, float]], seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._dropouts = [dropout for _, dropout in hidden]
        self._shapes = list(pairwise([inputs, *(width for width, _ in hidden), 2]))
        self.parameters = np.zeros(sum((a + 1) * b for a, b in self._shapes), np.float32)
        self._layers = list(self._split(self.parameters))
        for weights, biases in self._layers:
            weights[:] = self._random.normal(0, np.sqrt(1 / len(weights)), weights.shape)
            # With two units in a layer, both must start alive.
            biases[:] = 0.5 if len(biases) <= 4 else 0

    def fit(self, rows: Vectors, labels: Mask, held_rows: Vectors, held_labels: Mask) -> None:
        """Train until the loss on the held-out rows stops falling, and keep the best weights."""
        mean, square = np.zeros_like(self.parameters), np.zeros_like(self.parameters)
        best, lowest, stale = self.parameters.copy(), np.inf, 0
        for step in range(1, _MOST_STEPS + 1):
            batch = self._random.integers(len(rows), size=_BATCH)
            gradient = self.gradient(rows[batch], labels[batch])
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            rate = _RATE * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
            self.parameters -= rate * mean / (np.sqrt(square) + 1e-7)
            if step % _ROUND == 0:
                stale += 1
                if (loss := self.loss(held_rows, held_labels)) < lowest - 1e-5:
                    best, lowest, stale = self.parameters.copy(), loss, 0
                if stale == _PATIENCE:
                    break
        self.parameters[:] = best

    def predict(self, rows: Vectors) -> Mask:
        """Whether each row is more likely polysemous than not."""
        return np.asarray(self._forward(rows, training=False)[-1][:, 1] > 0.5)

    def loss(self, rows: Vectors, labels: Mask) -> float:
        """The mean cross-entropy."""
        output = self._forward(rows, training=False)[-1]
        return float(-np.log(np.where(labels, output[:, 1], output[:, 0]) + 1e-9).mean())

    def gradient(self, rows: Vectors, labels: Mask) -> Vectors:
        """The gradient of the loss under one draw of dropout."""
        *inputs, output = self._forward(rows, training=True)
        gradient = np.empty_like(self.parameters)
        error = (output - np.column_stack([~labels, labels])) / len(rows)
        for layer, (weights, biases) in reversed(list(enumerate(self._split(gradient)))):
            weights[:], biases[:] = inputs[layer].T @ error, error.sum(axis=0)
            if layer:
                error = error @ self._layers[layer][0].T * (inputs[layer] > 0)
                error /= 1 - self._dropouts[layer - 1]
        return gradient

    def _forward(self, rows: Vectors, training: bool) -> list[Vectors]:
        """The input of each layer, and then the output."""
        values = [rows]
        for (weights, biases), dropout in zip(self._layers, self._dropouts, strict=False):
            active = np.maximum(values[-1] @ weights + biases, 0)
            if training:
                active *= self._random.random(active.shape, np.float32) >= dropout
                active /= 1 - dropout
            values.append(active)
        weights, biases = self._layers[-1]
        logits = values[-1] @ weights + biases
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return [*values, np.divide(odds, odds.sum(axis=1, keepdims=True))]

    def _split(self, vector: Vectors) -> Iterator[tuple[Vectors, Vectors]]:
        start = 0
        for inputs, outputs in self._shapes:
            layer = vector[start : (start := start + (inputs + 1) * outputs)].reshape(-1, outputs)
            yield layer[:-1], layer[-1]

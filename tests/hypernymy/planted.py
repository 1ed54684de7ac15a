"""A graph and word vectors in which the ambiguous terms have hypernyms of two topics."""

import numpy as np


def write(folder):
    """`pairs.tsv`, `vectors.txt` and `labels.tsv`, on terms w0 to w199. The odd ones have two."""
    random = np.random.default_rng(0)
    topics = np.eye(6)
    vectors = {f"h{t}{i}": topics[t] + random.normal(0, 0.1, 6) for t in range(6) for i in range(2)}
    pairs, labels = [], ["lemma\tsenses"]
    for number in range(200):
        own = random.choice(6, 1 + number % 2, replace=False)
        pairs += [f"w{number}\th{t}{i}\t{random.integers(3, 30)}" for t in own for i in range(2)]
        vectors[f"w{number}"] = topics[own].mean(axis=0) + random.normal(0, 0.05, 6)
        labels.append(f"w{number}\t{len(own)}")
    lines = [" ".join([word, *map(str, vector.round(4))]) for word, vector in vectors.items()]
    for name, rows in {"pairs.tsv": pairs, "vectors.txt": lines, "labels.tsv": labels}.items():
        (folder / name).write_text("\n".join(rows) + "\n")
    return folder

"""spaCy's vectors as a word2vec file: python -m bench.spacy_vectors GLOVE.bin OUTPUT.bin.

It needs spaCy with `en_core_web_lg` 3.8, and the file that bench/glove.py writes. spaCy's table is
in no order of frequency, so the words are GloVe's, in its order.
"""

import sys
from pathlib import Path


def words_of(glove):
    header, body = Path(glove).read_bytes().split(b"\n", 1)
    count, dimensions = map(int, header.split())
    start = 0
    for _ in range(count):
        end = body.index(b" ", start)
        yield body[start:end].decode()
        start = end + 1 + 4 * dimensions


def write_vectors(glove, path):
    import spacy

    vocabulary = spacy.load("en_core_web_lg").vocab
    words = list(filter(vocabulary.has_vector, words_of(glove)))
    rows = (f"{word} ".encode() + vocabulary.get_vector(word).tobytes() for word in words)
    header = b"%d %d\n" % (len(words), vocabulary.vectors_length)
    Path(path).write_bytes(header + b"".join(rows))


if __name__ == "__main__":
    write_vectors(*sys.argv[1:])

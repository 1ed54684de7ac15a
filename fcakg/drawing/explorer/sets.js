// A set of entities is a Int32Array of bits. Its first members are the best known.

function setOf(entities, words) {
  const set = new Int32Array(words);
  for (const entity of entities) set[entity >>> 5] |= 1 << (entity & 31);
  return set;
}

function ones(word) {
  word = (word - ((word >>> 1) & 0x55555555)) | 0;
  word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
  return Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

const sizeOf = (set) => set.reduce((size, word) => size + ones(word), 0);

function isSubset(set, other) {
  for (let at = 0; at < set.length; at++) if (set[at] & ~other[at]) return false;
  return true;
}

function intersection(first, others) {
  const set = first.slice();
  for (const other of others) for (let at = 0; at < set.length; at++) set[at] &= other[at];
  return set;
}

function listed(set, most = Infinity) {
  const found = [];
  for (let at = 0; at < set.length && found.length < most; at++) {
    for (let word = set[at]; word && found.length < most; word &= word - 1) {
      found.push(32 * at + 31 - Math.clz32(word & -word));
    }
  }
  return found;
}

/** The positions of the words that have members. */
function occupied(set) {
  const found = new Int32Array(set.length);
  let count = 0;
  for (let at = 0; at < set.length; at++) if (set[at]) found[count++] = at;
  return found.slice(0, count);
}

/** How many members two sets share in some of their words. */
function overlap(set, other, words) {
  let count = 0;
  for (let step = 0; step < words.length; step++) {
    count += ones(set[words[step]] & other[words[step]]);
  }
  return count;
}

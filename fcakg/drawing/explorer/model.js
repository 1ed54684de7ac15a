// The embedded data, and the questions that the page asks of it. Clusters, attributes and entities
// are positions. A set of entities is a Uint32Array of bits.

const LABEL_PARTS = 8;

async function unpacked(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

const has = (set, entity) => ((set[entity >>> 5] >>> (entity & 31)) & 1) === 1;

const isSubset = (set, other) => set.every((word, at) => (word & ~other[at]) === 0);

class Model {
  static async load() {
    const [data, columns] = await Promise.all([unpacked("data"), unpacked("columns")]);
    return new Model(await data.json(), new Uint32Array(await columns.arrayBuffer()));
  }

  constructor(data, cells) {
    Object.assign(this, data);
    const named = this.entities.names.length;
    this.words = 2 * Math.max(1, Math.ceil(named / 64));
    this.columns = this.attributes.columns.map((column) =>
      cells.subarray(column * this.words, (column + 1) * this.words),
    );
    this.namesEveryone = named === this.entities.total;
    this.everyone = new Uint32Array(this.words);
    for (let entity = 0; entity < named; entity++)
      this.everyone[entity >>> 5] |= 1 << (entity & 31);

    this.all = [...this.clusters.sizes.keys()];
    this.parents = this.all.map(() => []);
    this.children = this.all.map(() => []);
    for (const [parent, child] of this.clusters.edges) {
      this.parents[child].push(parent);
      this.children[parent].push(child);
    }
    for (const list of this.parents) list.sort((one, other) => other - one);
    for (const list of this.children) list.sort((one, other) => one - other);
    this.knownAncestors = new Map();
    this.notation = Object.keys(this.attributes.names)[0];
    this.isDescribed = Object.keys(this.clusters.descriptions).length > 0;
  }

  /** The page's word for "cluster", "entity" or "member". */
  noun(kind, count = 2) {
    return this.wording.nouns[kind][count === 1 ? 0 : 1];
  }

  counted(count, kind) {
    return `${number(count)} ${this.noun(kind, count)}`;
  }

  share(count) {
    return count / Math.max(1, this.entities.total);
  }

  attributeName(attribute) {
    return this.attributes.names[this.notation][attribute];
  }

  /** The entities that have all these attributes. */
  having(attributes) {
    const set = this.everyone.slice();
    for (const attribute of attributes) {
      const column = this.columns[attribute];
      for (let at = 0; at < set.length; at++) set[at] &= column[at];
    }
    return set;
  }

  /** The first entities of a set, which are the best known. */
  listed(set, most = Infinity) {
    const found = [];
    for (let at = 0; at < set.length && found.length < most; at++) {
      for (let word = set[at]; word && found.length < most; word &= word - 1) {
        found.push(32 * at + 31 - Math.clz32(word & -word));
      }
    }
    return found;
  }

  members(cluster, most = Infinity) {
    const set = this.having(this.clusters.attributes[cluster]);
    return this.listed(set, Math.min(most, this.clusters.sizes[cluster]));
  }

  holds(cluster, entities) {
    const hasAll = (attribute) => entities.every((entity) => has(this.columns[attribute], entity));
    return this.clusters.sizes[cluster] > 0 && this.clusters.attributes[cluster].every(hasAll);
  }

  /** The clusters that hold all these entities, the smallest first. */
  around(entities) {
    return this.all.filter((cluster) => this.holds(cluster, entities)).reverse();
  }

  /** The attributes of all these entities, in the order for reading. */
  shared(entities) {
    const { columns } = this.attributes;
    const seen = new Set();
    // Descriptions may word one column in several ways, while a table's attributes all count.
    const isNew = (column) => !this.isDescribed || (!seen.has(column) && seen.add(column));
    const found = [...columns.keys()]
      .filter((attribute) => entities.every((entity) => has(this.columns[attribute], entity)))
      .filter((attribute) => isNew(columns[attribute]));
    return this.ranked(found);
  }

  /** Attributes of an entity itself come before those of its neighbours, and rare ones first. */
  ranked(attributes) {
    const { depths, sizes } = this.attributes;
    const tier = (attribute) => Math.max(1, depths[attribute] ?? 1);
    return attributes.toSorted(
      (one, other) => tier(one) - tier(other) || sizes[one] - sizes[other],
    );
  }

  ancestors(cluster) {
    if (!this.knownAncestors.has(cluster)) {
      const found = new Set(this.parents[cluster]);
      for (const above of found) for (const parent of this.parents[above]) found.add(parent);
      this.knownAncestors.set(cluster, found);
    }
    return this.knownAncestors.get(cluster);
  }

  /** For each of some clusters, the nearest above it among them. */
  parentsAmong(clusters) {
    const largestFirst = [...clusters].sort((one, other) => one - other);
    const smallestFirst = largestFirst.toReversed();
    const nearest = (cluster) => {
      const found = [];
      for (const above of smallestFirst.filter((other) => this.ancestors(cluster).has(other))) {
        if (!found.some((parent) => this.ancestors(parent).has(above))) found.push(above);
      }
      return found;
    };
    return new Map(largestFirst.map((cluster) => [cluster, nearest(cluster)]));
  }

  /** The attributes that pick a cluster out of what some larger ones have in common. */
  added(cluster, larger) {
    const inherited = new Set(larger.flatMap((other) => this.clusters.attributes[other]));
    let own = this.clusters.attributes[cluster].filter((attribute) => !inherited.has(attribute));
    if (!this.isDescribed) return this.ranked(own);
    // Only the whole of each column can show that a conjunct has become needless.
    if (!this.namesEveryone || larger.length === 0) return own;
    const within = this.having(inherited);
    for (const attribute of own.toReversed()) {
      const others = own.filter((other) => other !== attribute);
      const left = this.having(others).map((word, at) => word & within[at]);
      if (isSubset(left, this.columns[attribute])) own = others;
    }
    return own;
  }

  /** Up to `most` lines of text for some attributes of a cluster. */
  lines(cluster, attributes, most) {
    if (this.clusters.sizes[cluster] === 0) return [`no ${this.noun("entity", 1)}`];
    if (attributes.length === 0) return ["everything"];
    const shown = attributes.length > most ? attributes.slice(0, most - 1) : attributes;
    const left = attributes.length - shown.length;
    const lines = shown.map((attribute) => this.attributeName(attribute));
    return left ? [...lines, `and ${number(left)} more`] : lines;
  }

  /** A cluster in one line: all that it is, or what it adds to some larger ones. */
  label(cluster, larger = []) {
    const lines = this.lines(cluster, this.added(cluster, larger), LABEL_PARTS);
    return lines.join(this.notation === "DL" ? " ⊓ " : "\u00a0· ");
  }

  /** The web address of an entity, if it has one. No other scheme is ever linked. */
  link(entity) {
    const iri = this.entities.iris[entity] ?? this.entities.names[entity];
    return /^https?:\/\//i.test(iri) ? iri : null;
  }
}

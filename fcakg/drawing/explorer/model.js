// The embedded data, and the questions that the page asks of it. Clusters, facts and entities are
// positions. A fact is what the file stores as an attribute.

const LABEL_PARTS = 8;
const EXAMPLES = 3;

async function unpacked(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/** A function that works out each of its answers once. */
function remembered(compute, known = new Map()) {
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

class Model {
  static async load() {
    const [data, columns] = await Promise.all([unpacked("data"), unpacked("columns")]);
    return new Model(await data.json(), new Int32Array(await columns.arrayBuffer()));
  }

  /** How often each entity has served as an example. */
  exposure = new Map();

  constructor(data, cells) {
    Object.assign(this, data);
    const { entities, attributes, clusters } = this;
    this.named = [...entities.names.keys()];
    this.namesEveryone = this.named.length === entities.total;
    this.words = 2 * Math.max(1, Math.ceil(this.named.length / 64));
    this.everyone = setOf(this.named, this.words);
    this.distinct = Array.from({ length: cells.length / this.words }, (_, at) => {
      const set = cells.subarray(at * this.words, (at + 1) * this.words);
      return { set, words: occupied(set) };
    });
    this.columns = attributes.columns.map((at) => this.distinct[at].set);
    this.facts = [...this.columns.keys()];

    this.all = [...clusters.sizes.keys()];
    this.parents = this.all.map(() => []);
    this.children = this.all.map(() => []);
    for (const [parent, child] of clusters.edges) {
      this.parents[child].push(parent);
      this.children[parent].push(child);
    }
    for (const list of this.parents) list.sort((one, other) => other - one);
    for (const list of this.children) list.sort((one, other) => one - other);
    this.notation = Object.keys(attributes.names)[0];
    this.isDescribed = Object.keys(clusters.descriptions).length > 0;
    const entries = this.report?.chapters.flatMap((chapter) => chapter.entries) ?? [];
    this.entries = new Map(entries.map((entry) => [entry.cluster, entry]));

    const notations = Object.values(attributes.names);
    const called = (fact) => [
      ...notations.map((names) => names[fact]),
      ...(attributes.identifiers[fact] ?? []).map(localName),
    ];
    this.factFinder = new Finder(this.facts.map(called));
    this.entityFinder = new Finder(
      entities.names.map((name, entity) => [name, localName(entities.iris[entity] ?? "")]),
    );
  }

  // Words

  /** The page's word for "cluster", "entity", "member" or "fact". */
  noun(kind, count = 2) {
    return this.wording.nouns[kind][count === 1 ? 0 : 1];
  }

  counted(count, kind) {
    return `${number(count)} ${this.noun(kind, count)}`;
  }

  share(count) {
    return count / Math.max(1, this.entities.total);
  }

  factName(fact) {
    return this.attributes.names[this.notation][fact];
  }

  namesOf(entities) {
    return entities.map((entity) => this.entities.names[entity]);
  }

  /** What identifies an entity outside the page. */
  iri(entity) {
    return this.entities.iris[entity] ?? this.entities.names[entity];
  }

  /** The web address of an entity, if it has one. No other scheme is ever linked. */
  link(entity) {
    return /^https?:\/\//i.test(this.iri(entity)) ? this.iri(entity) : null;
  }

  /** Up to `most` lines of text for some facts. */
  lines(facts, most) {
    if (facts.length === 0) return ["everything"];
    const shown = facts.length > most ? facts.slice(0, most - 1) : facts;
    const left = facts.length - shown.length;
    const lines = shown.map((fact) => this.factName(fact));
    return left ? [...lines, `and ${number(left)} more`] : lines;
  }

  joined(facts) {
    return this.lines(facts, LABEL_PARTS).join(this.notation === "DL" ? " ⊓ " : "\u00a0· ");
  }

  /** A cluster in one line: all that it is, or what it adds to some larger ones. */
  label(cluster, larger = []) {
    if (this.clusters.sizes[cluster] === 0) return `no ${this.noun("entity", 1)}`;
    return this.joined(this.added(cluster, larger));
  }

  /** Well-known members that have been shown least, or the same hubs would stand everywhere. */
  examples = remembered((cluster) => {
    if (this.entries.has(cluster)) return this.entries.get(cluster).examples;
    const shown = (entity) => this.exposure.get(entity) ?? 0;
    const known = listed(this.extent(cluster), 8 * EXAMPLES);
    const chosen = known.sort((one, other) => shown(one) - shown(other)).slice(0, EXAMPLES);
    for (const entity of chosen) this.exposure.set(entity, shown(entity) + 1);
    return this.namesOf(chosen);
  });

  // Sets of entities

  /** The entities that have all these facts. */
  having(facts) {
    const columns = [...facts].map((fact) => this.columns[fact]);
    return intersection(this.everyone, columns);
  }

  extent = remembered((cluster) =>
    this.clusters.sizes[cluster]
      ? this.having(this.clusters.attributes[cluster])
      : setOf([], this.words),
  );

  /**
   * The entities that have some facts: their `set`, their `size`, and the `cluster` that they are,
   * if the file has it. The size `isExact` unless it counts only the entities that the file names.
   */
  group(facts, cluster = null) {
    const { attributes, clusters } = this;
    const set = cluster === null ? this.having(facts) : this.extent(cluster);
    const size = sizeOf(set);
    const isSame = this.namesEveryone
      ? (other) => clusters.sizes[other] === size && this.holds(other, set)
      : (other) => `${clusters.attributes[other].toSorted()}` === `${facts.toSorted()}`;
    cluster ??= this.all.find(isSame) ?? null;
    const known = clusters.sizes[cluster] ?? (facts.length === 1 ? attributes.sizes[facts] : null);
    const isExact = this.namesEveryone || known !== null;
    return { facts, set, cluster, size: known ?? size, isExact };
  }

  groupOf(cluster) {
    return this.group(this.clusters.attributes[cluster], cluster);
  }

  /** For each fact, how many of a set have it. */
  counts = remembered((set) => {
    const own = occupied(set);
    const counts = this.distinct.map((column) =>
      overlap(set, column.set, column.words.length < own.length ? column.words : own),
    );
    return this.attributes.columns.map((at) => counts[at]);
  }, new WeakMap());

  /** The facts of all the members of a set, rare ones first. */
  shared(set) {
    const [counts, size] = [this.counts(set), sizeOf(set)];
    return this.ranked(this.facts.filter((fact) => counts[fact] === size));
  }

  /** The facts that have an entity as a value, the commonest first. */
  naming(entity) {
    const { identifiers, sizes } = this.attributes;
    const names = (fact) => identifiers[fact]?.includes(this.iri(entity));
    return this.ranked(this.facts.filter(names), (fact) => -sizes[fact]);
  }

  /** Facts in the order for reading: the plainest first, and those by a measure. */
  ranked(facts, measure = (fact) => this.attributes.sizes[fact]) {
    const rank = (fact) => this.attributes.ranks[fact] ?? 0;
    return facts.toSorted((one, other) => rank(one) - rank(other) || measure(one) - measure(other));
  }

  /** All facts, those that most of a set have first. Those that none has come last. */
  commonest = remembered((set) => {
    const counts = this.counts(set);
    const held = this.facts.filter((fact) => counts[fact]);
    const others = this.facts.filter((fact) => !counts[fact] && this.attributes.sizes[fact]);
    return this.ranked(held, (fact) => -counts[fact]).concat(others);
  }, new WeakMap());

  // The order of the clusters

  holds(cluster, set) {
    const isShared = (fact) => isSubset(set, this.columns[fact]);
    return this.clusters.attributes[cluster].every(isShared);
  }

  /** The clusters that hold all of a set, the smallest first. */
  around(set) {
    const [counts, size] = [this.counts(set), sizeOf(set)];
    const { sizes, attributes } = this.clusters;
    const holds = (cluster) => attributes[cluster].every((fact) => counts[fact] === size);
    return this.all.filter((cluster) => sizes[cluster] && holds(cluster)).reverse();
  }

  ancestors = remembered((cluster) => {
    const found = new Set(this.parents[cluster]);
    for (const above of found) for (const parent of this.parents[above]) found.add(parent);
    return found;
  });

  /** For each of a set of clusters, the nearest above it among them, the smallest first. */
  parentsAmong(clusters) {
    const largestFirst = [...clusters].sort((one, other) => one - other);
    const smallestFirst = largestFirst.toReversed();
    const nearest = (cluster) => {
      if (this.parents[cluster].every((parent) => clusters.has(parent))) {
        return this.parents[cluster];
      }
      const found = [];
      for (const above of smallestFirst.filter((other) => this.ancestors(cluster).has(other))) {
        if (!found.some((parent) => this.ancestors(parent).has(above))) found.push(above);
      }
      return found;
    };
    return new Map(largestFirst.map((cluster) => [cluster, nearest(cluster)]));
  }

  /** The facts that pick a cluster out of what some larger ones have in common. */
  added(cluster, larger) {
    const inherited = new Set(larger.flatMap((other) => this.clusters.attributes[other]));
    let own = this.clusters.attributes[cluster].filter((fact) => !inherited.has(fact));
    if (!this.isDescribed) return this.ranked(own);
    // Only the whole of each column can show that a conjunct has become needless.
    if (!this.namesEveryone || larger.length === 0) return own;
    for (const fact of own.toReversed()) {
      const others = own.filter((other) => other !== fact);
      if (isSubset(this.having([...inherited, ...others]), this.columns[fact])) own = others;
    }
    return own;
  }
}

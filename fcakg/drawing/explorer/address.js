// Bookmarks. They name things by content and never by position, so that they mean the same once the
// page is written again: an entity by its IRI, a fact by its text, and a cluster by its facts or,
// if it is now described in other words, by its members.

/** 46 bits of a text. */
function hashed(text) {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ text.charCodeAt(at), 0x85ebca6b);
  }
  return (high >>> 18) * 2 ** 32 + (low >>> 0);
}

/** Short keys for some texts, and back. */
class Keys {
  constructor(texts) {
    this.hashes = texts.map(hashed);
  }

  write(items) {
    return items.map((item) => this.hashes[item].toString(36)).join(".");
  }

  /** The items, or null if one of them is gone. */
  read(text) {
    const keys = text.split(".").filter(Boolean);
    const items = keys.map((key) => this.hashes.indexOf(parseInt(key, 36)));
    return items.includes(-1) ? null : [...new Set(items)];
  }
}

class Address {
  constructor(model) {
    this.model = model;
    this.entities = new Keys(model.named.map((entity) => model.iri(entity)));
    this.facts = new Keys(Object.values(model.attributes.names).at(-1));
  }

  /** The size of a cluster, and a hash of its members that does not depend on their order. */
  digest = remembered((cluster) => {
    const members = listed(this.model.extent(cluster));
    const sum = members.reduce((sum, entity) => (sum + this.entities.hashes[entity]) % 2 ** 46, 0);
    return `${this.model.clusters.sizes[cluster]}-${sum.toString(36)}`;
  });

  key = remembered((cluster) => {
    const facts = this.model.clusters.attributes[cluster];
    return `${this.digest(cluster)}_${this.facts.write(facts)}`;
  });

  /** The group that a cluster's key stands for, or null. */
  group(key) {
    const { model } = this;
    const [digest, written = "?"] = key.split("_");
    const facts = this.facts.read(written);
    if (facts) return model.group(facts);
    const size = parseInt(digest);
    const isSame = (other) => model.clusters.sizes[other] === size && this.digest(other) === digest;
    const cluster = model.all.find(isSame);
    return cluster === undefined ? null : model.groupOf(cluster);
  }

  /** `view` and `shown` are null while they are as the page opens. */
  write({ cluster, facts, entities, against }, view, shown) {
    const parts = {
      view,
      cluster: cluster === null ? null : this.key(cluster),
      facts: this.facts.write(facts) || null,
      entities: this.entities.write(entities) || null,
      against: against && this.facts.write(against),
      map: shown && shown.map(this.key).join(),
    };
    const given = Object.entries(parts).filter(([, value]) => value !== null);
    return given.map((part) => part.join("=")).join("&");
  }

  /** What an address names, and whether some of it `isLost` because this file does not have it. */
  read(address) {
    const given = new URLSearchParams(address);
    let isLost = false;
    const part = (name, read) => {
      const found = given.has(name) ? read(given.get(name)) : null;
      isLost ||= given.has(name) && !found;
      return found;
    };
    const group = part("cluster", (key) => this.group(key));
    const picked = part("facts", (keys) => this.facts.read(keys)) ?? [];
    const selection = {
      cluster: group?.cluster ?? null,
      facts: group?.cluster === null ? group.facts : picked,
      entities: part("entities", (keys) => this.entities.read(keys)) ?? [],
      against: part("against", (keys) => this.facts.read(keys)),
    };
    const clusters = given.get("map")?.split(",") ?? [];
    const shown = clusters.flatMap((key) => this.group(key)?.cluster ?? []);
    return { selection, view: given.get("view"), shown: shown.length ? shown : null, isLost };
  }
}

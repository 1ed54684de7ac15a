// The lists of the panel: of clusters, of facts and of entities. Each item leads somewhere.

const FIRST_FACTS = 8;
const FIRST_ENTITIES = 16;

class Lists {
  /** `actions` has `select(cluster)`, `pick(facts)` and `choose(entity)`. */
  constructor(model, actions) {
    Object.assign(this, { model, actions });
  }

  /** With `larger`, each says only what it adds to those. */
  clusters(clusters, first, larger = []) {
    const { model } = this;
    return pagedList("rows.clusters", clusters, first, (cluster) => {
      const label = `${larger.length ? "+ " : ""}${model.label(cluster, larger)}`;
      const amount = this.amount(model.clusters.sizes[cluster]);
      const name = model.entries.get(cluster)?.name ?? label;
      return row(name, amount, () => this.actions.select(cluster));
    });
  }

  /** Facts that each lead to all who have them, unless `pick` says where. */
  facts(facts, { first = FIRST_FACTS, amount, pick = (fact) => [fact] } = {}) {
    const { model } = this;
    amount ??= (fact) => this.amount(model.attributes.sizes[fact]);
    const render = (fact) =>
      row(model.factName(fact), amount(fact), () => this.actions.pick(pick(fact)));
    return filteredList("rows.facts", facts, first, render, model.factFinder).content;
  }

  /** The facts that part a group, each with the number of members that it leaves. */
  narrowing({ facts, set }, first) {
    const [counts, size] = [this.model.counts(set), sizeOf(set)];
    const parting = this.model.commonest(set).filter((fact) => counts[fact] % size);
    const amount = (fact) => this.amount(counts[fact], counts[fact] / size);
    const content = this.facts(parting, { first, amount, pick: (fact) => [...facts, fact] });
    return { content, count: parting.length };
  }

  /** A section of entities. Its buttons take those that pass the filter. */
  entities(title, entities, count, remark) {
    const { model } = this;
    const render = (entity) => {
      const name = model.entities.names[entity];
      const attributes = { title: name, dir: "auto", onclick: () => this.actions.choose(entity) };
      return [element("button", attributes, name), this.link(entity, "↗")];
    };
    const list = filteredList("members", entities, FIRST_ENTITIES, render, model.entityFinder);
    const { names, iris } = model.entities;
    const rows = () =>
      iris.length
        ? [["name", "iri"], ...list.items.map((entity) => [names[entity], iris[entity]])]
        : [["name"], ...list.items.map((entity) => [names[entity]])];
    const buttons = [
      copyButton(() => list.items.map((entity) => model.iri(entity)).join("\n")),
      action("Save CSV", "Save the listed ones as a table", () => saveCsv("members.csv", rows())),
    ];
    if (entities.length === 0) return section(title, count, [note("None."), remark]);
    return section(title, count, [remark, list.content], buttons);
  }

  link(entity, text) {
    const href = this.model.link(entity);
    const away = { target: "_blank", rel: "noreferrer" };
    return href && element("a", { href, title: href, "aria-label": href, ...away }, text);
  }

  amount(count, share = this.model.share(count)) {
    return amount(number(count), share);
  }
}

const amount = (text, share) => element("span.amount", {}, text, meter(share));

function row(text, amounts, onclick) {
  const words = element("span.text", {}, sentence(text));
  return element("button.row", { title: text, onclick }, words, amounts);
}

/** A paged list, under a box that filters it if it is long. `items` are those that pass. */
function filteredList(className, all, first, render, finder) {
  const body = element("div");
  const list = {};
  const filter = (typed) => {
    list.items = typed.trim() ? finder.find(typed, all).items : all;
    const tally = typed.trim() && note(`${number(list.items.length)} of ${number(all.length)}`);
    fill(body, tally, pagedList(className, list.items, first, render));
  };
  filter("");
  const box = element("input.filter", {
    type: "search",
    placeholder: "Filter",
    "aria-label": "Filter this list",
    dir: "auto",
    oninput: () => filter(box.value),
  });
  list.content = [all.length > first + 2 && box, body];
  return list;
}

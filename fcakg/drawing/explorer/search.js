// The search box: entities by name or IRI, and clusters by the words of their attributes.

const MOST_MATCHES = { entities: 8, clusters: 5 };

/** Letters that Unicode does not take apart, and what people type for them. */
const TYPED = { ł: "l", ø: "o", đ: "d", ħ: "h", ı: "i", æ: "ae", œ: "oe", ß: "ss", ς: "σ", _: " " };
const UNTYPED = new RegExp(`[\\p{M}${Object.keys(TYPED).join("")}]`, "gu");

/** Text without case and accents. */
const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(UNTYPED, (letter) => TYPED[letter] ?? "");

class Search {
  options = [];
  active = 0;

  /** `actions` has `select(cluster)`, `choose(entity)` and `leave()`. */
  constructor(model, actions) {
    Object.assign(this, { model, actions, input: byId("search"), list: byId("matches") });
    const { input, list } = this;
    input.placeholder = `Search ${model.noun("entity")} and ${model.noun("cluster")}`;
    input.setAttribute("aria-label", input.placeholder);
    input.addEventListener("input", () => this.update());
    input.addEventListener("focus", () => this.update());
    input.addEventListener("blur", () => this.open(false));
    input.addEventListener("keydown", (event) => this.onKey(event));
    // The box keeps the focus, or the list would close before the click.
    list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  get index() {
    const { entities, attributes } = this.model;
    const notations = Object.values(attributes.names);
    return (this.built ??= {
      names: entities.names.map(folded),
      iris: entities.iris.map(folded),
      attributes: notations[0].map((_, at) =>
        folded(notations.map((names) => names[at]).join(" ")),
      ),
    });
  }

  /** Whole names and identifiers come first, then beginnings. The best known win ties. */
  entities(query, words) {
    const { names, iris } = this.index;
    const tiers = [[], [], [], [], []];
    names.forEach((name, entity) => {
      const iri = iris[entity] ?? "";
      const identifier = iri.slice(Math.max(iri.lastIndexOf("/"), iri.lastIndexOf("#")) + 1);
      if (name === query || iri === query || identifier === query) tiers[0].push(entity);
      else if (name.startsWith(query)) tiers[1].push(entity);
      else if (name.includes(` ${query}`)) tiers[2].push(entity);
      else if (words.every((word) => name.includes(word))) tiers[3].push(entity);
      else if (identifier.startsWith(query)) tiers[4].push(entity);
    });
    return tiers.flat();
  }

  /** Those that take the fewest words come first. */
  clusters(words) {
    const { attributes, sizes } = this.model.clusters;
    const fitting = words.map((word) => this.index.attributes.map((name) => name.includes(word)));
    const mentions = (cluster) =>
      fitting.every((fits) => attributes[cluster].some((at) => fits[at]));
    const length = (cluster) =>
      attributes[cluster].reduce((sum, at) => sum + this.index.attributes[at].length, 0);
    return this.model.all
      .filter((cluster) => sizes[cluster] && mentions(cluster))
      .sort((one, other) => length(one) - length(other));
  }

  update() {
    const { model, actions } = this;
    const words = folded(this.input.value).split(/\s+/).filter(Boolean);
    this.options = [];
    if (words.length === 0) return this.open(false);
    const group = (kind, found, most, option) =>
      found.length && [
        this.remark(model.counted(found.length, kind)),
        found.slice(0, most).map(option),
      ];
    const entities = group(
      "entity",
      this.entities(words.join(" "), words),
      MOST_MATCHES.entities,
      (entity) => {
        const name = model.entities.names[entity];
        const identifier = (model.entities.iris[entity] ?? name).split(/[/#]/).at(-1);
        return this.option(name, name.endsWith(identifier) ? "" : identifier, () =>
          actions.choose(entity),
        );
      },
    );
    const clusters = group("cluster", this.clusters(words), MOST_MATCHES.clusters, (cluster) => {
      const size = number(model.clusters.sizes[cluster]);
      return this.option(model.label(cluster), size, () => {
        actions.select(cluster);
        actions.leave();
      });
    });
    fill(
      this.list,
      entities,
      clusters,
      !entities && !clusters && this.remark("Nothing in this file matches"),
    );
    this.open(true);
    this.activate(0);
  }

  remark(text) {
    return element("li.remark", { role: "presentation" }, text);
  }

  option(text, aside, act) {
    const position = this.options.length;
    const onclick = () => {
      this.input.value = "";
      this.update();
      act();
    };
    const onmousemove = () => this.activate(position);
    const attributes = { id: `match-${position}`, role: "option", onclick, onmousemove };
    this.options.push(
      element("li", attributes, element("span", {}, text), element("small", {}, aside)),
    );
    return this.options[position];
  }

  open(isOpen) {
    this.list.hidden = !isOpen;
    this.input.setAttribute("aria-expanded", isOpen);
    this.input.removeAttribute("aria-activedescendant");
  }

  activate(position) {
    if (this.options.length === 0) return;
    this.active = (position + this.options.length) % this.options.length;
    this.options.forEach((option, at) => option.setAttribute("aria-selected", at === this.active));
    this.input.setAttribute("aria-activedescendant", this.options[this.active].id);
    this.options[this.active].scrollIntoView({ block: "nearest" });
  }

  onKey(event) {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") this.activate(this.active + 1);
    else if (event.key === "ArrowUp") this.activate(this.active - 1);
    else if (event.key === "Enter") this.options[this.active]?.click();
    else if (event.key === "Escape") this.actions.leave();
    else return;
    event.preventDefault();
  }
}

// The search box: facts, one or several at once, entities, and the clusters that have names.

const FIRST_MATCHES = 6;
const PREVIEWED = 4;
/** What may stand between two facts. */
const BETWEEN = /(\s+and\s+|\s+[&+·]\s+|\s*[,;⊓]\s*)/i;
const MOST_PARTS = 12;

class Search {
  options = [];
  active = 0;
  /** The facts that are picked, and those who have them. Counts are among these. */
  picked = null;

  /** `actions` has `select(cluster)`, `add(facts)`, `choose(entity)` and `leave()`. */
  constructor(model, actions) {
    Object.assign(this, { model, actions, input: byId("search"), list: byId("matches") });
    const { input, list } = this;
    this.entries = [...model.entries.values()];
    this.entryFinder = new Finder(this.entries.map((entry) => [entry.name]));
    input.placeholder = `Search ${model.noun("fact")} and ${model.noun("entity")}`;
    input.setAttribute("aria-label", input.placeholder);
    input.addEventListener("input", () => this.update());
    input.addEventListener("focus", () => this.update());
    input.addEventListener("blur", () => this.open(false));
    input.addEventListener("keydown", (event) => this.onKey(event));
    // The box keeps the focus, or the list would close before the click.
    list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  get within() {
    return this.picked?.set ?? this.model.everyone;
  }

  /** The facts that are not picked yet, the likeliest first. */
  get candidates() {
    const picked = new Set(this.picked?.facts);
    return this.model.commonest(this.within).filter((fact) => !picked.has(fact));
  }

  /** The best fact for each part of "this and that", if each has one. A name may hold an "and". */
  combination(pieces, candidates) {
    const best = (text) => this.model.factFinder.find(text, candidates);
    const facts = [];
    for (let at = 0; at < pieces.length; at += 2) {
      let text = pieces[at];
      const longer = () => text + pieces[at + 1] + pieces[at + 2];
      for (; at + 2 < pieces.length && best(longer()).match <= MATCH.phrase; at += 2) {
        text = longer();
      }
      if (text.trim()) facts.push(best(text).items[0]);
    }
    const found = [...new Set(facts)];
    return found.includes(undefined) || (found.length < 2 && pieces.at(-1).trim()) ? [] : found;
  }

  /** Each kind of match under its heading, the kind that matches best first. */
  groups(typed) {
    const { model, candidates } = this;
    const facts = model.factFinder.find(typed, candidates);
    const entities = model.entityFinder.find(typed, model.named);
    const named = this.entryFinder.find(typed, this.entries.keys());
    const isLost = [facts, entities, named].every(({ match }) => match === MATCH.none);
    const pieces = typed.split(BETWEEN.test(typed) || !isLost ? BETWEEN : /(\s+)/);
    const isSeveral = pieces.length > 1 && pieces.length < 2 * MOST_PARTS;
    const several = isSeveral ? this.combination(pieces, candidates) : [];
    const among = this.picked ? `, counted among the ${number(sizeOf(this.within))}` : "";
    const groups = [
      {
        ...entities,
        title: model.counted(entities.items.length, "entity"),
        option: (entity) => this.entityOption(entity),
      },
      {
        ...facts,
        title: model.counted(facts.items.length, "fact") + among,
        option: (fact) => this.factOption([fact]),
      },
      {
        ...named,
        title: model.counted(named.items.length, "cluster"),
        option: (at) => this.clusterOption(this.entries[at]),
      },
      {
        items: several.length ? [several] : [],
        match: MATCH.phrase,
        title: "All of these",
        option: (facts) => this.factOption(facts),
      },
    ];
    return groups.filter(({ items }) => items.length).sort((one, other) => one.match - other.match);
  }

  update() {
    const typed = this.input.value;
    this.found = typed.trim() ? this.groups(typed) : [];
    if (!typed.trim()) {
      this.options = [];
      return this.open(false);
    }
    for (const group of this.found) group.shown = FIRST_MATCHES;
    this.render(0);
  }

  render(active) {
    this.options = [];
    const groups = this.found.map((group) => {
      const shown = group.items.slice(0, group.shown).map(group.option);
      const left = group.items.length - shown.length;
      const position = this.options.length;
      const extend = () => {
        group.shown += Math.min(3 * group.shown, 50);
        this.render(position);
      };
      const more = left && this.option("li.more", `${number(left)} more`, extend);
      return [this.remark(group.title), shown, more];
    });
    const hint = this.model.wording.remarks.facts ?? "";
    const nothing = () => this.remark(`Nothing in this file matches. ${hint}`);
    fill(this.list, groups.length ? groups : nothing());
    this.open(true);
    this.activate(active);
  }

  factOption(facts) {
    const { model } = this;
    const columns = facts.map((fact) => model.columns[fact]);
    const set = intersection(this.within, columns);
    const size = facts.length > 1 || this.picked ? sizeOf(set) : model.attributes.sizes[facts];
    const preview = size > 0 && listing(model.namesOf(listed(set, PREVIEWED)), size);
    const add = () => this.actions.add(facts);
    return this.match(sentence(model.joined(facts)), preview, number(size), add);
  }

  entityOption(entity) {
    const name = this.model.entities.names[entity];
    const identifier = localName(this.model.iri(entity));
    const aside = !spaced(name).includes(spaced(identifier)) && identifier;
    return this.match(isolated(name), null, aside, () => this.actions.choose(entity));
  }

  clusterOption({ cluster, name, examples }) {
    const size = this.model.clusters.sizes[cluster];
    const select = () => this.actions.select(cluster);
    return this.match(sentence(name), listing(examples, size), number(size), select);
  }

  match(text, preview, aside, act) {
    const content = [
      element("span", {}, text),
      element("small", {}, aside),
      preview && element("p", {}, preview),
    ];
    return this.option("li", content, () => {
      this.input.value = "";
      this.update();
      act();
      // On a phone, the keyboard would cover the answer.
      if (matchMedia("(pointer: coarse)").matches) this.input.blur();
    });
  }

  remark(text) {
    return element("li.remark", { role: "presentation" }, text);
  }

  option(selector, content, onclick) {
    const position = this.options.length;
    const onmousemove = () => this.activate(position);
    const attributes = { id: `match-${position}`, role: "option", onclick, onmousemove };
    this.options.push(element(selector, attributes, content));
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

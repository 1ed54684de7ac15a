// The details beside the view: of a cluster, of those who have the picked facts, of the selected
// entities, or else the facts to pick from.

class Panel {
  /** `actions` has `select(cluster)`, `pick(facts)`, `choose(entity)` and `contrast(facts)`. */
  constructor(model, map, actions) {
    Object.assign(this, { model, map, actions, lists: new Lists(model, actions) });
    this.notation = Object.keys(model.clusters.descriptions)[0];
  }

  /** `group` is the selected cluster, or else those who have the picked facts. */
  show({ cluster, entities, against }, group, remark = null) {
    const panel = byId("panel");
    const hadFocus = panel.contains(document.activeElement);
    this.expanders = [];
    let content;
    if (against) content = this.contrast(this.model.group(against), group);
    else if (group) content = cluster === null ? this.picked(group) : this.cluster(group);
    else content = entities.length ? this.entities(entities) : this.start();
    fill(panel, remark && element("p.warning", { role: "alert" }, remark), content);
    this.refresh();
    panel.scrollTop = 0;
    if (hadFocus) panel.focus();
  }

  /** Bring the buttons up to date with what is on the map. */
  refresh() {
    for (const { button, cluster, side } of this.expanders) {
      button.setAttribute("aria-disabled", this.map.hidden(cluster, side).length === 0);
    }
  }

  start() {
    const { model } = this;
    const { content, count } = this.lists.narrowing({ facts: [], set: model.everyone }, 20);
    const [facts, entities] = [model.noun("fact"), model.noun("entity")];
    return [
      element("h2", {}, "Who has this?"),
      note(
        `Pick ${facts} to see the ${entities} that have them all. `,
        model.wording.remarks.facts,
      ),
      this.sampleNote(),
      section(capitalised(facts), count, content),
    ];
  }

  picked(group) {
    const { model } = this;
    const { cluster, set, size, facts, isExact } = group;
    const shared = size ? model.shared(set).filter((fact) => !facts.includes(fact)) : [];
    const open = action("Open", `Show this ${model.noun("cluster", 1)} and its description`, () =>
      this.actions.select(cluster),
    );
    const heading = (isExact ? "" : "At least ") + model.counted(size, "entity");
    return [
      this.title(heading, size && [cluster !== null && open, this.contrastButton(group)]),
      note(size ? this.shareOf(size) : "Take one of the picked away to see more."),
      this.members(group),
      shared.length && section("All of them also have", shared.length, this.lists.facts(shared)),
    ];
  }

  cluster(group) {
    const { model, map } = this;
    const { cluster, size } = group;
    const [entry, index] = [model.entries.get(cluster), model.clusters.indices[cluster]];
    const origin =
      index === null
        ? "left out of the result by its tolerance"
        : element("code", {}, `${model.wording.variable}[${index}]`);
    const count = model.counted(size, "entity");
    const onMap = [
      action("Focus", "Keep only this card and its neighbours (F)", () => map.focusOn(cluster)),
      action("Hide", "Take this card off the map (Delete)", () => map.hide(cluster)),
    ];
    return [
      this.title(entry ? sentence(entry.name) : count, [
        element("span.for-map", {}, onMap),
        size && this.contrastButton(group),
      ]),
      note(entry && `${count} · `, `${this.shareOf(size)} · `, origin),
      model.isDescribed ? this.description(cluster) : this.intent(cluster),
      entry?.typical.length && this.typical(group, entry.typical),
      this.members(group),
      this.relatives(cluster, "parents"),
      this.relatives(cluster, "children"),
      !model.whole &&
        note(`Parents and children are the nearest ${model.noun("cluster")} in this file.`),
    ];
  }

  title(heading, buttons) {
    return element("div.title", {}, element("h2", {}, heading), buttons);
  }

  shareOf(size) {
    const digits = { maximumSignificantDigits: 3 };
    return `${(100 * this.model.share(size)).toLocaleString("en-US", digits)}% of all`;
  }

  contrastButton({ facts }) {
    return action("Contrast", "Set these against others", () => this.actions.contrast(facts));
  }

  /** Who is in a group, and the next steps from it. */
  members(group) {
    const { model, lists } = this;
    if (group.size === 0) return null;
    const members = listed(group.set);
    const { content, count } = lists.narrowing(group);
    const remark =
      members.length < group.size
        ? note(`This file names ${number(members.length)} of them, and counts only those below.`)
        : !group.isExact && this.sampleNote();
    return [
      lists.entities(capitalised(model.noun("member")), members, group.size, remark),
      count && section("Narrow down", count, content),
    ];
  }

  typical(group, typical) {
    const rows = typical.map(({ fact, text, share }) => {
      const pick = () => this.actions.pick([...group.facts, fact]);
      return element("li", {}, row(text, amount(percent(share), share), pick));
    });
    return section("Typical", typical.length, element("ul.rows", {}, rows));
  }

  description(cluster) {
    const { descriptions } = this.model.clusters;
    const text = element("pre", { id: "description", tabindex: 0 });
    const remark = note();
    const write = (notation) => {
      this.notation = text.dataset.notation = notation;
      fill(text, sentence(descriptions[notation][cluster]));
      remark.textContent = this.model.wording.remarks[notation] ?? "";
    };
    write(this.notation);
    const tabs = choices(Object.keys(descriptions), this.notation, write);
    const copy = copyButton(() => text.textContent);
    return [element("div.description", {}, element("div.tabs", {}, tabs, copy), text), remark];
  }

  intent(cluster) {
    const { model } = this;
    const facts = model.ranked(model.clusters.attributes[cluster]);
    const names = () => facts.map((fact) => model.factName(fact)).join("\n");
    const partial = !model.attributes.complete && model.clusters.sizes[cluster] === 0;
    const content = [
      partial && note("Only those in this file are listed."),
      this.lists.facts(facts),
    ];
    return section("Intent", facts.length, content, facts.length && copyButton(names));
  }

  relatives(cluster, side) {
    const found = this.model[side][cluster];
    if (found.length === 0) return null;
    const button = action("Expand", `Put the next ${side} on the map`, () =>
      this.map.expand(cluster, [side]),
    );
    this.expanders.push({ button, cluster, side });
    const list = this.lists.clusters(found, 5, side === "children" ? [cluster] : []);
    return section(capitalised(side), found.length, list, element("span.for-map", {}, button));
  }

  /** Two groups side by side, or the choice of the second. */
  contrast(first, second) {
    const { model } = this;
    if (second) return [groupContrast(model, this.lists, [first, second]), this.sampleNote()];
    const others = model.clusters.summary.filter(
      (cluster) => cluster !== first.cluster && model.clusters.sizes[cluster],
    );
    return [
      element("h2", {}, "Contrast with…"),
      note(`Choose a ${model.noun("cluster", 1)}, or search for ${model.noun("fact")}.`),
      this.lists.clusters(others, 30),
    ];
  }

  /** The facts and clusters of one entity, or those that several share. */
  entities(entities) {
    const { model, lists } = this;
    const names = model.namesOf(entities);
    const several = entities.length > 1;
    const set = setOf(entities, model.words);
    const [shared, around] = [model.shared(set), model.around(set)];
    const alike = listed(model.having(shared)).filter((other) => !entities.includes(other));
    const whose = several ? "Shared" : "Its";
    const clusters = section(`${whose} ${model.noun("cluster")}`, around.length, [
      note(`${model.whole ? "The" : "Of those in this file, the"} smallest first.`),
      lists.clusters(around, 4),
    ]);
    const facts = section(`${whose} ${model.noun("fact")}`, shared.length, [
      note(this.basis()),
      lists.facts(shared),
    ]);
    const others = lists.entities(
      `Others with all ${several ? "these" : "its"} ${model.noun("fact")}`,
      alike,
      alike.length,
      this.sampleNote(),
    );
    const heading = element("h2", {}, listing(names));
    const apart = entities.length === 2 && entityContrast(model, lists, entities);
    if (several) return [heading, facts, apart, others, clusters];
    const [iri, naming] = [model.iri(entities[0]), model.naming(entities[0])];
    return [
      heading,
      iri !== names[0] && note(lists.link(entities[0], iri) || iri),
      note(
        `Select another ${model.noun("entity", 1)} to see what they share, and how they differ.`,
      ),
      naming.length && section("Who has it", naming.length, lists.facts(naming, { first: 3 })),
      facts,
      clusters,
      others,
    ];
  }

  /** What a list of shared facts rests on. */
  basis() {
    const { model } = this;
    const count = model.counted(model.facts.length, "fact");
    if (model.attributes.complete) {
      return `Exact: the list rests on all ${count}. ${model.wording.remarks.complete ?? ""}`;
    }
    return `Each one holds, but there may be more: the list rests on the ${count} in this file.`;
  }

  sampleNote() {
    const { model } = this;
    if (model.namesEveryone) return null;
    const named = number(model.named.length);
    const all = model.counted(model.entities.total, "entity");
    return note(`This file names ${named} of the ${all}. Only those are listed and counted.`);
  }
}

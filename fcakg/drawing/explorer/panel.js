// The details beside the map: of a cluster, of the selected entities, or else of the whole file.

class Panel {
  /** `actions` has `select(cluster)` and `choose(entity)`. */
  constructor(model, map, actions) {
    Object.assign(this, { model, map, actions });
    this.notation = Object.keys(model.clusters.descriptions)[0];
  }

  show({ cluster, entities }) {
    const panel = byId("panel");
    const hadFocus = panel.contains(document.activeElement);
    this.expanders = [];
    if (cluster !== null) fill(panel, this.cluster(cluster));
    else fill(panel, entities.length ? this.entities(entities) : this.overview());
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

  overview() {
    const { model } = this;
    const [cluster, entity] = [model.noun("cluster", 1), model.noun("entity", 1)];
    const step = (title, text) => element("li", {}, element("b", {}, title), text);
    const { summary } = model.clusters;
    return [
      element("h2", {}, "Overview"),
      note(
        `Each card is a ${cluster}: its size, what it adds to the cards above it, and examples.`,
      ),
      element(
        "ul.steps",
        {},
        step("Click", "a card to read it, and again to expand its parents and children."),
        step("Search", `for an ${entity} to find its ${model.noun("cluster")}.`),
        step("Select", `two ${model.noun("entity")} or more to see what they share.`),
      ),
      this.sampleNote(),
      section("Summary", summary.length, this.clusterList(summary, 30)),
    ];
  }

  cluster(cluster) {
    const { model, map } = this;
    const [size, index] = [model.clusters.sizes[cluster], model.clusters.indices[cluster]];
    const members = model.members(cluster);
    const percent = (100 * model.share(size)).toLocaleString("en-US", {
      maximumSignificantDigits: 3,
    });
    const origin =
      index === null
        ? "left out of the result by its tolerance"
        : element("code", {}, `${model.wording.variable}[${index}]`);
    const names = () =>
      members.map((entity) => model.entities.iris[entity] ?? model.entities.names[entity]);
    return [
      element(
        "div.title",
        {},
        element("h2", {}, model.counted(size, "entity")),
        action("Focus", "Keep only this card and its neighbours (F)", () => map.focusOn(cluster)),
        action("Hide", "Take this card off the map (Delete)", () => map.hide(cluster)),
      ),
      note(`${percent}% of all · `, origin),
      model.isDescribed ? this.description(cluster) : this.intent(cluster),
      size &&
        section(
          capitalised(model.noun("member")),
          size,
          [
            members.length < size && note(`This file names ${number(members.length)} of them.`),
            this.entityList(members),
          ],
          copyButton(() => names().join("\n")),
        ),
      this.relatives(cluster, "parents"),
      this.relatives(cluster, "children"),
      !model.whole &&
        note(`Parents and children are the nearest ${model.noun("cluster")} in this file.`),
    ];
  }

  description(cluster) {
    const { descriptions } = this.model.clusters;
    const text = element("pre", { id: "description", tabindex: 0 });
    const remark = note();
    const write = (notation) => {
      this.notation = text.dataset.notation = notation;
      text.textContent = descriptions[notation][cluster];
      remark.textContent = this.model.wording.remarks[notation] ?? "";
    };
    write(this.notation);
    const tabs = choices(Object.keys(descriptions), this.notation, write);
    const bar = element(
      "div.tabs",
      {},
      tabs,
      copyButton(() => text.textContent),
    );
    return [element("div.description", {}, bar, text), remark];
  }

  intent(cluster) {
    const { model } = this;
    const attributes = model.ranked(model.clusters.attributes[cluster]);
    const names = () => attributes.map((attribute) => model.attributeName(attribute)).join("\n");
    const partial = !model.attributes.complete && model.clusters.sizes[cluster] === 0;
    const content = [
      partial && note("Only those in this file are listed."),
      this.attributeList(attributes),
    ];
    return section("Intent", attributes.length, content, attributes.length && copyButton(names));
  }

  relatives(cluster, side) {
    const found = this.model[side][cluster];
    if (found.length === 0) return null;
    const button = action("Expand", `Put the next ${side} on the map`, () =>
      this.map.expand(cluster, [side]),
    );
    this.expanders.push({ button, cluster, side });
    const list = this.clusterList(found, 5, side === "children" ? [cluster] : []);
    return section(capitalised(side), found.length, list, button);
  }

  /** The attributes and clusters of one entity, or those that several share. */
  entities(entities) {
    const { model } = this;
    const names = entities.map((entity) => model.entities.names[entity]);
    const several = entities.length > 1;
    const shared = model.shared(entities);
    const alike = model.listed(model.having(shared)).filter((other) => !entities.includes(other));
    const around = model.around(entities);
    const iri = model.entities.iris[entities[0]];
    const listing = new Intl.ListFormat("en-GB").format(names);
    const clusters = section(
      `${several ? "Shared" : "Its"} ${model.noun("cluster")}`,
      around.length,
      [
        note(`${model.whole ? "The" : "Of those in this file, the"} smallest first.`),
        this.clusterList(around, 4),
      ],
    );
    const attributes = section(`${several ? "Shared" : "Its"} attributes`, shared.length, [
      note(this.basis()),
      this.attributeList(shared),
    ]);
    const others = section(
      `Others with all ${several ? "these" : "its"} attributes`,
      alike.length,
      [alike.length ? this.entityList(alike) : note("None."), this.sampleNote()],
    );
    return several
      ? [element("h2", {}, `What ${listing} share`), attributes, others, clusters]
      : [
          element("h2", {}, listing),
          iri !== undefined && iri !== listing && note(this.linked(entities[0], iri) || iri),
          note(`Select another ${model.noun("entity", 1)} to see what they share.`),
          clusters,
          attributes,
          others,
        ];
  }

  /** What a list of shared attributes rests on. */
  basis() {
    const { model } = this;
    const { complete, columns } = model.attributes;
    const count = number(model.isDescribed ? new Set(columns).size : columns.length);
    if (!complete) {
      const ground = `the list rests on the ${count} attributes in this file`;
      return `Each one holds, but there may be more: ${ground}.`;
    }
    const once = model.isDescribed
      ? ` Of those that fit the same ${model.noun("entity")}, one is shown.`
      : "";
    return `Exact: the list rests on all ${count} attributes.${once}`;
  }

  sampleNote() {
    const { model } = this;
    if (model.namesEveryone) return null;
    const named = number(model.entities.names.length);
    const all = model.counted(model.entities.total, "entity");
    return note(`This file names ${named} of the ${all}. Only those are listed and found.`);
  }

  clusterList(clusters, first, larger = []) {
    const { model } = this;
    return pagedList("rows.clusters", clusters, first, (cluster) => {
      const label = `${larger.length ? "+ " : ""}${model.label(cluster, larger)}`;
      const attributes = { title: label, onclick: () => this.actions.select(cluster) };
      return element("button.row", attributes, this.measured(label, model.clusters.sizes[cluster]));
    });
  }

  attributeList(attributes) {
    const { model } = this;
    return pagedList("rows.attributes", attributes, 8, (attribute) => {
      const parts = this.measured(
        model.attributeName(attribute),
        model.attributes.sizes[attribute],
      );
      return element("div.row", {}, parts);
    });
  }

  measured(text, size) {
    const amount = element("span.amount", {}, number(size), meter(this.model.share(size)));
    return [element("span.text", {}, text), amount];
  }

  entityList(entities) {
    return pagedList("members", entities, 16, (entity) => {
      const name = this.model.entities.names[entity];
      const attributes = { title: name, onclick: () => this.actions.choose(entity) };
      return [element("button", attributes, name), this.linked(entity, "↗")];
    });
  }

  linked(entity, text) {
    const href = this.model.link(entity);
    const attributes = {
      href,
      title: href,
      "aria-label": href,
      target: "_blank",
      rel: "noreferrer",
    };
    return href && element("a", attributes, text);
  }
}

const note = (...content) => element("p.note", {}, content);

const action = (name, title, onclick) => element("button.action", { title, onclick }, name);

function section(title, count, content, button = null) {
  const heading = element("h3", {}, title, " ", element("span.count", {}, number(count)));
  return element("section", {}, element("div.title", {}, heading, button), content);
}

function copyButton(text) {
  const button = action("Copy", "Copy to the clipboard", async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
    } catch {
      button.textContent = "Not allowed here";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  button.setAttribute("aria-live", "polite");
  return button;
}

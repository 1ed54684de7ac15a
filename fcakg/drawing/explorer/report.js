// The view to read from top to bottom: the report of `discover`, or else the summary as a list.

const FIRST_ENTRIES = 40;
const FIRST_TABLES = 12;
const OPEN_LINES = 25;
const DEEPEST_INDENT = 4;
/** The library sizes its text for print. */
const PICTURE_SCALE = 1.4;

class Report {
  /** `actions` has `select(cluster)` and `pick(facts)`. */
  constructor(model, actions) {
    Object.assign(this, { model, actions, view: byId("report") });
    this.redraw();
  }

  redraw() {
    const { report } = this.model;
    fill(this.view, element("article", {}, report ? this.parts(report) : this.outline()));
  }

  mark(selected) {
    for (const entry of this.view.querySelectorAll(".entry")) {
      entry.classList.toggle("selected", entry.dataset.cluster === `${selected}`);
    }
  }

  /** Each cluster of the summary under its smallest parent, with what it adds to that one. */
  outline() {
    const { model } = this;
    const below = new Map();
    for (const [cluster, [parent]] of model.parentsAmong(new Set(model.clusters.summary))) {
      below.set(cluster, []);
      below.get(parent)?.push(cluster);
    }
    const flattened = (cluster, depth, larger) => [
      { cluster, depth, larger },
      ...below.get(cluster).flatMap((child) => flattened(child, depth + 1, [cluster])),
    ];
    const nested = new Set([...below.values()].flat());
    const roots = [...below.keys()].filter((cluster) => !nested.has(cluster));
    const entries = roots.flatMap((root) => flattened(root, 0, []));
    return pagedList("entries", entries, FIRST_ENTRIES, ({ cluster, depth, larger }) =>
      this.entry({ cluster, depth, heading: model.label(cluster, larger) }),
    );
  }

  parts({ chapters, picture, appendices, notes }) {
    const remarked = (text) => note(sentence(`${capitalised(text)}.`));
    const parts = [
      ...chapters.map(({ title, entries }, at) => [
        title,
        at === 0 && picture && this.picture(picture, entries),
        pagedList("entries", entries, FIRST_ENTRIES, (entry) => this.entry(entry)),
      ]),
      ...appendices.map(({ title, remark, tables }) => [
        title,
        remarked(remark),
        this.tables(tables),
      ]),
      notes.length && ["Notes", notes.map(remarked)],
    ].filter(Boolean);
    const sections = parts.map(([title, ...content]) =>
      element("section", {}, element("h2", {}, sentence(title)), content),
    );
    const links = parts.map(([title], at) =>
      element("button", { onclick: () => sections[at].scrollIntoView() }, sentence(title)),
    );
    return [element("nav", { "aria-label": "Contents" }, links), sections];
  }

  /** The kinds and their links. Its first boxes stand for the entries. */
  picture(source, entries) {
    const drawn = picture(source);
    const nodes = drawn.querySelectorAll(".node");
    entries.forEach(({ cluster }, at) => {
      nodes[at].classList.add("linked");
      nodes[at].addEventListener("click", () => this.actions.select(cluster));
    });
    drawn.style.width = `${PICTURE_SCALE * drawn.getAttribute("width")}px`;
    return element("figure.paper", {}, drawn);
  }

  entry({ cluster, depth, heading, description, is_new, links = [], typical = [] }) {
    const { model, actions } = this;
    const size = model.clusters.sizes[cluster];
    const trait = ({ fact, text, share }) => {
      const onclick = () => actions.pick([...model.clusters.attributes[cluster], fact]);
      return element("button", { onclick }, element("b", {}, percent(share)), " ", sentence(text));
    };
    const news = { title: "No stated class has just these members" };
    const head = element(
      "button.head",
      { onclick: () => actions.select(cluster) },
      element("span.text", {}, sentence(heading), is_new && element("span.badge", news, "+ new")),
      amount(number(size), model.share(size)),
    );
    return element(
      "div.entry",
      { "data-cluster": cluster, style: `--depth: ${Math.min(depth, DEEPEST_INDENT)}` },
      head,
      description && element("p", {}, sentence(capitalised(description))),
      links.map((link) => element("p", {}, sentence(link))),
      typical.length && element("div.traits", {}, element("i", {}, "Typical"), typical.map(trait)),
      size &&
        element(
          "p.examples",
          {},
          model.report && "Such as ",
          listing(model.examples(cluster), size),
        ),
    );
  }

  /** Tables that fold under their titles. The first are open. */
  tables(tables) {
    const line = (cells, tag) =>
      element("tr", {}, ...cells.map((cell) => element(tag, {}, sentence(cell))));
    let lines = 0;
    return pagedList("tables", tables, FIRST_TABLES, ({ title, aside, rows }) => {
      const [head, ...body] = rows;
      const state = lines < OPEN_LINES ? { open: "" } : {};
      lines += 1 + rows.length;
      return element(
        "details",
        state,
        element("summary", {}, sentence(title), " ", element("span.count", {}, aside)),
        body.length &&
          element("table", {}, line(head, "th"), ...body.map((cells) => line(cells, "td"))),
      );
    });
  }
}

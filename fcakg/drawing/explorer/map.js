// The map: the Hasse diagram of the clusters that the reader has asked for, and of no others. That
// is why it stays quick, however many the file holds.

const EXPANDED_AT_ONCE = { parents: 4, children: 5 };
const CARD_LINES = 5;
const CROWD = 60;

class ClusterMap {
  cards = new Map();
  /** What each card was written from. */
  contents = new WeakMap();
  layout = { places: new Map() };
  selected = null;
  /** The entities whose clusters are lit. */
  marked = null;

  /** `actions.select(cluster)` is told of clicks, and `actions.changed()` of new cards. */
  constructor(model, actions) {
    Object.assign(this, { model, actions, view: byId("map") });
    this.camera = new Camera(this.view, 1.1);
    this.view.addEventListener("click", (event) => this.onClick(event));
    new ResizeObserver(() => this.camera.fitted || this.revealSelected()).observe(this.view);
  }

  /** The clusters on the map, or null while they are those that it opens on. */
  get shown() {
    const { summary } = this.model.clusters;
    const isSummary =
      summary.length === this.cards.size && summary.every((cluster) => this.cards.has(cluster));
    return isSummary ? null : [...this.parents.keys()];
  }

  /** Show exactly these clusters. The `anchor` keeps its place on the screen. */
  show(clusters, anchor = null) {
    const before = this.layout.places;
    this.parents = this.model.parentsAmong(new Set(clusters));
    for (const [cluster, card] of this.cards) {
      if (!this.parents.has(cluster)) {
        card.remove();
        this.cards.delete(cluster);
      }
    }
    this.view.classList.toggle("crowded", this.parents.size > CROWD);
    for (const cluster of [...this.parents.keys()].reverse()) this.writeCard(cluster);
    const heights = new Map([...this.cards].map(([cluster, card]) => [cluster, card.offsetHeight]));
    this.layout = arrange(this.parents, heights, before);
    for (const [cluster, card] of this.cards) {
      const { x, y, height } = this.layout.places.get(cluster);
      card.style.translate = `${x}px ${Math.round(y - height / 2)}px`;
    }
    const [from, to] = [before.get(anchor), this.layout.places.get(anchor)];
    const { scale } = this.camera;
    this.camera.fitted = null;
    if (from && to) this.camera.pan(scale * (from.x - to.x), scale * (from.y - to.y));
    // Edges cannot follow the gliding cards, so new ones fade in when those have arrived.
    const paths = HUES.map((hue) => element("path", { stroke: hue }));
    fill(byId("edges"), element("path.outside"), paths, element("path.lit"));
    this.mark(this.selected, this.marked);
    const held = this.model.counted(this.model.all.length, "cluster");
    byId("shown").textContent = `${number(this.cards.size)} of ${held}`;
  }

  /** Lay some clusters out afresh, and fit them in the view. */
  restart(clusters, glide = true) {
    this.layout = { places: new Map() };
    this.show(clusters);
    this.fit(glide);
  }

  fit(glide = true) {
    this.camera.fit(this.layout.box, glide);
  }

  redraw() {
    if (this.camera.fitted) this.restart(this.cards.keys());
    else this.show(this.cards.keys(), this.selected);
  }

  saveSvg() {
    saveMap(this.layout, this.cards);
  }

  /** The "parents" or "children" of a cluster that are not on the map. */
  hidden(cluster, side) {
    return this.model[side][cluster].filter((other) => !this.parents.has(other));
  }

  /** Add the next few parents or children, or both. A card that `isHeld` does not move. */
  expand(cluster, sides = ["parents", "children"], isHeld = false) {
    const added = sides.flatMap((side) =>
      this.hidden(cluster, side).slice(0, EXPANDED_AT_ONCE[side]),
    );
    if (added.length === 0) return;
    this.show([...this.cards.keys(), ...added], cluster);
    if (!isHeld) {
      this.reveal([cluster, ...added]);
      this.reveal([cluster]);
    }
    this.actions.changed();
  }

  /** Keep only a cluster and its nearest neighbours. */
  focusOn(cluster) {
    const near = Object.entries(EXPANDED_AT_ONCE).flatMap(([side, count]) =>
      this.model[side][cluster].slice(0, 2 * count),
    );
    this.restart([cluster, ...near]);
    this.actions.changed();
  }

  hide(cluster) {
    const others = [...this.parents.keys()].filter((other) => other !== cluster);
    if (others.length === 0) return;
    const next = this.parents.get(cluster)[0] ?? others[0];
    this.show(others, next);
    this.actions.select(next);
    this.takeFocus();
  }

  /** Put a cluster on the map if it is not there, and bring it into view. */
  visit(cluster) {
    if (!this.cards.has(cluster)) this.show([...this.cards.keys(), cluster], this.selected);
    if (cluster !== this.clicked) this.reveal([cluster]);
  }

  revealSelected() {
    if (this.cards.has(this.selected)) this.reveal([this.selected]);
  }

  reveal(clusters) {
    const places = clusters.map((cluster) => this.layout.places.get(cluster));
    const left = Math.min(...places.map(({ x }) => x));
    const right = Math.max(...places.map(({ x }) => x)) + CARD_WIDTH;
    const top = Math.min(...places.map(({ y, height }) => y - height / 2));
    const bottom = Math.max(...places.map(({ y, height }) => y + height / 2));
    this.camera.reveal({ left, top, width: right - left, height: bottom - top });
  }

  /** The card that Tab reaches, and that the arrow keys start from. */
  get current() {
    return this.cards.has(this.selected) ? this.selected : this.parents.keys().next().value;
  }

  takeFocus() {
    this.cards.get(this.current).focus({ preventScroll: true });
  }

  /** The next card of the column, or the nearest parent or child, or else any column's nearest. */
  neighbour(right, down) {
    const { places, columns } = this.layout;
    const from = places.get(this.current);
    const cardsOf = (column) => (columns[column] ?? []).filter((place) => place.height);
    if (down) return cardsOf(from.column)[cardsOf(from.column).indexOf(from) + down]?.cluster;
    const isLinked = (place) => {
      const [upper, lower] = right > 0 ? [from, place] : [place, from];
      return this.parents.get(lower.cluster).includes(upper.cluster);
    };
    const linked = [...places.values()].filter(isLinked);
    const distance = (place) => Math.hypot(place.x - from.x, place.y - from.y);
    const candidates = linked.length ? linked : cardsOf(from.column + right);
    return candidates.sort((one, other) => distance(one) - distance(other))[0]?.cluster;
  }

  /** Light up the selected cluster and its edges, and the clusters that hold a set of entities. */
  mark(selected, marked) {
    Object.assign(this, { selected, marked });
    const { current } = this;
    const outside = new Set();
    for (const [cluster, card] of this.cards) {
      if (marked && !isSubset(marked, this.model.extent(cluster))) outside.add(cluster);
      card.setAttribute("aria-pressed", cluster === selected);
      card.tabIndex = cluster === current ? 0 : -1;
      card.classList.toggle("outside", outside.has(cluster));
      card.classList.toggle("holding", marked !== null && !outside.has(cluster));
    }
    const paths = [...byId("edges").children];
    const lines = paths.map(() => []);
    for (const { parent, child, hue, path } of this.layout.edges) {
      const isLit = parent === selected || child === selected;
      lines.at(isLit ? -1 : outside.has(child) ? 0 : 1 + hue).push(path);
    }
    paths.forEach((path, at) => path.setAttribute("d", lines[at].join("")));
  }

  writeCard(cluster) {
    const { model } = this;
    if (!this.cards.has(cluster)) {
      const style = `width: ${CARD_WIDTH}px`;
      const card = element("div.card", { role: "button", "data-cluster": cluster, style });
      this.cards.set(cluster, this.camera.world.appendChild(card));
    }
    const card = this.cards.get(cluster);
    const hidden = ["parents", "children"].map((side) => [side, this.hidden(cluster, side).length]);
    const content = JSON.stringify([this.parents.get(cluster), hidden, model.notation]);
    if (this.contents.get(card) === content) return;
    this.contents.set(card, content);
    card.classList.toggle("fertile", hidden[1][1] > 0);

    const size = model.clusters.sizes[cluster];
    const name = model.entries.get(cluster)?.heading;
    const knob = ([side, count]) => {
      const attributes = { "data-side": side, "aria-hidden": true, title: `Expand the ${side}` };
      return count && element(`span.knob.${side}`, attributes, `+${number(count)}`);
    };
    const text = [
      name && element("div.name", {}, sentence(name)),
      this.linesOf(cluster),
      size && element("div.examples", {}, listing(model.examples(cluster), size)),
    ];
    fill(
      card,
      element("div.size", {}, element("b", {}, number(size)), meter(model.share(size))),
      element("div.text", {}, text),
      hidden.map(knob),
    );
  }

  /** What a card adds to its parents. One that is just their intersection recalls what it is. */
  linesOf(cluster) {
    const { model } = this;
    const parents = this.parents.get(cluster);
    const added = model.clusters.sizes[cluster] ? model.added(cluster, parents) : [];
    const line = (text, kind = "own") =>
      element(`div.line.${kind}`, { title: text }, sentence(text));
    if (added.length === 0) return line(model.label(cluster), "inherited");
    if (!model.isDescribed) return line(model.joined(added));
    return model.lines(added, CARD_LINES).map((text) => line(text));
  }

  /**
   * A click selects a card, a click on the selected card expands it, and one beside it clears.
   * The card stays under the pointer.
   */
  onClick(event) {
    const { target, detail: byPointer } = event;
    if (byPointer && this.camera.dragged) return;
    const card = target.closest(".card");
    if (!card) return this.actions.select(null);
    const cluster = Number(card.dataset.cluster);
    const { side } = target.dataset;
    const again = cluster === this.selected;
    if (byPointer) this.camera.approach(this.camera.pointOf(event));
    this.clicked = byPointer ? cluster : null;
    this.actions.select(cluster);
    this.clicked = null;
    if (side || again) this.expand(cluster, side && [side], byPointer > 0);
  }
}

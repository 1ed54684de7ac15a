// The map: the Hasse diagram of the clusters that the reader has asked for, and of no others. That
// is why it stays quick, however many the file holds.

const EXPANDED_AT_ONCE = { parents: 4, children: 5 };
const CARD_LINES = 5;
const CARD_EXAMPLES = 3;

class ClusterMap {
  cards = new Map();
  layout = { places: new Map() };
  selection = { cluster: null, entities: [] };
  /** How often each entity has served as an example. */
  exposure = new Map();
  examples = new Map();

  /** `actions.select(cluster)` is told of clicks, and `actions.changed()` of new cards. */
  constructor(model, actions) {
    Object.assign(this, { model, actions });
    this.camera = new Camera(byId("map"), byId("world"));
    byId("map").addEventListener("click", (event) => this.onClick(event));
  }

  /** Keep the whole map in view if it was, or else its middle and the selected card. */
  followResizing() {
    const { camera } = this;
    const size = () => [camera.view.clientWidth, camera.view.clientHeight];
    let before = size();
    new ResizeObserver(() => {
      const [right, down] = size().map((length, axis) => (length - before[axis]) / 2);
      if (!right && !down) return;
      before = size();
      if (camera.fitted) this.restart(this.cards.keys(), false);
      else camera.pan(right, down, false);
      if (this.cards.has(this.selection.cluster)) this.reveal([this.selection.cluster]);
    }).observe(camera.view);
  }

  /** Show exactly these clusters. The `anchor` keeps its place on the screen. */
  show(clusters, anchor = null) {
    const before = this.layout.places;
    this.parents = this.model.parentsAmong(clusters);
    for (const [cluster, card] of this.cards) {
      if (!this.parents.has(cluster)) {
        card.remove();
        this.cards.delete(cluster);
      }
    }
    for (const cluster of [...this.parents.keys()].reverse()) this.writeCard(cluster);
    const heights = new Map([...this.cards].map(([cluster, card]) => [cluster, card.offsetHeight]));
    this.layout = arrange(this.parents, heights, before, this.camera.aspect);
    this.place();
    const [from, to] = [before.get(anchor), this.layout.places.get(anchor)];
    const { scale } = this.camera;
    if (from && to) this.camera.pan(scale * (from.x - to.x), scale * (from.y - to.y));
    this.mark(this.selection);
    const held = this.model.counted(this.model.all.length, "cluster");
    byId("shown").textContent = `${number(this.cards.size)} of ${held} on the map`;
  }

  /** Lay some clusters out afresh, and fit them in the view. */
  restart(clusters, glide = true) {
    this.layout = { places: new Map() };
    this.show(new Set(clusters));
    this.fit(glide);
  }

  fit(glide = true) {
    this.camera.fit(this.layout.box, glide);
  }

  redraw() {
    this.show(new Set(this.cards.keys()), this.selection.cluster);
  }

  /** The "parents" or "children" of a cluster that are not on the map. */
  hidden(cluster, side) {
    return this.model[side][cluster].filter((other) => !this.parents.has(other));
  }

  /** Add the next few parents or children, or both. */
  expand(cluster, sides = ["parents", "children"]) {
    const added = sides.flatMap((side) =>
      this.hidden(cluster, side).slice(0, EXPANDED_AT_ONCE[side]),
    );
    if (added.length === 0) return;
    this.show(new Set([...this.cards.keys(), ...added]), cluster);
    this.reveal([cluster, ...added]);
    this.reveal([cluster]);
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
    const others = [...this.cards.keys()].filter((other) => other !== cluster);
    if (others.length === 0) return;
    const next = this.parents.get(cluster)[0] ?? Math.min(...others);
    this.show(new Set(others), next);
    this.actions.select(next);
    this.takeFocus();
  }

  /** Put a cluster on the map if it is not there, and bring it into view. */
  visit(cluster) {
    if (!this.cards.has(cluster)) {
      this.show(new Set([...this.cards.keys(), cluster]), this.selection.cluster);
    }
    this.reveal([cluster]);
  }

  reveal(clusters) {
    const places = clusters.map((cluster) => this.layout.places.get(cluster));
    const left = Math.min(...places.map((place) => place.x)) - CARD_WIDTH / 2;
    const right = Math.max(...places.map((place) => place.x)) + CARD_WIDTH / 2;
    const top = Math.min(...places.map((place) => place.y));
    const bottom = Math.max(...places.map((place) => place.y + place.height));
    this.camera.reveal({ left, top, width: right - left, height: bottom - top });
  }

  /** The card that Tab reaches, and that the arrow keys start from. */
  get current() {
    const { cluster } = this.selection;
    return this.cards.has(cluster) ? cluster : this.parents.keys().next().value;
  }

  takeFocus() {
    this.cards.get(this.current).focus({ preventScroll: true });
  }

  /** The card beside the current one, or the nearest parent or child, or else any row's nearest. */
  neighbour(right, down) {
    const { places, rows } = this.layout;
    const from = places.get(this.current);
    const cardsOf = (row) => (rows[row] ?? []).filter((place) => place.width);
    if (right) return cardsOf(from.row)[cardsOf(from.row).indexOf(from) + right]?.cluster;
    const isLinked = (place) => {
      const [upper, lower] = down > 0 ? [from, place] : [place, from];
      return this.parents.get(lower.cluster).includes(upper.cluster);
    };
    const linked = [...places.values()].filter(isLinked);
    const distance = (place) => Math.hypot(place.x - from.x, 4 * (place.y - from.y));
    const candidates = linked.length ? linked : cardsOf(from.row + down);
    return candidates.sort((one, other) => distance(one) - distance(other))[0]?.cluster;
  }

  /** Light up the selected cluster and its edges, and the clusters of the selected entities. */
  mark(selection) {
    this.selection = selection;
    const { cluster: selected, entities } = selection;
    const { current } = this;
    const outside = new Set();
    for (const [cluster, card] of this.cards) {
      if (entities.length && !this.model.holds(cluster, entities)) outside.add(cluster);
      card.setAttribute("aria-pressed", cluster === selected);
      card.tabIndex = cluster === current ? 0 : -1;
      card.classList.toggle("outside", outside.has(cluster));
      card.classList.toggle("holding", entities.length > 0 && !outside.has(cluster));
    }
    const isLit = ({ parent, child }) => parent === selected || child === selected;
    const kindOf = (edge) => (isLit(edge) ? "lit" : outside.has(edge.child) ? "outside" : "plain");
    for (const path of byId("edges").children) {
      const edges = this.layout.edges.filter((edge) => path.classList.contains(kindOf(edge)));
      path.setAttribute("d", edges.map((edge) => edge.path).join(""));
    }
  }

  place() {
    for (const [cluster, card] of this.cards) {
      const { x, y } = this.layout.places.get(cluster);
      card.style.translate = `${x - CARD_WIDTH / 2}px ${y}px`;
    }
    // Edges cannot follow the gliding cards, so new ones fade in when those have arrived.
    const paths = ["outside", "plain", "lit"].map((kind) => {
      const path = document.createElementNS(byId("edges").namespaceURI, "path");
      path.classList.add(kind);
      return path;
    });
    fill(byId("edges"), paths);
  }

  writeCard(cluster) {
    const { model } = this;
    if (!this.cards.has(cluster)) {
      const attributes = {
        role: "button",
        "data-cluster": cluster,
        style: `width: ${CARD_WIDTH}px`,
      };
      this.cards.set(cluster, byId("world").appendChild(element("div.card", attributes)));
    }
    const card = this.cards.get(cluster);
    const hidden = ["parents", "children"].map((side) => [side, this.hidden(cluster, side).length]);
    const content = JSON.stringify([this.parents.get(cluster), hidden, model.notation]);
    if (card.dataset.content === content) return;
    card.dataset.content = content;

    const size = model.clusters.sizes[cluster];
    const knob = ([side, count]) => {
      const attributes = { "data-side": side, "aria-hidden": true, title: `Expand the ${side}` };
      return count && element(`span.knob.${side}`, attributes, `+${number(count)}`);
    };
    fill(
      card,
      element("div.size", {}, element("b", {}, number(size)), meter(model.share(size))),
      this.linesOf(cluster),
      size && element("div.examples", {}, this.examplesOf(cluster)),
      hidden.map(knob),
    );
  }

  /** What a card adds to those above. One that is just their intersection recalls what it is. */
  linesOf(cluster) {
    const { model } = this;
    const parents = this.parents.get(cluster);
    const added = model.added(cluster, parents);
    const line = (text, kind = "own") => element(`div.line.${kind}`, { title: text }, text);
    if (added.length === 0) return line(model.label(cluster), "inherited");
    if (!model.isDescribed) return line(model.label(cluster, parents));
    return model.lines(cluster, added, CARD_LINES).map((text) => line(text));
  }

  /** Well-known members that have been shown least, or the same hubs would stand everywhere. */
  examplesOf(cluster) {
    if (!this.examples.has(cluster)) {
      const shown = (entity) => this.exposure.get(entity) ?? 0;
      const known = this.model.members(cluster, 8 * CARD_EXAMPLES);
      const chosen = known.sort((one, other) => shown(one) - shown(other)).slice(0, CARD_EXAMPLES);
      for (const entity of chosen) this.exposure.set(entity, shown(entity) + 1);
      const names = chosen.map((entity) => this.model.entities.names[entity]);
      if (this.model.clusters.sizes[cluster] > names.length) names.push("…");
      this.examples.set(cluster, names.join(", "));
    }
    return this.examples.get(cluster);
  }

  /** A click selects a card, a click on the selected card expands it, and one beside it clears. */
  onClick({ target, detail }) {
    if (detail && this.camera.dragged) return;
    const card = target.closest(".card");
    if (!card) return this.actions.select(null);
    const cluster = Number(card.dataset.cluster);
    const { side } = target.dataset;
    const again = cluster === this.selection.cluster;
    this.actions.select(cluster);
    if (side || again) this.expand(cluster, side && [side]);
  }
}

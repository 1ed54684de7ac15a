// The line diagram of a whole lattice, as the library drew it. Its dots can be dragged.

/** A dot stays this far below its parents and above its children, so the diagram stays true. */
const LEAST_RISE = 8;
/** A dragged dot lines up with another that is this near. */
const SNAP = 4;
const NUDGE = 5;

class LineDiagram {
  /** `actions.select(cluster)` is told of clicks. */
  constructor(model, actions) {
    Object.assign(this, { model, actions, view: byId("diagram") });
    this.camera = new Camera(this.view, 1.6);
    this.drawn = picture(model.diagram.picture);
    this.drawn.removeAttribute("style");
    const edges = this.drawn.querySelector(".edges");
    const stroke = edges.querySelector("path")?.getAttribute("stroke") ?? "none";
    this.edges = element("path", { fill: "none", stroke });
    this.lit = element("path.lit", { fill: "none" });
    edges.replaceWith(this.edges, this.lit);
    const nodes = this.drawn.querySelectorAll(".node");
    this.dots = model.clusters.indices.map((index, cluster) => this.dot(nodes[index], cluster));
    this.camera.world.append(this.drawn);
    this.view.addEventListener("click", ({ target }) => {
      if (!this.camera.dragged && !target.closest(".node")) actions.select(null);
    });
    this.restart();
  }

  dot(node, cluster) {
    const { e: x, f: y } = node.transform.baseVal[0].matrix;
    const grip = element("rect.grip", { x: -10, y: -10, width: 20, height: 20, rx: 10 });
    node.prepend(grip);
    node.dataset.cluster = cluster;
    node.tabIndex = 0;
    node.setAttribute("role", "button");
    node.addEventListener("pointerdown", (event) => this.drag(cluster, event));
    return { node, start: [x, y] };
  }

  /** Put every dot back. */
  restart() {
    for (const dot of this.dots) this.put(dot, dot.start);
    this.drawEdges();
    this.fit(false);
  }

  put(dot, [x, y]) {
    Object.assign(dot, { x, y });
    dot.node.setAttribute("transform", `translate(${x} ${y})`);
  }

  get box() {
    const { x, y, width, height } = this.drawn.getBBox();
    return { left: x, top: y, width, height };
  }

  fit(glide = true) {
    this.camera.fit(this.box, glide);
  }

  drawEdges() {
    const line = (ends) => `M${ends.map((end) => `${this.dots[end].x} ${this.dots[end].y}`)}`;
    const { edges } = this.model.clusters;
    this.edges.setAttribute("d", edges.map(line).join(""));
    const lit = edges.filter((ends) => ends.includes(this.selected));
    this.lit.setAttribute("d", lit.map(line).join(""));
  }

  mark(selected, marked) {
    this.selected = selected;
    this.dots.forEach(({ node }, cluster) => {
      const isHolding = marked !== null && isSubset(marked, this.model.extent(cluster));
      node.setAttribute("aria-pressed", cluster === selected);
      node.classList.toggle("holding", isHolding);
    });
    this.drawEdges();
  }

  /** Move a dot as near to a point as the order allows. */
  move(cluster, [x, y]) {
    const heights = (side) => this.model[side][cluster].map((other) => this.dots[other].y);
    const top = Math.max(...heights("parents")) + LEAST_RISE;
    const bottom = Math.min(...heights("children")) - LEAST_RISE;
    const dot = this.dots[cluster];
    this.put(dot, [x, top > bottom ? dot.y : Math.min(bottom, Math.max(top, y))]);
    this.camera.fitted = null;
    this.drawEdges();
  }

  nudge(cluster, [right, down]) {
    const { x, y } = this.dots[cluster];
    this.move(cluster, [x + NUDGE * right, y + NUDGE * down]);
  }

  /** A press on a dot drags it, or selects it if the pointer stays. */
  drag(cluster, press) {
    if (press.button !== 0) return;
    press.stopPropagation();
    const dot = this.dots[cluster];
    const { x, y } = dot;
    const snapped = (axis, wanted) => {
      const isNear = (other) => other !== dot && Math.abs(other[axis] - wanted) < SNAP;
      return this.dots.find(isNear)?.[axis] ?? wanted;
    };
    let isMoved = false;
    const ended = new AbortController();
    const on = (type, handler) => window.addEventListener(type, handler, { signal: ended.signal });
    on("pointermove", ({ clientX, clientY }) => {
      const [right, down] = [clientX - press.clientX, clientY - press.clientY];
      isMoved ||= Math.hypot(right, down) >= DRAG;
      if (!isMoved) return;
      this.camera.dragged = true;
      const { scale } = this.camera;
      this.move(cluster, [snapped("x", x + right / scale), snapped("y", y + down / scale)]);
    });
    on("pointercancel", () => ended.abort());
    on("pointerup", () => {
      ended.abort();
      if (!isMoved) this.actions.select(cluster);
    });
  }

  saveSvg() {
    const copy = this.drawn.cloneNode(true);
    for (const aid of copy.querySelectorAll(".grip, .lit")) aid.remove();
    const kept = ["font-family", "stroke-width"].map((name) => [name, copy.getAttribute(name)]);
    saveSvg("diagram.svg", this.box, Object.fromEntries(kept), [...copy.children]);
  }

  /** The library's file of positions, with each moved as its dot was. */
  savePositions() {
    const { positions, unit } = this.model.diagram;
    const concepts = structuredClone(positions.concepts);
    const moved = (value, by) => (by ? Number((value + by / unit).toFixed(4)) : value);
    this.dots.forEach(({ x, y, start }, cluster) => {
      const concept = concepts[this.model.clusters.indices[cluster]];
      concept.x = moved(concept.x, x - start[0]);
      concept.y = moved(concept.y, start[1] - y);
    });
    const text = JSON.stringify({ ...positions, concepts }, null, 1);
    save("positions.json", "application/json", `${text}\n`);
  }
}

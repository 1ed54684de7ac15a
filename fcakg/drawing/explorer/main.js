// The selection, and the wiring. The selection lives in the address, so Back and bookmarks work.

const PAN_STEP = 120;
const ZOOM_STEP = 1.3;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NARROW = "(max-width: 760px)";
/** `against` has the facts of a group that the selected one is contrasted with. */
const NOTHING = { cluster: null, facts: [], entities: [], against: null };

class Explorer {
  selection = NOTHING;

  constructor(model) {
    const actions = {
      select: (cluster) => this.select(cluster),
      pick: (facts) => this.pick(facts, null),
      add: (facts) => this.pick([...this.selection.facts, ...facts], this.selection.against),
      choose: (entity) => this.choose([...new Set([...this.selection.entities, entity])]),
      contrast: (against) => this.go({ ...NOTHING, against }),
      changed: () => this.changed(),
      leave: () => this.takeFocus(),
    };
    this.model = model;
    this.address = new Address(model);
    this.map = new ClusterMap(model, actions);
    this.map.restart(model.clusters.summary, false);
    this.views = { report: new Report(model, actions), map: this.map };
    if (model.diagram) this.views.diagram = new LineDiagram(model, actions);
    this.opening = matchMedia(NARROW).matches ? "report" : model.opening;
    this.panel = new Panel(model, this.map, actions);
    this.search = new Search(model, actions);
    byId("exact").textContent = model.report ? "" : model.exact ? "Exact" : "Not exact";
    byId("exact").classList.toggle("caution", !model.exact);
    this.wire();
    this.restore();
  }

  select(cluster, isPassing = false) {
    if (cluster !== this.selection.cluster) this.go({ ...this.selection, cluster }, isPassing);
    else if (cluster !== null) this.map.visit(cluster);
  }

  pick(facts, against) {
    this.go({ ...NOTHING, facts: [...new Set(facts)], against });
  }

  choose(entities) {
    this.go({ ...NOTHING, entities });
  }

  go(selection, isPassing = false) {
    this.present(selection);
    // Passing selections in a row make one step of the history, so Back leaves a walk at once.
    this.record(isPassing && history.state?.isPassing ? "replaceState" : "pushState", {
      isPassing,
    });
  }

  /** The map or the view has changed, which is no step of the history. */
  changed() {
    this.panel.refresh();
    this.record("replaceState", history.state);
  }

  /** Write the address once the step is over, since doing so lays the whole page out. */
  record(method, state) {
    // A page in a frame has no address of its own to keep.
    if (this.isRecording || window !== window.top) return;
    this.isRecording = true;
    queueMicrotask(() => {
      this.isRecording = false;
      const view = this.view === this.opening ? null : this.view;
      const address = this.address.write(this.selection, view, this.map.shown);
      if (address !== location.hash.slice(1)) history[method](state, "", `#${address}`);
    });
  }

  restore() {
    const { selection, view, shown, isLost } = this.address.read(location.hash.slice(1));
    this.switchTo(Object.hasOwn(this.views, view) ? view : this.opening);
    if (`${shown}` !== `${this.map.shown}`) {
      this.map.restart(shown ?? this.model.clusters.summary, false);
    }
    this.present(selection, isLost && "The bookmark names something that this file does not have.");
  }

  switchTo(view) {
    this.view = document.body.dataset.view = view;
    for (const [name, other] of Object.entries(this.views)) other.view.inert = name !== view;
    for (const tab of byId("views").children) tab.setAttribute("aria-pressed", tab.value === view);
  }

  present(selection, remark = null) {
    const { model } = this;
    const { cluster, facts, entities, against } = (this.selection = selection);
    const picked = facts.length ? model.group(facts) : null;
    const marked = entities.length ? setOf(entities, model.words) : picked?.size && picked.set;
    this.group = cluster === null ? picked : model.groupOf(cluster);
    this.search.picked = picked;
    const isIdle = !this.group && !entities.length && !against && !remark;
    document.body.classList.toggle("idle", isIdle);
    if (cluster !== null) this.map.visit(cluster);
    for (const view of Object.values(this.views)) view.mark(cluster, marked || null);
    this.panel.show(selection, this.group, remark);
    this.showChosen(selection, isIdle);
  }

  /** A chip for each thing that is chosen, which takes it away again. */
  showChosen(selection, isIdle) {
    const { model } = this;
    const chip = (name, change, kind = "picked") => {
      const onclick = () => {
        this.go({ ...selection, ...change });
        byId("panel").focus();
      };
      const label = element("span", { title: name, dir: "auto" }, name);
      const drop = element("button", { "aria-label": `Deselect ${name}`, onclick }, "×");
      return element(`span.chip.${kind}`, {}, label, drop);
    };
    const chips = (part, name) =>
      selection[part].map((item) =>
        chip(name(item), { [part]: selection[part].filter((other) => other !== item) }),
      );
    const { cluster, against } = selection;
    fill(
      byId("chosen"),
      against && chip(`A: ${nameOf(model, model.group(against))}`, { against: null }),
      chips("facts", (fact) => model.factName(fact)),
      chips("entities", (entity) => model.entities.names[entity]),
      cluster !== null && chip(nameOf(model, this.group), { cluster: null }, "cluster"),
      element("button.clear", { onclick: () => this.go(NOTHING) }, "Clear"),
    ).hidden = isIdle;
  }

  /** The map or the diagram, whichever the tools work on. */
  get canvas() {
    return this.view === "diagram" ? this.views.diagram : this.map;
  }

  takeFocus() {
    if (this.view === "map") this.map.takeFocus();
    else this.views[this.view].view.focus();
  }

  reset() {
    this.select(null);
    this.canvas.restart(this.model.clusters.summary);
    this.changed();
  }

  switchTheme() {
    const root = document.documentElement;
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
  }

  wire() {
    const { map, model } = this;
    /** For each button, its keys and what it does. */
    const controls = {
      "zoom-in": ["+=", () => this.canvas.camera.zoom(ZOOM_STEP)],
      "zoom-out": ["-_", () => this.canvas.camera.zoom(1 / ZOOM_STEP)],
      fit: ["0", () => this.canvas.fit()],
      reset: ["s", () => this.reset()],
      "save-svg": ["", () => this.canvas.saveSvg()],
      "save-positions": ["", () => this.canvas.savePositions()],
      theme: ["t", () => this.switchTheme()],
      help: ["?", () => byId("keys").showModal()],
    };
    const onCard = (act) => () =>
      this.view === "map" && this.selection.cluster !== null && act(this.selection.cluster);
    this.keys = {
      "/": () => byId("search").select(),
      d: () => byId("panel").focus(),
      m: () => this.takeFocus(),
      p: onCard((cluster) => map.expand(cluster, ["parents"])),
      c: onCard((cluster) => map.expand(cluster, ["children"])),
      f: onCard((cluster) => map.focusOn(cluster)),
      delete: onCard((cluster) => map.hide(cluster)),
      backspace: onCard((cluster) => map.hide(cluster)),
      escape: () => (this.selection.cluster === null ? this.go(NOTHING) : this.select(null)),
    };
    for (const [id, [keys, act]] of Object.entries(controls)) {
      byId(id).addEventListener("click", act);
      for (const key of keys) this.keys[key] = act;
    }
    const titles = { report: model.report ? "Report" : "List", map: "Map", diagram: "Diagram" };
    const tab = (view) => {
      const onclick = () => {
        this.switchTo(view);
        this.changed();
      };
      return element("button", { value: view, onclick }, titles[view]);
    };
    fill(byId("views"), Object.keys(this.views).map(tab));
    const notations = Object.keys(model.attributes.names);
    const rewrite = (notation) => {
      model.notation = notation;
      map.redraw();
      if (!model.report) this.views.report.redraw();
      this.present(this.selection);
    };
    fill(byId("notation"), choices(notations, model.notation, rewrite)).hidden =
      notations.length < 2;
    window.addEventListener("popstate", () => this.restore());
    window.addEventListener("keydown", (event) => this.onKey(event));
    byId("keys").addEventListener("click", ({ target }) => target.close?.());
  }

  onKey(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, dialog")) return;
    const isPress = key === "Enter" || key === " ";
    const isOnCanvas = this.view !== "report" && !target.closest("aside");
    if (key in ARROWS && isOnCanvas) this.onArrow(ARROWS[key], event);
    else if (isPress && target.matches(".card")) target.click();
    else if (isPress && target.matches(".node")) this.select(Number(target.dataset.cluster));
    else if (key.toLowerCase() in this.keys) this.keys[key.toLowerCase()]();
    else return;
    event.preventDefault();
  }

  onArrow([right, down], { shiftKey, target }) {
    const { map, canvas } = this;
    if (target.matches(".node") && !shiftKey) {
      return canvas.nudge(Number(target.dataset.cluster), [right, down]);
    }
    if (shiftKey || canvas !== map) return canvas.camera.pan(-right * PAN_STEP, -down * PAN_STEP);
    const next = this.selection.cluster === null ? map.current : map.neighbour(right, down);
    if (next !== undefined) this.select(next, true);
    map.takeFocus();
  }
}

try {
  new Explorer(await Model.load());
  document.body.removeAttribute("aria-busy");
} catch (error) {
  const advice = "It may be damaged, or the browser may be older than 2024.";
  const heading = element("h2", {}, "This file cannot be shown");
  fill(byId("panel"), heading, note(advice), note(`${error}`));
  throw error;
}

// The selection, and the wiring. The selection lives in the address, so Back and bookmarks work.

const PAN_STEP = 120;
const ZOOM_STEP = 1.3;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Explorer {
  selection = { cluster: null, entities: [] };

  constructor(model) {
    const actions = {
      select: (cluster) => this.select(cluster),
      choose: (entity) => this.choose([...new Set([...this.selection.entities, entity])]),
      changed: () => this.panel.refresh(),
      leave: () => this.map.takeFocus(),
    };
    this.model = model;
    this.map = new ClusterMap(model, actions);
    this.panel = new Panel(model, this.map, actions);
    this.search = new Search(model, actions);
    byId("exact").textContent = model.exact ? "Exact" : "Not exact";
    byId("exact").classList.toggle("caution", !model.exact);
    this.map.restart(model.clusters.summary, false);
    this.map.followResizing();
    this.present(this.addressed());
    this.wire();
  }

  select(cluster, isPassing = false) {
    if (cluster !== this.selection.cluster) this.go({ ...this.selection, cluster }, isPassing);
    else if (cluster !== null) this.map.visit(cluster);
  }

  choose(entities) {
    this.go({ cluster: null, entities });
  }

  /** Passing selections in a row make one step of the history, so Back leaves a walk at once. */
  go(selection, isPassing = false) {
    const { cluster, entities } = selection;
    const parts = [
      cluster !== null && `cluster=${cluster}`,
      entities.length && `entities=${entities}`,
    ];
    this.present(selection);
    const address = parts.filter(Boolean).join("&");
    // A page in a frame has no address of its own to keep.
    if (window !== window.top || address === location.hash.slice(1)) return;
    const record = isPassing && history.state?.isPassing ? "replaceState" : "pushState";
    history[record]({ isPassing }, "", `#${address}`);
  }

  /** The selection that the address names, less anything that this file does not have. */
  addressed() {
    const given = new URLSearchParams(location.hash.slice(1));
    const positions = (name, count) =>
      (given.get(name)?.match(/\d+/g) ?? []).map(Number).filter((at) => at < count);
    return {
      cluster: positions("cluster", this.model.all.length)[0] ?? null,
      entities: [...new Set(positions("entities", this.model.entities.names.length))],
    };
  }

  present(selection) {
    this.selection = selection;
    if (selection.cluster !== null) this.map.visit(selection.cluster);
    this.map.mark(selection);
    this.panel.show(selection);
    this.showChosen(selection.entities);
  }

  showChosen(entities) {
    const chips = entities.map((entity) => {
      const name = this.model.entities.names[entity];
      const drop = () => {
        this.choose(entities.filter((other) => other !== entity));
        this.map.takeFocus();
      };
      return element(
        "span.chip",
        {},
        element("button", { title: name, onclick: () => this.select(null) }, name),
        element("button", { "aria-label": `Deselect ${name}`, onclick: drop }, "×"),
      );
    });
    const clear =
      entities.length > 1 && element("button", { onclick: () => this.choose([]) }, "Clear");
    fill(byId("chosen"), chips, clear).hidden = entities.length === 0;
  }

  reset() {
    this.select(null);
    this.map.restart(this.model.clusters.summary);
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
      "zoom-in": ["+=", () => map.camera.zoom(ZOOM_STEP)],
      "zoom-out": ["-_", () => map.camera.zoom(1 / ZOOM_STEP)],
      fit: ["0", () => map.fit()],
      reset: ["s", () => this.reset()],
      theme: ["t", () => this.switchTheme()],
      help: ["?", () => byId("keys").showModal()],
    };
    const onSelected = (act) => () =>
      this.selection.cluster !== null && act(this.selection.cluster);
    this.keys = {
      "/": () => byId("search").select(),
      d: () => byId("panel").focus(),
      m: () => map.takeFocus(),
      p: onSelected((cluster) => map.expand(cluster, ["parents"])),
      c: onSelected((cluster) => map.expand(cluster, ["children"])),
      f: onSelected((cluster) => map.focusOn(cluster)),
      delete: onSelected((cluster) => map.hide(cluster)),
      backspace: onSelected((cluster) => map.hide(cluster)),
      escape: () => (this.selection.cluster === null ? this.choose([]) : this.select(null)),
    };
    for (const [id, [keys, act]] of Object.entries(controls)) {
      byId(id).addEventListener("click", act);
      for (const key of keys) this.keys[key] = act;
    }
    const notations = Object.keys(model.attributes.names);
    const rewrite = (notation) => {
      model.notation = notation;
      map.redraw();
      this.panel.show(this.selection);
    };
    fill(byId("notation"), choices(notations, model.notation, rewrite)).hidden =
      notations.length < 2;
    window.addEventListener("popstate", () => this.present(this.addressed()));
    window.addEventListener("keydown", (event) => this.onKey(event));
    byId("keys").addEventListener("click", ({ target }) => target.close?.());
  }

  onKey(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, dialog")) return;
    if (key in ARROWS && !target.closest("#panel")) this.onArrow(ARROWS[key], event.shiftKey);
    else if ((key === "Enter" || key === " ") && target.matches(".card")) target.click();
    else if (key.toLowerCase() in this.keys) this.keys[key.toLowerCase()]();
    else return;
    event.preventDefault();
  }

  onArrow([right, down], pans) {
    const { map } = this;
    if (pans) return map.camera.pan(-right * PAN_STEP, -down * PAN_STEP);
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
  fill(
    byId("panel"),
    element("h2", {}, "This file cannot be shown"),
    note(advice),
    note(`${error}`),
  );
  throw error;
}

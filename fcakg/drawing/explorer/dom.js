// Building elements. Children that are strings become text nodes, so names are never markup.

const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set(["svg", "g", "path", "rect", "text"]);
/** Right-to-left words inside a sentence, with the digits and punctuation that follow them. */
const RIGHT_TO_LEFT = /([\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc][^\p{sc=Latin}{}⊓·]*(?<![\s,]))/u;

const byId = (id) => document.getElementById(id);

const { format: number } = new Intl.NumberFormat("en-US");

/** Only all is 100%, and only none is 0%. */
function percent(share) {
  const rounded = Math.round(100 * share);
  if (rounded === 0 && share > 0) return "<1%";
  return rounded === 100 && share < 1 ? ">99%" : `${rounded}%`;
}

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** An element from "tag.class.class", its attributes and handlers, and its children. */
function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = SVG_TAGS.has(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  return fill(made, children);
}

/** Replace an element's children. Lists are flattened, and what is falsy is left out. */
function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

/** A name that runs in its own direction, whatever stands around it. */
const isolated = (name) => element("bdi", {}, name);

/** A sentence, in which right-to-left names keep their direction. */
const sentence = (text) =>
  text.split(RIGHT_TO_LEFT).map((part, at) => (at % 2 ? isolated(part) : part));

/** Some names, and a sign if there are more. */
const listing = (names, total = 0) => [
  names.map((name, at) => [at > 0 && ", ", isolated(name)]),
  total > names.length && ",\u00a0…",
];

/** A picture that the library drew, without its paper. Its text is escaped there. */
function picture(source) {
  const drawn = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  drawn.querySelector(":scope > rect").remove();
  drawn.removeAttribute("role");
  return document.adoptNode(drawn);
}

const note = (...content) => element("p.note", {}, content);

const action = (name, title, onclick) => element("button.action", { title, onclick }, name);

/** A heading with its count and its buttons, above some content. */
function section(title, count, content, buttons = null) {
  const heading = element("h3", {}, title, " ", element("span.count", {}, number(count)));
  return element("section", {}, element("div.title", {}, heading, buttons), content);
}

/** A bar that is filled to a share from 0 to 1. */
function meter(share) {
  const width = share ? `max(3px, ${(100 * share).toFixed(1)}%)` : 0;
  return element("span.meter", { "aria-hidden": true }, element("i", { style: `width: ${width}` }));
}

/** Buttons of which one is pressed. */
function choices(names, current, choose) {
  const buttons = names.map((name) => {
    const onclick = () => {
      for (const other of buttons) other.setAttribute("aria-pressed", other.textContent === name);
      choose(name);
    };
    return element("button", { "aria-pressed": name === current, onclick }, name);
  });
  return buttons;
}

/** A list that shows its first items, and more on request: it may have many thousands. */
function pagedList(className, items, first, render) {
  const list = element(`ul.${className}`);
  const more = element("button.more", {
    onclick: () => {
      const known = list.children.length;
      extend(Math.max(first, Math.min(2 * known, 100)));
      list.children[known].querySelector("button")?.focus();
    },
  });
  function extend(count) {
    const known = list.children.length;
    list.append(
      ...items.slice(known, known + count).map((item) => element("li", {}, render(item))),
    );
    const left = items.length - list.children.length;
    more.hidden = left === 0;
    more.textContent = `${number(left)} more`;
  }
  extend(items.length <= first + 2 ? items.length : first);
  return [list, more];
}

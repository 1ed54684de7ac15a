// Building elements. Children that are strings become text nodes, so names are never markup.

const byId = (id) => document.getElementById(id);

const number = (value) => value.toLocaleString("en-US");

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** An element from "tag.class.class", its attributes and handlers, and its children. */
function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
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
      extend(Math.max(first, Math.min(2 * known, 500)));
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

// What leaves the page: text for the clipboard, and files. Nothing is sent anywhere.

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

function save(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Rows that a spreadsheet shows and never evaluates. The first character tells it the encoding. */
function saveCsv(name, rows) {
  const inert = (text) => (/^\s*[=+\-@]/.test(text) ? `'${text}` : text);
  const quoted = (text) => (/[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const lines = rows.map((row) => `${row.map((cell) => quoted(inert(cell)))}\r\n`);
  save(name, "text/csv", `\ufeff${lines.join("")}`);
}

/** Shapes within a box, on white. */
function saveSvg(name, box, attributes, shapes) {
  const margin = 16;
  const [x, y] = [box.left - margin, box.top - margin];
  const [width, height] = [box.width + 2 * margin, box.height + 2 * margin];
  const frame = { ...attributes, width, height, viewBox: `${x} ${y} ${width} ${height}` };
  const paper = element("rect", { x, y, width, height, fill: "#fff" });
  const source = new XMLSerializer().serializeToString(element("svg", frame, paper, shapes));
  // XML has no way to write these characters.
  save(name, "image/svg+xml", source.replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " "));
}

/** The map's cards and edges as a picture, in the light theme. */
function saveMap(layout, cards) {
  const font = getComputedStyle(document.body).fontFamily;
  const ruler = document.createElement("canvas").getContext("2d");
  const edges = layout.edges.map(({ path, hue }) =>
    element("path", { d: path, fill: "none", stroke: HUES[hue], "stroke-width": 1.5 }),
  );
  const shapes = [...cards].map(([cluster, card]) => {
    const { x, y, height } = layout.places.get(cluster);
    const paint = { rx: 8, fill: "#f8fafc", stroke: "#8993a1" };
    const outline = element("rect", { width: CARD_WIDTH, height, ...paint });
    const texts = [...card.querySelectorAll(".size b, .name, .line, .examples")].map((part) => {
      const { fontSize, fontStyle, fontWeight, lineHeight } = getComputedStyle(part);
      const step = parseFloat(lineHeight);
      ruler.font = `${fontStyle} ${fontWeight} ${fontSize} ${font}`;
      const rows = Math.round(part.offsetHeight / step);
      return wrapped(part.textContent, ruler, part.offsetWidth + 1, rows).map((line, row) => {
        const style = {
          x: part.offsetLeft + 1,
          y: Math.round(part.offsetTop + step * (row + 0.8)),
          fill: part.matches(".examples") ? "#566170" : "#1b2430",
          "font-size": fontSize,
          "font-style": fontStyle,
          "font-weight": fontWeight,
        };
        return element("text", style, line);
      });
    });
    return element("g.card", { transform: `translate(${x} ${y - height / 2})` }, outline, texts);
  });
  saveSvg("map.svg", layout.box, { "font-family": font }, [edges, shapes]);
}

/** At most `most` lines that fit the room, broken at spaces where possible. */
function wrapped(text, ruler, room, most) {
  const lines = [];
  let rest = [...text];
  while (rest.length && lines.length < most) {
    const fitting = (count, end = "") =>
      ruler.measureText(rest.slice(0, count).join("") + end).width <= room;
    if (fitting(rest.length)) return [...lines, rest.join("")];
    const end = lines.length + 1 === most ? "…" : "";
    let count = 1;
    while (fitting(count + 1, end)) count++;
    const space = end ? -1 : rest.lastIndexOf(" ", count);
    lines.push(rest.slice(0, space > 0 ? space : count).join("") + end);
    rest = rest.slice(space > 0 ? space + 1 : count);
  }
  return lines;
}

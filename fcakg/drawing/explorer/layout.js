// Where cards and edges go. A card's column is its depth in the order, and no column wraps. Each
// edge has a line of its own, which passes the columns that it skips through waypoints.

const CARD_WIDTH = 250;
const CARD_GAP = 10;
const SWEEPS = 6;
/** Edges take their colour from their parent, so that those of neighbours differ. */
const HUES = ["#7f8b9b", "#3f7fc9", "#c9822b", "#3a9a6c", "#a568bf", "#cf5f5f"];

/**
 * Lay out the clusters of `parents`, a map from each to its parents, larger clusters first.
 * `previous` has the places of the last layout, so that cards keep their order where they can.
 * A place has its left side at `x` and its middle at `y`.
 */
function arrange(parents, heights, previous) {
  const places = new Map();
  const columns = [];
  const routes = [];
  const add = (place) => {
    (columns[place.column] ??= []).push(Object.assign(place, { uppers: [], lowers: [] }));
    return place;
  };
  for (const [cluster, above] of parents) {
    const uppers = above.map((parent) => places.get(parent));
    const column = uppers.reduce((deepest, upper) => Math.max(deepest, upper.column + 1), 0);
    const y = (previous.get(cluster) ?? uppers[0])?.y ?? 0;
    const place = add({ cluster, column, y, height: heights.get(cluster) });
    places.set(cluster, place);
    for (const upper of uppers) {
      const route = [upper];
      while (route.at(-1) !== place) {
        const last = route.at(-1);
        const waypoint = { column: last.column + 1, y: upper.y, height: 0 };
        const next = waypoint.column === column ? place : add(waypoint);
        last.lowers.push(next);
        next.uppers.push(last);
        route.push(next);
      }
      routes.push(route);
    }
  }
  columns.forEach(settle);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const column of columns.slice(1)) pull(column, (place) => place.uppers);
    for (const column of columns.slice(0, -1).reverse()) {
      pull(column, (place) => [...place.lowers, ...place.uppers]);
    }
  }
  for (const column of columns.slice(1)) pull(column, (place) => place.uppers);
  const box = spread(columns);
  const edges = routes.map((route) => ({
    parent: route[0].cluster,
    child: route.at(-1).cluster,
    hue: route[0].hue,
    path: pathThrough(route),
  }));
  return { places, columns, edges, box };
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

const greatest = (values) => values.reduce((most, value) => Math.max(most, value), 0);

/** Move each place of a column towards the mean of its neighbours. */
function pull(column, neighbours) {
  for (const place of column) {
    const others = neighbours(place).map((other) => other.y);
    // A little of the old position remains, to order places with the same neighbours.
    if (others.length) place.y = 0.99 * mean(others) + 0.01 * place.y;
  }
  settle(column);
}

/** Part overlapping places with the least movement, by pooling adjacent violators. */
function settle(column) {
  column.sort((one, other) => one.y - other.y);
  const blocks = [];
  let packed = 0;
  for (const place of column) {
    place.offset = packed + (place.height + CARD_GAP) / 2;
    packed += place.height + CARD_GAP;
    const block = { count: 1, sum: place.y - place.offset };
    while (blocks.length && blocks.at(-1).sum / blocks.at(-1).count > block.sum / block.count) {
      const before = blocks.pop();
      block.count += before.count;
      block.sum += before.sum;
    }
    blocks.push(block);
  }
  let at = 0;
  for (const { count, sum } of blocks) {
    for (const place of column.slice(at, (at += count))) place.y = sum / count + place.offset;
  }
}

/** Give each place its `x` and its hue. Returns their box. */
function spread(columns) {
  let [wall, top, bottom, hue] = [0, Infinity, -Infinity, 0];
  for (const column of columns) {
    // Edges that run far up or down need width to be told apart.
    const runs = column.flatMap((place) => place.uppers.map(({ y }) => Math.abs(y - place.y)));
    const x = wall && wall + Math.round(Math.min(260, 44 + greatest(runs) / 8 + 2 * runs.length));
    wall = x + CARD_WIDTH;
    for (const place of column) {
      Object.assign(place, { x, y: Math.round(place.y) });
      if (place.height && place.lowers.length) place.hue = hue++ % HUES.length;
      for (const side of [place.uppers, place.lowers]) side.sort((one, other) => one.y - other.y);
    }
    top = Math.min(top, column[0].y - column[0].height / 2);
    bottom = Math.max(bottom, column.at(-1).y + column.at(-1).height / 2);
  }
  return { left: 0, top, width: wall, height: bottom - top };
}

/** Edges meet a card side by side, in the order of the places that they come from. */
function port(place, side, other) {
  const pitch = Math.min(8, (0.7 * place.height) / side.length);
  return Math.round(10 * (place.y + pitch * (side.indexOf(other) - (side.length - 1) / 2))) / 10;
}

function pathThrough(route) {
  const steps = route.slice(1).map((place, at) => {
    const upper = route[at];
    const [from, to] = [port(upper, upper.lowers, place), port(place, place.uppers, upper)];
    const wall = upper.x + CARD_WIDTH;
    const bend = Math.round((place.x - wall) / 4);
    const curve = `C${wall + bend} ${from} ${place.x - bend} ${to} ${place.x} ${to}`;
    return `${at ? "L" : "M"}${wall} ${from}${curve}`;
  });
  return steps.join("");
}

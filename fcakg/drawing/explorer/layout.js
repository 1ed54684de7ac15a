// Where cards and edges go. Cards stand in rows, below their parents, and a wide row wraps. The
// edges of one parent that skip a row pass it together, through one waypoint between the cards.

const CARD_WIDTH = 204;
const CARD_GAP = 16;
const SWEEPS = 6;

/**
 * Lay out the clusters of `parents`, a map from each to its parents, larger clusters first.
 * `previous` has the places of the last layout, so that cards keep their order where they can.
 */
function arrange(parents, heights, previous, aspect) {
  const places = new Map();
  for (const cluster of parents.keys()) {
    const x = (previous.get(cluster) ?? places.get(parents.get(cluster)[0]))?.x ?? 0;
    const height = heights.get(cluster);
    places.set(cluster, { cluster, x, width: CARD_WIDTH, height, uppers: [], lowers: [] });
  }
  const across = Math.max(aspect < 0.9 ? 3 : 5, Math.round(Math.sqrt(0.8 * aspect * places.size)));
  const rows = intoRows(places, parents, across);
  const routes = addWaypoints(places, parents, rows);
  const room = Math.max(...rows.map(rowWidth));
  for (const row of rows) settle(row, room);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const row of rows.slice(1)) pull(row, (place) => place.uppers, room);
    for (const row of rows.slice(0, -1).reverse()) {
      pull(row, (place) => [...place.lowers, ...place.uppers], room);
    }
  }
  for (const row of rows.slice(1)) pull(row, (place) => place.uppers, room);
  const height = stack(rows);
  const edges = routes.map((route) => ({
    parent: route[0].cluster,
    child: route.at(-1).cluster,
    path: pathThrough(route),
  }));
  return { places, rows, edges, box: { left: -room / 2, top: 0, width: room, height } };
}

/** Rows of at most `across` cards. Those with children go first, then those just below a parent. */
function intoRows(places, parents, across) {
  const fertile = new Set([...parents.values()].flat());
  const rowOf = (cluster) => places.get(cluster).row;
  const lowestParent = (cluster) => Math.max(-1, ...parents.get(cluster).map(rowOf));
  const rows = [];
  let waiting = [...places.keys()];
  while (waiting.length) {
    const ready = waiting
      .filter((cluster) => parents.get(cluster).every((parent) => rowOf(parent) !== undefined))
      .sort((a, b) => fertile.has(b) - fertile.has(a) || lowestParent(b) - lowestParent(a));
    const row = ready.slice(0, across).map((cluster) => places.get(cluster));
    for (const place of row) place.row = rows.length;
    rows.push(row);
    waiting = waiting.filter((cluster) => rowOf(cluster) === undefined);
  }
  return rows;
}

/** The places that each edge passes, from the top down. Waypoints join their rows. */
function addWaypoints(places, parents, rows) {
  const routes = [];
  const link = (upper, lower) => {
    upper.lowers.push(lower);
    lower.uppers.push(upper);
    return lower;
  };
  for (const [cluster, uppers] of parents) {
    const end = places.get(cluster);
    for (const parent of uppers) {
      const route = [places.get(parent)];
      for (let last = route[0]; last.row + 1 < end.row; last = route.at(-1)) {
        if (!last.trunk) {
          const waypoint = { x: last.x, row: last.row + 1, width: 0, height: 0 };
          last.trunk = link(last, { ...waypoint, uppers: [], lowers: [] });
          rows[last.row + 1].push(last.trunk);
        }
        route.push(last.trunk);
      }
      routes.push([...route, link(route.at(-1), end)]);
    }
  }
  return routes;
}

const footprint = (place) => (place.width ? place.width + CARD_GAP : 10);

const rowWidth = (row) => row.reduce((width, place) => width + footprint(place), 0);

/** Move each place of a row towards the mean of its neighbours. */
function pull(row, neighbours, room) {
  for (const place of row) {
    const others = neighbours(place);
    if (others.length) {
      // A little of the old position remains, to order places with the same neighbours.
      const mean = others.reduce((sum, other) => sum + other.x, 0) / others.length;
      place.x = 0.99 * mean + 0.01 * place.x;
    }
  }
  for (const waypoint of row.filter((place) => !place.width)) centre(waypoint);
  settle(row, room);
}

/** Lead a trunk through the middle of the cards that hang from it, so that it branches evenly. */
function centre(waypoint) {
  const [upper] = waypoint.uppers;
  const hanging = upper.lowers.filter((place) => place.width && place.uppers.length === 1);
  const xs = hanging.map((place) => place.x).sort((one, other) => one - other);
  const middle = xs.length >> 1;
  if (middle) waypoint.x = (xs[middle - 1] + xs[middle]) / 2;
}

/** Part overlapping places with the least movement, by pooling adjacent violators. */
function settle(row, room) {
  row.sort((one, other) => one.x - other.x);
  const blocks = [];
  let packed = 0;
  for (const place of row) {
    place.offset = packed + footprint(place) / 2;
    packed += footprint(place);
    let block = { places: [place], start: place.x - place.offset };
    while (blocks.length && blocks.at(-1).start > block.start) {
      const before = blocks.pop();
      const places = [...before.places, ...block.places];
      const sum = before.start * before.places.length + block.start * block.places.length;
      block = { places, start: sum / places.length };
    }
    blocks.push(block);
  }
  for (const block of blocks) {
    const start = Math.min(Math.max(block.start, -room / 2), room / 2 - packed);
    for (const place of block.places) place.x = Math.round(start + place.offset);
  }
}

/** Give each place its top `y` and the `floor` of its row, and return the total height. */
function stack(rows) {
  let floor = 0;
  for (const row of rows) {
    // Edges that run far sideways need height to be told apart.
    const runs = row.flatMap((place) => place.uppers.map((upper) => Math.abs(upper.x - place.x)));
    const y = floor && floor + Math.round(Math.min(110, 36 + Math.max(0, ...runs) / 20));
    floor = y + Math.max(...row.map((place) => place.height));
    for (const place of row) Object.assign(place, { y, floor });
  }
  return floor;
}

function pathThrough([first, ...rest]) {
  let path = `M${first.x} ${first.y + first.height}`;
  let upper = first;
  for (const place of rest) {
    const middle = (upper.floor + place.y) / 2;
    path += `V${upper.floor}C${upper.x} ${middle} ${place.x} ${middle} ${place.x} ${place.y}`;
    upper = place;
  }
  return path;
}

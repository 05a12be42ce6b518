// Puts nodes in columns, with wires running left to right. The same graph always gets the same places.

const COLUMN_GAP = 44;
const SWEEPS = 4;

/**
 * `nodes` have `id`, `width` and `height`, in the order of the text. `wires` have `source` and `target`, the
 * heights `fromY` and `toY` of their pins, and a `bundle` that wires from one pin share. Returns each node's
 * place by id, and gives each wire `via`: the stretches on which it passes other columns.
 */
export function arrange(nodes, wires) {
  const cells = new Map(nodes.map((node) => [node.id, cell(node.width, node.height)]));
  const forward = rank(cells, wires);
  const lanes = new Map();
  const routes = new Map(forward.map((wire) => [wire, route(wire, cells, lanes)]));
  const columns = firstOrder([...cells.values()]);
  untangle(columns);

  let right = 0;
  for (const column of columns) {
    const left = right - Math.max(...column.map((each) => each.width));
    for (const each of column)
      Object.assign(each, { left, right, x: each.outs.length ? right - each.width : left });
    // Steep wires need more room to be told apart.
    const falls = column.flatMap((each) => each.ins.map((edge) => Math.abs(edge.from.y - each.y)));
    right = left - COLUMN_GAP - Math.min(Math.max(0, ...falls) / 5, 2 * COLUMN_GAP);
  }
  for (const wire of wires) {
    const { left, x, y } = cells.get(wire.target);
    const lanes = routes.has(wire)
      ? [...routes.get(wire), { left, right: x - 1, y: Math.round(y) + wire.toY }]
      : [];
    wire.via = lanes.map(({ left, right, y }) => ({ left, right, y }));
  }
  return new Map([...cells].map(([id, { x, y }]) => [id, { x: Math.round(x), y: Math.round(y) }]));
}

const cell = (width, height) => ({ width, height, y: 0, column: 0, ins: [], outs: [] });

/** Counts columns from the right, so a node stands close to what it feeds. Returns the wires but for feedback. */
function rank(cells, wires) {
  const into = Map.groupBy(wires, (wire) => wire.target);
  const feeding = new Set(wires.map((wire) => wire.source));
  const [open, done, forward] = [new Set(), new Set(), []];
  const visit = (id) => {
    if (done.has(id)) return;
    open.add(id);
    const own = (into.get(id) ?? []).filter((wire) => !open.has(wire.source));
    own.forEach((wire) => visit(wire.source));
    forward.push(...own);
    open.delete(id);
    done.add(id);
  };
  const ids = [...cells.keys()];
  [...ids.filter((id) => !feeding.has(id)), ...ids].forEach(visit);
  for (const wire of forward.toReversed()) {
    const source = cells.get(wire.source);
    source.column = Math.max(source.column, cells.get(wire.target).column + 1);
  }
  return forward;
}

/** Links a wire's ends through a flat cell in each column between them, and returns those. */
function route(wire, cells, lanes) {
  const link = (from, fromY, to, toY) => {
    const edge = { from, fromY, to, toY };
    from.outs.push(edge);
    to.ins.push(edge);
  };
  const target = cells.get(wire.target);
  const passed = [];
  let [last, lastY] = [cells.get(wire.source), wire.fromY];
  for (let column = last.column - 1; column > target.column; column--) {
    const key = `${column} ${wire.bundle}`;
    if (!lanes.has(key)) link(last, lastY, lanes.set(key, { ...cell(0, 0), column }).get(key), 0);
    [last, lastY] = [lanes.get(key), 0];
    passed.push(last);
  }
  link(last, lastY, target, wire.toY);
  return passed;
}

function firstOrder(cells) {
  const [columns, seen] = [[], new Set()];
  const visit = (each) => {
    if (seen.has(each)) return;
    seen.add(each);
    (columns[each.column] ??= []).push(each);
    each.ins.forEach((edge) => visit(edge.from));
  };
  cells.filter((each) => !each.outs.length).forEach(visit);
  return columns;
}

const mean = (values) => values.reduce((sum, each) => sum + each, 0) / values.length;
const byTargets = (each) => each.outs.map((edge) => edge.to.y + edge.toY - edge.fromY);
const bySources = (each) => each.ins.map((edge) => edge.from.y + edge.fromY - edge.toY);

/** The last column keeps the order of the text, so an edit never reshuffles the picture. */
function untangle(columns) {
  const settle = (column, pulls, mayReorder) => {
    for (const each of column) each.wanted = pulls(each).length ? mean(pulls(each)) : each.y;
    if (mayReorder) column.sort((a, b) => a.wanted + a.height / 2 - b.wanted - b.height / 2);
    stack(column);
  };
  let best = { count: Infinity };
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    columns.forEach((column, index) => settle(column, byTargets, index > 0));
    const count = crossings(columns);
    if (count < best.count) best = { count, columns: columns.map((column) => [...column]) };
    columns.toReversed().forEach((column) => settle(column, bySources, column !== columns[0]));
  }
  best.columns?.forEach((column, index) => (columns[index] = column));
  for (let sweep = 0; sweep < 2 * SWEEPS; sweep++) {
    columns.forEach((column) => settle(column, (each) => [...bySources(each), ...byTargets(each)], false));
  }
  columns.slice(1).forEach((column) => settle(column, byTargets, false));
}

/** Moves cells as little from where they are wanted as keeps them apart, by pooling those that collide. */
function stack(column) {
  const pools = [];
  let offset = 0;
  column.forEach((each, index) => {
    const above = column[index - 1];
    if (above) offset += above.height + (above.height && each.height ? 14 : 10);
    each.offset = offset;
    let pool = { sum: each.wanted - offset, cells: [each] };
    while (pools.length && level(pools.at(-1)) > level(pool)) {
      const last = pools.pop();
      pool = { sum: last.sum + pool.sum, cells: [...last.cells, ...pool.cells] };
    }
    pools.push(pool);
  });
  for (const pool of pools) for (const each of pool.cells) each.y = level(pool) + each.offset;
}

const level = (pool) => pool.sum / pool.cells.length;

function crossings(columns) {
  let count = 0;
  for (const column of columns) {
    const ends = column.flatMap((each) =>
      each.outs.map((edge) => [each.y + edge.fromY, edge.to.y + edge.toY]),
    );
    for (const [a, b] of ends) for (const [c, d] of ends) count += a < c && b > d;
  }
  return count;
}

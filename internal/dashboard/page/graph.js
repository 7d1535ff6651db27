// The dependency graph. What is applied first is on the left.
import { h, svg } from './dom.js';
import { compare, nameOf, plural, toneOf, words } from './format.js';
import { paginate, turnTo } from './pages.js';
import { workspaceHref } from './route.js';

const box = { width: 210, height: 50, gapX: 64, gapY: 14, margin: 24 };

const sourcesOf = (row) => [...new Set([...(row.upstreams ?? []), row.promotedFrom])].filter(Boolean);

function link(fleet) {
  const nodes = new Map();
  const node = (key) => nodes.get(key) ?? nodes.set(key, { key, row: fleet.get(key), above: [], below: [], depth: 0 }).get(key);
  for (const row of fleet.values()) {
    for (const source of sourcesOf(row)) {
      node(row.key).above.push(node(source));
      node(source).below.push(node(row.key));
    }
  }
  return nodes;
}

// Puts each node one step after its last source. Those in or below a cycle keep the depth that they have reached.
function setDepths(nodes) {
  const waits = new Map(nodes.map((node) => [node, node.above.length]));
  const placed = nodes.filter((node) => node.above.length === 0);
  for (const node of placed) {
    for (const next of node.below) {
      next.depth = Math.max(next.depth, node.depth + 1);
      if (waits.set(next, waits.get(next) - 1).get(next) === 0) placed.push(next);
    }
  }
}

// The matches, with all that they depend on and all that depends on them.
function related(matches) {
  const reach = (direction) => {
    const reached = new Set(matches);
    for (const node of reached) node[direction].forEach((next) => reached.add(next));
    return reached;
  };
  return new Set([...reach('above'), ...reach('below')]);
}

function components(nodes) {
  const left = new Set(nodes);
  const found = [];
  for (const start of left) {
    const component = [start];
    left.delete(start);
    for (const node of component) component.push(...[...node.above, ...node.below].filter((next) => left.delete(next)));
    found.push(component.sort((a, b) => a.depth - b.depth || compare(a.key, b.key)));
  }
  return found;
}

// Splits a component into columns. An arrow that skips a column gets a lane in it, so it never passes behind a box.
function columnsOf(component) {
  const columns = [...Map.groupBy(component, (node) => node.depth).values()];
  columns.forEach((column, index) => column.forEach((node) => Object.assign(node, { index, height: box.height, lanes: [] })));
  const members = new Set(component);
  for (const node of component) {
    node.arrows = node.above.filter((source) => members.has(source)).map((source) => {
      const way = [source];
      for (let index = source.index + 1; index < node.index; index++) {
        if (!source.lanes[index]) columns[index].push((source.lanes[index] = { height: 0, arrows: [[way.at(-1)]] }));
        way.push(source.lanes[index]);
      }
      return way;
    });
  }
  return columns;
}

// Places a component from top down, each node as near to its sources as there is room for, and returns where it ends.
function place(component, top) {
  let bottom = top;
  columnsOf(component).forEach((column, index) => {
    for (const node of column) {
      const levels = node.arrows.map((way) => way.at(-1).middle).filter(Boolean);
      node.wish = levels.length ? levels.reduce((sum, level) => sum + level) / levels.length : top;
    }
    let free = top;
    for (const node of column.sort((a, b) => a.wish - b.wish)) {
      const y = Math.max(node.wish - node.height / 2, free);
      Object.assign(node, { x: box.margin + index * (box.width + box.gapX), y, middle: y + node.height / 2 });
      free = y + node.height + box.gapY;
    }
    bottom = Math.max(bottom, free);
  });
  return bottom + box.margin;
}

function edge([from, ...lanes], to, open) {
  const curve = ({ x, middle }) => `${x - box.gapX / 2} ${middle} ${x - 7} ${middle}`;
  const hops = [...lanes, to].map((next, i) => {
    const last = lanes[i - 1] ?? from;
    return `H${last.x + box.width}C${last.x + box.width + box.gapX / 2} ${last.middle} ${curve(next)}`;
  });
  const kinds = ['edge', !to.row.upstreams?.includes(from.key) && 'promotion', [from.key, to.key].includes(open) && 'near'];
  return svg('path', { class: kinds.filter(Boolean).join(' '), d: `M${from.x + box.width} ${from.middle}${hops.join('')}m0 -3l6 3l-6 3z` });
}

const clip = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

function figure({ key, row, x, y }, open) {
  const tone = row ? toneOf(row) : 'unknown';
  const status = row ? `${row.environment} · ${words(row.reason)}` : 'Missing, or not visible to you';
  return svg('a', { class: `node ${tone}`, href: workspaceHref(key), 'data-key': key, 'aria-current': key === open && 'true', transform: `translate(${x} ${y})` },
    svg('title', {}, `${key}: ${status}`),
    svg('rect', { width: box.width, height: box.height, rx: 8 }),
    svg('circle', { cx: 16, cy: 17, r: 4 }),
    svg('text', { x: 28, y: 21 }, clip(nameOf(key), 24)),
    svg('text', { x: 28, y: 38, class: 'dim' }, clip(status, 30)));
}

export function graph(rows, { page, ws }, fleet) {
  const nodes = link(fleet);
  setDepths([...nodes.values()]);
  const wanted = related(rows.map((row) => row.key).sort(compare).map((key) => nodes.get(key)).filter(Boolean));
  const summary = `${plural(wanted.size, 'linked workspace')}. Arrows point to what is applied later; dashed ones are promotions.`;
  const shown = turnTo(page, paginate(components(wanted)), summary);
  if (shown.length === 0) return rows.length > 0 && h('p', { class: 'empty' }, 'None of these workspaces depends on another.');
  const height = shown.reduce((top, component) => place(component, top), box.margin);
  const drawn = shown.flat();
  return svg('svg', { width: Math.max(...drawn.map((node) => node.x)) + box.width + box.margin, height, role: 'group', 'aria-label': 'Dependencies' },
    drawn.map((to) => to.arrows.map((way) => edge(way, to, ws))),
    drawn.map((node) => figure(node, ws)));
}

// The flame graphs, with zoom and search. flame_graph.h builds their trees.
/* exported flameCard */

/**
 * @typedef {Frame & {index: number, parent: ?FlameNode, children: FlameNode[]}} FlameNode
 * @typedef {'total' | 'totalBefore'} Widths
 */

const FLAME_ROW = 22;

/** @param {Frame[]} frames In pre-order. */
function flameNodes(frames) {
  /** @type {FlameNode[]} */
  const stack = [];
  return frames.map((frame, index) => {
    /** @type {FlameNode} */
    const node = {...frame, index, parent: stack[frame.depth - 1] ?? null, children: []};
    node.parent?.children.push(node);
    return (stack[frame.depth] = node);
  });
}

/**
 * Places the zoomed frame, those above it and those below it. Positions are fractions of the width.
 * @param {FlameNode} zoomed
 * @param {Widths} widths
 */
function flameLayout(zoomed, widths) {
  /** @type {{node: FlameNode, left: number, width: number}[]} */
  const boxes = [];
  for (let node = zoomed.parent; node; node = node.parent) boxes.unshift({node, left: 0, width: 1});
  const place = (/** @type {FlameNode} */ node, /** @type {number} */ left) => {
    const width = node === zoomed ? 1 : node[widths] / zoomed[widths];
    if (!(width > 0)) return 0;
    boxes.push({node, left, width});
    for (const child of node.children) left += place(child, left);
    return width;
  };
  place(zoomed, 0);
  return boxes;
}

/**
 * The cost under the frames that match. A match above another match is not counted again.
 * @param {FlameNode} node
 * @param {Widths} widths
 * @param {(node: FlameNode) => boolean} isMatch
 * @returns {number}
 */
function matchedCost(node, widths, isMatch) {
  if (isMatch(node)) return node[widths];
  return node.children.reduce((sum, child) => sum + matchedCost(child, widths, isMatch), 0);
}

/**
 * @param {Flame} flame
 * @param {Frame} frame
 */
function frameFigures({unit, differential}, frame) {
  /** @type {(label: string, before: number, now: number) => HTMLElement} */
  const figure = (label, before, now) => el('span', {}, el('span', 'muted', label),
      differential && `${formatValue(unit, before)} → `, el('b', {}, formatValue(unit, now)),
      differential && now !== before && el('span', now > before ? 'broken' : 'improved',
          ` ${now > before ? '+' : '-'}${formatValue(unit, Math.abs(now - before))}`));
  return [el('code', 'name', frame.name), figure('with callees ', frame.totalBefore, frame.total),
    figure('own ', frame.ownBefore, frame.own),
    el('span', 'muted', frame.estimate > 0 && 'an estimate')];
}

/** @param {Flame} flame */
function flameLegend({differential, notes, frames}) {
  const key = (/** @type {string} */ kind, /** @type {string} */ text) =>
    el('span', {}, el('i', `frame ${kind}`), text);
  return [differential && key('rose', 'own cost rose'), differential && key('fell', 'fell'),
    frames.some((frame) => frame.estimate) && key('estimate', 'an estimate'),
    ...notes.map((note) => el('span', 'muted', note))].filter((item) => item !== false);
}

/** @param {Flame[]} flames */
function flameCard(flames) {
  if (flames.length === 0) return null;
  const graph = el('div', {'class': 'flame', 'role': 'group',
    'aria-label': 'Frames. The arrow keys move among them, and Enter zooms.'});
  const readout = el('div', {class: 'readout figures', role: 'status'});
  const legend = el('div', 'readout legend');
  const found = el('span', {id: 'flame-found', class: 'muted', role: 'status'});
  const search = el('input', {'id': 'flame-search', 'type': 'search', 'value': setting('search'),
    'aria-label': 'Search the flame graph', 'placeholder': 'Search functions'});
  const costs = flames.map(({key, label}) =>
    button({class: 'chip new', value: key}, () => change({flame: key, zoom: ''}),
        capitalised(label)));
  const old = el('input', {id: 'flame-widths', type: 'checkbox'});
  const oldLabel = el('label', 'muted', old, 'Widths of the baseline');
  const reset = button({}, () => zoomTo(0), 'Reset zoom');
  /** @type {Map<FlameNode, HTMLElement>} The frames on show, in pre-order. */
  let shown = new Map();
  /** @type {FlameNode[]} */
  let matches = [];
  /** @type {FlameNode} The one frame that Tab stops at. */
  let active;
  let flame = flames[0];

  /** @param {Record<string, string>} settings */
  function change(settings) {
    remember(settings);
    draw();
  }

  /** @param {number} index */
  function zoomTo(index) {
    change({zoom: index > 0 ? String(index) : ''});
    shown.get(active)?.focus();
  }

  /** @param {FlameNode} node */
  function activate(node) {
    shown.get(active)?.setAttribute('tabindex', '-1');
    active = node;
    shown.get(node)?.setAttribute('tabindex', '0');
    readout.replaceChildren(...frameFigures(flame, node));
  }

  function draw() {
    flame = flames.find(({key}) => key === setting('flame')) ?? flames[0];
    const nodes = flameNodes(flame.frames);
    old.checked = flame.differential && setting('widths') === 'baseline';
    const widths = old.checked ? 'totalBefore' : 'total';
    const wanted = nodes[Number(setting('zoom'))];
    const zoomed = wanted?.[widths] > 0 ? wanted : nodes[0];
    const hasName = matcher(search.value);
    const searching = search.value.trim() !== '';
    const isMatch = (/** @type {FlameNode} */ node) =>
      searching && node.depth > 0 && node[widths] > 0 && hasName(node.name);
    // Changes that are all tiny stay pale, since they are measured against 1% of the whole.
    const largest =
        Math.max(1, nodes[0].total / 100, ...nodes.map((n) => Math.abs(n.own - n.ownBefore)));

    const boxes = flameLayout(zoomed, widths);
    shown = new Map(boxes.map(({node, left, width}) => {
      const rise = node.own - node.ownBefore;
      const kinds = ['frame', !flame.differential ? 'plain' : rise > 0 ? 'rose' : 'fell',
        node.estimate && 'estimate', isMatch(node) ? 'match' : searching && 'dim'];
      const box = button({
        class: kinds.filter(Boolean).join(' '), tabindex: -1, title: node.name,
        style: `left: ${100 * left}%; width: ${100 * width}%; bottom: ${FLAME_ROW * node.depth}px;
          --strength: ${Math.sqrt(Math.abs(rise) / largest)}`,
      }, () => zoomTo(node.index), el('span', {}, node.name));
      box.addEventListener('focus', () => activate(node));
      box.addEventListener('pointerenter',
          () => readout.replaceChildren(...frameFigures(flame, node)));
      return [node, box];
    }));
    graph.replaceChildren(...shown.values());
    graph.style.height = `${FLAME_ROW * (1 + Math.max(...boxes.map(({node}) => node.depth)))}px`;
    activate(zoomed);

    matches = nodes.filter(isMatch);
    found.textContent = !searching ? '' : matches.length === 0 ? 'No function matches' :
      `${formatCount(matches.length)} found, with ${
        formatShare(matchedCost(nodes[0], widths, isMatch), nodes[0][widths])} of the cost`;
    legend.replaceChildren(...flameLegend(flame));
    for (const chip of costs) chip.ariaPressed = String(chip.value === flame.key);
    oldLabel.hidden = !flame.differential;
    reset.disabled = zoomed === nodes[0];
  }

  graph.addEventListener('keydown', (event) => {
    const row = [...shown.keys()].filter((node) => node.depth === active.depth);
    const above = active.children.filter((node) => shown.has(node));
    const moves = {
      ArrowLeft: row[row.indexOf(active) - 1], ArrowRight: row[row.indexOf(active) + 1],
      ArrowUp: above.sort((a, b) => b.total - a.total)[0], ArrowDown: active.parent};
    if (event.key === 'Escape' && !reset.disabled) zoomTo(0);
    else if (!(event.key in moves) || event.altKey) return;
    else shown.get(moves[/** @type {keyof moves} */ (event.key)] ?? active)?.focus();
    event.preventDefault();
  });
  graph.addEventListener('pointerleave', () => activate(active));
  search.addEventListener('input', () => change({search: search.value}));
  search.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || matches.length === 0) return;
    const next = matches.find(({index}) => index > Number(setting('zoom'))) ?? matches[0];
    change({zoom: String(next.index)});
  });
  old.addEventListener('change', () => change({widths: old.checked ? 'baseline' : ''}));
  draw();
  return card('Flame graph', 'Callees stand on their callers; choose a frame to zoom to it',
      el('div', 'controls', ...costs, oldLabel), el('div', 'controls search', search, reset, found),
      graph, readout, legend);
}

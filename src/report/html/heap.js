// The heap over time, and the allocation tree at its peak.
/* exported heapCard, treeCard */

const CHART = {height: 260, left: 72, right: 16, top: 30, bottom: 28};
const LAYERS = /** @type {const} */ (['useful', 'extra', 'stacks']);

/**
 * @param {Sample} sample
 * @param {number} layers How many to add up, from the bottom.
 */
function heightOf(sample, layers = LAYERS.length) {
  return LAYERS.slice(0, layers).reduce((sum, layer) => sum + sample[layer], 0);
}

/**
 * @param {Profile} profile
 * @param {number} time
 */
function formatTime(profile, time) {
  if (profile.timeUnit === 'B') return `${formatBytes(time)} allocated and freed`;
  return `${formatCount(time)} ${profile.timeUnit === 'ms' ? 'ms' : 'instructions'}`;
}

/**
 * Grid lines fall on powers of two, which read as round sizes.
 * @param {Sample[]} heap
 * @param {number} width
 */
function chartScales(heap, width) {
  const highest = Math.max(4, ...heap.map((sample) => heightOf(sample)));
  const step = 2 ** Math.ceil(Math.log2(highest / 5));
  const lines = Math.ceil(highest / step);
  const end = Math.max(1, heap[heap.length - 1].time);
  const {height, left, right, top, bottom} = CHART;
  return {
    ticks: Array.from({length: lines + 1}, (_, i) => i * step),
    end,
    x: (/** @type {number} */ time) => left + (width - left - right) * time / end,
    y: (/** @type {number} */ bytes) =>
      height - bottom - (height - bottom - top) * bytes / (step * lines),
  };
}

/**
 * @param {Profile} profile
 * @param {ReturnType<typeof chartScales>} scales
 * @param {SVGElement} cursor
 */
function chartShapes(profile, {ticks, end, x, y}, cursor) {
  const grid = ticks.flatMap((bytes) => [
    svg('line', {class: 'grid', x1: x(0), x2: x(end), y1: y(bytes), y2: y(bytes)}),
    svg('text', {x: x(0) - 8, y: y(bytes) + 4, 'text-anchor': 'end'}, formatBytes(bytes)),
  ]);
  // A sample's size holds until the next sample. A slope would show sizes that the heap never had.
  const edge = (/** @type {number} */ layers) => profile.heap.flatMap((sample, i) =>
    [sample, profile.heap[i + 1] ?? sample].map(
        ({time}) => `${x(time)},${y(heightOf(sample, layers))}`));
  const areas = LAYERS.map((layer, i) =>
    svg('polygon', {class: layer, points: [...edge(i + 1), ...edge(i).reverse()].join(' ')}));
  const axis = [
    svg('text', {x: x(0), y: CHART.height - 8}, '0'),
    svg('text', {x: x(end), y: CHART.height - 8, 'text-anchor': 'end'}, formatTime(profile, end)),
  ];
  const peak = profile.heap[profile.peak];
  const [px, py] = [x(peak.time), y(heightOf(peak))];
  const anchor = px > x(end) - 50 ? 'end' : px < x(0) + 50 ? 'start' : 'middle';
  return [...grid, ...areas, ...axis, cursor,
    svg('circle', {class: 'peak', cx: px, cy: py, r: 5}),
    svg('text', {class: 'peak', x: px, y: py - 12, 'text-anchor': anchor},
        `peak ${formatBytes(heightOf(peak))}`)];
}

/** @param {Profile} profile */
function heapCard(profile) {
  const {heap} = profile;
  if (heap.length === 0) return null;
  let scales = chartScales(heap, innerWidth);
  const cursor = svg('line', {class: 'cursor', y1: CHART.top, y2: CHART.height - CHART.bottom});
  const chart = svg('svg', {
    class: 'chart', height: CHART.height, tabindex: 0, role: 'img',
    'aria-label': 'The heap over time. The arrow keys step through its samples.',
  });
  const readout = el('div', {class: 'readout', role: 'status'});
  let at = profile.peak;

  /** @param {number} index */
  function point(index) {
    at = Math.max(0, Math.min(heap.length - 1, index));
    const sample = heap[at];
    for (const end of ['x1', 'x2']) cursor.setAttribute(end, String(scales.x(sample.time)));
    readout.replaceChildren(
        ...LAYERS.map((layer) => el('span', {}, el('i', layer), `${layer} `,
            el('b', {}, formatBytes(sample[layer])))),
        el('span', 'muted', at === profile.peak && 'the peak, ',
            `after ${formatTime(profile, sample.time)}`));
  }

  chart.addEventListener('keydown', (event) => {
    const {key} = /** @type {KeyboardEvent} */ (event);
    const index = {ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: heap.length - 1}[key];
    if (index === undefined) return;
    event.preventDefault();
    point(index);
  });
  chart.addEventListener('pointermove', (event) => {
    const x = /** @type {PointerEvent} */ (event).clientX - chart.getBoundingClientRect().left;
    const distances = heap.map((sample) => Math.abs(scales.x(sample.time) - x));
    point(distances.indexOf(Math.min(...distances)));
  });
  chart.addEventListener('pointerleave', () => point(profile.peak));

  // The chart is drawn at its real width and never scaled, so its text stays readable on a phone.
  function draw() {
    scales = chartScales(heap, chart.getBoundingClientRect().width || innerWidth);
    chart.replaceChildren(...chartShapes(profile, scales, cursor));
    point(at);
  }
  draw();
  new ResizeObserver(draw).observe(chart);
  return card('Heap over time', 'Extra is the allocator\'s headers and padding', chart, readout);
}

/**
 * The rows from `start` up to `end` as nested folds. Large rows start open, a few levels deep.
 * @param {TreeRow[]} rows
 * @param {number} start
 * @param {number} end
 * @param {number} whole
 * @returns {HTMLElement[]}
 */
function treeNodes(rows, start, end, whole) {
  const nodes = [];
  for (let i = start, next; i < end; i = next) {
    const {depth, bytes, name, place} = rows[i];
    next = i + 1;
    while (next < end && rows[next].depth > depth) next++;
    const cells = [nameCell(name, place), el('span', 'number', formatBytes(bytes)),
      bar(bytes / whole), el('span', 'number muted', formatShare(bytes, whole))];
    if (next === i + 1) {
      nodes.push(el('div', 'branch', ...cells));
    } else {
      nodes.push(el('details', bytes >= whole / 10 && depth < 5 ? {open: ''} : {},
          el('summary', 'branch', ...cells),
          el('div', 'callers', ...treeNodes(rows, i + 1, next, whole))));
    }
  }
  return nodes;
}

/** @param {Profile} profile */
function treeCard({tree, heap, peak}) {
  if (tree.length === 0) return null;
  const roots = tree.reduce((sum, row) => sum + (row.depth === 0 ? row.bytes : 0), 0);
  const whole = Math.max(roots, heap[peak]?.useful ?? 0);
  return card('Allocations at the peak', 'The largest sites, with their callers beneath them',
      el('div', 'tree', ...treeNodes(tree, 0, tree.length, whole)));
}

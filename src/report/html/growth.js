// How each series grows, as log-log plots of its functions.
/* exported seriesCard */

/**
 * @typedef {{name: string, place: string, status: string, growth: string, growthBefore: string,
 *   finding: string, costs: (?number)[], costsBefore: (?number)[]}} Curve
 * @typedef {{metric: string, heading: string, status: string, curves: Curve[]}} Growth
 * @typedef {{id: string, state: string, summary: string, advice: string, reproduce: string,
 *   sizes: number[], growths: Growth[]}} Series
 */

const PLOT = {height: 300, left: 72, right: 24, top: 14, bottom: 28};
const CURVE_COLOURS = ['--text', '--red', '--blue', '--green', '--violet', '--amber'];

/**
 * @param {number[]} sizes
 * @param {Curve[]} curves
 * @param {string} unit
 * @param {number} width
 */
function plotShapes(sizes, curves, unit, width) {
  const costs = curves.flatMap((curve) => [...curve.costs, ...curve.costsBefore])
      .map(Number).filter((cost) => cost > 0);
  const base = unit === 'bytes' ? 8 : 10;
  const power = (/** @type {number} */ value) => Math.log(value) / Math.log(base);
  const low = Math.floor(power(Math.min(...costs)));
  const high = Math.max(low + 1, Math.ceil(power(Math.max(...costs))));
  const {height, left, right, top, bottom} = PLOT;
  const x = (/** @type {number} */ size) => left + (width - left - right) *
      Math.log(size / sizes[0]) / Math.log(sizes[sizes.length - 1] / sizes[0]);
  const y = (/** @type {number} */ cost) =>
    height - bottom - (height - bottom - top) * (power(cost) - low) / (high - low);

  const grid = Array.from({length: high - low + 1}, (_, i) => base ** (low + i)).flatMap((cost) => [
    svg('line', {class: 'grid', x1: left, x2: width - right, y1: y(cost), y2: y(cost)}),
    svg('text', {x: left - 8, y: y(cost) + 4, 'text-anchor': 'end'},
        unit === 'bytes' ? formatBytes(cost) : cost.toLocaleString('en', {notation: 'compact'})),
  ]);
  let labelled = -Infinity;
  const axis = sizes.filter((size) => x(size) - labelled > 48 && (labelled = x(size))).map((size) =>
    svg('text', {x: x(size), y: height - 8, 'text-anchor': 'middle'}, `n=${formatCount(size)}`));
  const lines = curves.flatMap((curve, index) => [curve.costsBefore, curve.costs].map((values) => {
    const points = sizes.flatMap(
        (size, i) => (values[i] ? [`${x(size)},${y(Number(values[i]))}`] : []));
    const isBefore = values === curve.costsBefore;
    return svg('polyline', {
      'points': points.join(' '), 'fill': 'none', 'style': `stroke: var(${CURVE_COLOURS[index]})`,
      'stroke-width': isBefore ? 1.5 : 2.5, 'stroke-dasharray': isBefore ? '4 4' : 'none',
    }, svg('title', {}, `${curve.name || 'The whole test'}${isBefore ? ', baseline' : ''}`));
  }));
  return [...grid, ...axis, ...lines];
}

/**
 * @param {Series} series
 * @param {Growth} growth
 * @param {string} unit
 */
function growthPlot({sizes}, growth, unit) {
  const curves = growth.curves.slice(0, CURVE_COLOURS.length);
  if (!curves[0].costs.some(Boolean)) return el('p', 'muted', 'It is zero at every size.');
  const chart = svg('svg', {
    class: 'chart', height: PLOT.height, role: 'img',
    'aria-label': `A log-log plot of ${growth.heading}. The table below has its figures.`,
  });
  const draw = () => chart.replaceChildren(
      ...plotShapes(sizes, curves, unit, chart.getBoundingClientRect().width || innerWidth));
  draw();
  new ResizeObserver(draw).observe(chart);
  const last = sizes.length - 1;
  const rows = curves.map((curve, index) => [
    el('div', {class: 'curve', style: `border-color: var(${CURVE_COLOURS[index]})`},
        curve.name ? nameCell(curve.name, curve.place) : 'The whole test',
        curve.finding && el('small', curve.status, curve.finding)),
    curve.growthBefore, el('span', curve.status, curve.growth),
    formatValue(unit, curve.costsBefore[last]), formatValue(unit, curve.costs[last])]);
  const at = `at n=${formatCount(sizes[last])}`;
  return el('div', {}, chart,
      table(['Function', '>Was', '>Grows as', `>Baseline ${at}`, `>Current ${at}`], rows));
}

/**
 * A fold that makes its content when it is first opened.
 * @param {Child[]} summary
 * @param {boolean} isOpen
 * @param {() => Child[]} content
 */
function lazyFold(summary, isOpen, content) {
  const fold = el('details', isOpen ? {class: 'series', open: ''} : 'series',
      el('summary', {}, ...summary));
  const fillIn = () => fold.children.length === 1 && fold.append(el('div', {}, ...content()));
  if (isOpen) fillIn();
  fold.addEventListener('toggle', fillIn);
  return fold;
}

/** @param {GateReport} report */
function seriesCard({series, metrics}) {
  if (series.length === 0) return null;
  const folds = series.map((one, index) => {
    const shown = one.growths.find(({status}) => status === 'broken') ??
        one.growths.find(({status}) => status === 'warned') ?? one.growths[0];
    const unitOf = (/** @type {Growth} */ {metric}) =>
      metrics.find(({key}) => key === metric)?.unit;
    return lazyFold(
        [badge(one.state), ' ', el('code', {}, one.id), el('small', 'muted', one.summary)],
        index < 3 && one.state === 'regressed', () => [
          one.advice && el('p', 'muted', one.advice),
          ...one.growths.map((growth) => lazyFold(
              [el('span', growth.status, capitalised(growth.heading))], growth === shown,
              () => [growthPlot(one, growth, unitOf(growth) ?? 'count')])),
          commandBox('To reproduce', one.reproduce)]);
  });
  return card('Growth', 'Both axes are logarithmic, so a steeper line is a higher class. ' +
      'Dashed lines are the baseline', ...folds);
}

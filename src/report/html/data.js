// The report's data, as html.cpp packs it, and the formats of its figures.
/* exported loadReport, formatCount, formatBytes, formatValue, formatShare, closestToLimit,
   matcher, showCommand */

/**
 * @typedef {{key: string, label: string, unit: string}} Metric
 * @typedef {{metric: string, current: number, baseline: ?number, status: string, change: string,
 *   limit: string, ceiling: string, noiseFloor: string, headroom: ?number, spread: string,
 *   judged: string, trend: string, drift: string}} Comparison
 * @typedef {{id: string, state: string, isSetup: boolean, hint: string, culprits: string[],
 *   comparisons: Comparison[], index: number}} Test
 * @typedef {{name: string, calls: number, ir: number}} Call
 * @typedef {{name: string, place: string, calls: number, self: number, inclusive: number,
 *   d1: number, ll: number, callers: Call[], callees: Call[]}} ProfiledFunction
 * @typedef {{ir: number, d1: number, ll: number}} LineCosts
 * @typedef {{file: string, line: number, name: string, text: string, changed: boolean,
 *   now: ?LineCosts, before: ?LineCosts}} Line
 * @typedef {{depth: number, name: string, own: number, total: number, ownBefore: number,
 *   totalBefore: number, estimate: 0 | 1}} Frame
 * @typedef {{key: string, label: string, unit: string, differential: boolean, notes: string[],
 *   frames: Frame[]}} Flame
 * @typedef {{time: number, useful: number, extra: number, stacks: number}} Sample
 * @typedef {{depth: number, bytes: number, name: string, place: string}} TreeRow
 * @typedef {{functions: ProfiledFunction[], lines: Line[], timeUnit: string, heap: Sample[],
 *   peak: number, tree: TreeRow[], files: string[]}} Profile
 * @typedef {{name: string, place: string, calls: string, before: string, after: string,
 *   amount: string, value: number, labels: string[], changed: boolean, path: string[],
 *   hunk: string[]}} BlameRow
 * @typedef {{label: string, caveat: string, ofChange: boolean, total: string,
 *   rows: BlameRow[]}} Blame
 * @typedef {{name: string, ir: ?number, heap: ?number}} Process
 * @typedef {{cause: string, steps: {label: string, command: string}[], output: string,
 *   notes: string[], warnings: string[], reproduce: string, folder: string,
 *   processes: Process[], blames: Blame[], flames: Flame[], profile: ?Profile}} TestBody
 * @typedef {{passed: boolean, headline: string, duration: string,
 *   counts: {state: string, count: number}[], problems: string[], notices: string[],
 *   warnings: string[], causes: {name: string, place: string, description: string}[],
 *   review: ?{base: string, edits: string[]}, accept: string, advice: string, showFlags: string,
 *   metrics: Metric[], series: Series[]}} Summary
 * @typedef {Summary & {tests: Test[], setups: Test[], bodies: number,
 *   body: (test: Test) => ?TestBody}} GateReport
 */

/**
 * Reverses Packer (packer.h).
 * @param {any} value
 * @param {string[]} strings
 * @returns {any}
 */
function unpack(value, strings) {
  if (typeof value === 'string') return strings[Number(value)];
  if (!Array.isArray(value)) return value;
  const items = value.slice(1).map((item) => unpack(item, strings));
  if (value[0] === 0) return items;
  return Object.fromEntries(strings[value[0]].split(' ').map((key, i) => [key, items[i]]));
}

/**
 * A test's body stays packed until its page is opened.
 * @param {string} json
 * @returns {GateReport}
 */
function loadReport(json) {
  const {strings, root: [summary, rows, [, ...bodies]]} = JSON.parse(json);
  /** @type {Test[]} */
  const all = unpack(rows, strings);
  all.forEach((test, index) => (test.index = index));
  const setups = all.filter((test) => test.isSetup);
  return {
    ...unpack(summary, strings),
    tests: all.filter((test) => !test.isSetup),
    setups,
    bodies: Math.max(0, Math.min(bodies.length, all.length) - setups.length),
    body: (test) => unpack(bodies[test.index] ?? null, strings),
  };
}

/** @param {number} count */
function formatCount(count) {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** @param {number} bytes */
function formatBytes(bytes) {
  if (bytes < 10 * 1024) return `${formatCount(bytes)} B`;
  const units = ['KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), units.length);
  const value = bytes / 1024 ** power;
  return `${value.toFixed(value < 10 ? 2 : 1)} ${units[power - 1]}`;
}

/**
 * @param {string} unit
 * @param {?number} value
 */
function formatValue(unit, value) {
  if (value === null) return '';
  if (unit === 'rate') return `${value.toFixed(2)}%`;
  return unit === 'bytes' ? formatBytes(value) : formatCount(value);
}

/**
 * @param {number} part
 * @param {number} whole
 */
function formatShare(part, whole) {
  return whole > 0 ? `${(100 * part / whole).toFixed(1)}%` : '';
}

/**
 * The comparison with the least headroom.
 * @param {Test} test
 * @returns {Comparison | undefined}
 */
function closestToLimit(test) {
  const limited = test.comparisons.filter((comparison) => comparison.headroom !== null);
  return limited.sort((a, b) => Number(a.headroom) - Number(b.headroom))[0];
}

/**
 * Makes a test for texts that hold every word of a query, in any case. Reports shorten a long name
 * with "…", so that separates words too, and a name that was copied from one still matches.
 * @param {string} query
 */
function matcher(query) {
  const words = query.toLowerCase().split(/[\s…]/);
  return (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
}

/**
 * The command that shows a test in a terminal. A shortened id becomes a pattern.
 * @param {GateReport} report
 * @param {string} id
 */
function showCommand(report, id) {
  const name = id.includes('…') ? id.replace(/[*?\\]/g, '\\$&').replaceAll('…', '*') : id;
  const word = /^[\w@%+=:,./-]+$/.test(name) ? name : `'${name.replaceAll('\'', '\'\\\'\'')}'`;
  return `grindgate show ${word} ${report.showFlags}`.trim();
}

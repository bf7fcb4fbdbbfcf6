// The tables of tests and of set-ups on the first page.
/* exported testsTable, setupsCard */

/**
 * @typedef {{name: string, title: string, numeric: boolean, first: number,
 *   cell: (test: Test) => Child,
 *   key: (test: Test, byChange: boolean) => number | string | undefined}} Column
 * @typedef {{filter: string, states: Set<string>, column: Column, direction: number,
 *   byChange: boolean}} TableView
 */

const ROWS_AT_A_TIME = 100;

/**
 * @param {Metric} metric
 * @returns {Column}
 */
function metricColumn(metric) {
  /** @param {Test} test */
  const find = (test) => test.comparisons.find((c) => c.metric === metric.key);
  return {
    name: metric.key,
    title: capitalised(metric.label),
    numeric: true,
    first: -1,
    cell(test) {
      const comparison = find(test);
      if (!comparison) return null;
      const {current, change, status, ceiling} = comparison;
      return el('span', {}, el('span', ceiling && status, formatValue(metric.unit, current)),
          /[1-9]/.test(change) && el('small', status, change),
          ceiling && el('small', status, `over max ${ceiling}`));
    },
    key(test, byChange) {
      const comparison = find(test);
      if (!comparison || !byChange) return comparison?.current;
      if (comparison.baseline === null) return undefined;
      const rise = comparison.current - comparison.baseline;
      return metric.unit === 'rate' || rise === 0 ? rise : rise / comparison.baseline;
    },
  };
}

/** @param {Test} test */
function testLink(test) {
  const link = testAnchor(test.id, test.id);
  link.id = `row-${test.index}`;
  return el('span', 'name', link, test.hint && el('small', 'hint', test.hint));
}

/** @param {GateReport} report */
function setupsCard(report) {
  if (report.setups.length === 0) return null;
  const columns = metricColumns(report.metrics, report.setups, ['ir', 'peak_heap']);
  return card('Set-up', 'Static initialisers, and global and suite set-up and tear-down',
      table(['Status', 'Program', ...columns.map(({title}) => `>${title}`)], report.setups.map(
          (setup) => [badge(setup.state), testLink(setup), ...columns.map((c) => c.cell(setup))])));
}

/**
 * A column for each of the usual metrics, and for any other that breaks a limit.
 * @param {Metric[]} metrics
 * @param {Test[]} tests
 * @param {string[]} usual
 */
function metricColumns(metrics, tests, usual) {
  const keys = new Set(tests.flatMap((test) => test.comparisons)
      .filter((c) => usual.includes(c.metric) || c.status === 'broken' || c.status === 'warned')
      .map((comparison) => comparison.metric));
  return metrics.filter(({key}) => keys.has(key)).map(metricColumn);
}

/**
 * @param {GateReport} report
 * @returns {Column[]}
 */
function testColumns({metrics, tests}) {
  return [
    {name: 'status', title: 'Status', numeric: false, first: 1, cell: (t) => badge(t.state),
      key: (t) => t.index},
    {name: 'test', title: 'Test', numeric: false, first: 1, cell: testLink, key: (t) => t.id},
    ...metricColumns(metrics, tests, ['ir', 'peak_heap', 'd1_miss_rate', 'll_miss_rate']),
    {name: 'headroom', title: 'Headroom', numeric: true, first: 1,
      cell: (t) => gauge(closestToLimit(t)), key: (t) => closestToLimit(t)?.headroom ?? undefined},
  ];
}

/**
 * Tests without the figure that is sorted by come last, in either direction.
 * @param {Test[]} tests
 * @param {TableView} view
 */
function selectTests(tests, view) {
  const matches = matcher(view.filter);
  return tests
      .filter((test) => view.states.size === 0 || view.states.has(test.state))
      .filter((test) => matches([test.id, test.hint, ...test.culprits].join(' ')))
      .map((test) => ({test, key: view.column.key(test, view.byChange)}))
      .sort((a, b) => {
        if (a.key === b.key) return 0;
        if (a.key === undefined || b.key === undefined) return a.key === undefined ? 1 : -1;
        return a.key < b.key ? -view.direction : view.direction;
      })
      .map(({test}) => test);
}

/**
 * @param {Column[]} columns
 * @returns {TableView}
 */
function viewInAddress(columns) {
  const sort = setting('sort');
  return {
    filter: setting('filter'),
    states: new Set(setting('state').split(' ').filter(Boolean)),
    column: columns.find(({name}) => name === sort.replace(/^-/, '')) ?? columns[0],
    direction: sort.startsWith('-') ? -1 : 1,
    byChange: setting('by') === 'change',
  };
}

/**
 * Says how many tests are shown, and how many of the chosen states the file had no room for.
 * @param {GateReport} report
 * @param {TableView} view
 * @param {number} drawn
 * @param {number} selected
 */
function tableStatus({counts, tests}, {states}, drawn, selected) {
  const isChosen = (/** @type {{state: string}} */ {state}) =>
    states.size === 0 || states.has(state);
  const leftOut = counts.filter(isChosen).reduce((sum, {count}) => sum + count, 0) -
      tests.filter(isChosen).length;
  const shown = selected === 0 ? 'No test in this file matches.' :
    `Showing ${formatCount(drawn)} of ${formatCount(selected)}.`;
  return leftOut === 0 ? shown :
    `${shown} This file had no room for ${formatCount(leftOut)} more; results.json has them all.`;
}

/**
 * The controls store the view in the address, and `restore` draws whatever the address says. Rows
 * are drawn a few at a time, so that opening and typing stay quick however many tests there are.
 * @param {GateReport} report
 */
function testsTable(report) {
  const columns = testColumns(report);
  let view = viewInAddress(columns);
  let selected = report.tests;
  let drawnFor = '';

  /** @param {Record<string, string>} settings */
  function change(settings) {
    remember(settings);
    restore();
  }

  const filter = el('input', {'id': 'filter', 'type': 'search', 'aria-label': 'Filter',
    'placeholder': 'Filter by test or culprit'});
  filter.addEventListener('input', () => change({filter: filter.value}));
  const byChange = el('input', {id: 'by-change', type: 'checkbox'});
  byChange.addEventListener('change', () => change({by: byChange.checked ? 'change' : ''}));
  const chips = report.counts.filter(({count}) => count > 0).map(({state, count}) =>
    button({class: `chip ${state}`, value: state}, () => {
      if (!view.states.delete(state)) view.states.add(state);
      change({state: [...view.states].join(' ')});
    }, el('b', {}, formatCount(count)), ` ${state}`, state === 'error' && count > 1 && 's'));
  const headers = columns.map((column) =>
    el('th', {class: column.numeric ? 'number' : '', scope: 'col'}, button({}, () => {
      const direction = view.column === column ? -view.direction : column.first;
      change({sort: (direction < 0 ? '-' : '') + column.name});
    }, column.title)));
  const rows = el('tbody');
  const status = el('span', {class: 'muted', role: 'status'});
  const more = button({id: 'more'}, () => {
    const first = rows.rows.length;
    extend();
    rows.rows[first].querySelector('a')?.focus();
  }, 'Show more');

  function extend() {
    for (const test of selected.slice(rows.rows.length, rows.rows.length + ROWS_AT_A_TIME)) {
      rows.append(el('tr', {}, ...columns.map((c) => dataCell(c.title, c.numeric, c.cell(test)))));
    }
    more.hidden = rows.rows.length >= selected.length;
    status.textContent = tableStatus(report, view, rows.rows.length, selected.length);
  }

  function restore() {
    const wanted = JSON.stringify(['filter', 'state', 'sort', 'by'].map(setting));
    if (wanted === drawnFor) return;
    drawnFor = wanted;
    view = viewInAddress(columns);
    // A link may name a state that no test of this run has, and which therefore has no chip.
    view.states = new Set(chips.map(({value}) => value).filter((state) => view.states.has(state)));
    if (filter.value !== view.filter) filter.value = view.filter;
    byChange.checked = view.byChange;
    for (const chip of chips) chip.ariaPressed = String(view.states.has(chip.value));
    const order = view.direction > 0 ? 'ascending' : 'descending';
    headers.forEach((th, i) => (th.ariaSort = columns[i] === view.column ? order : 'none'));
    selected = selectTests(report.tests, view);
    rows.replaceChildren();
    extend();
  }

  return {
    node: el('section', {'class': 'card', 'aria-label': 'Tests'},
        el('div', 'controls', filter, ...chips,
            el('label', 'muted', byChange, 'Sort figures by change')),
        el('div', 'scroll',
            el('table', {id: 'tests'}, el('thead', {}, el('tr', {}, ...headers)), rows)),
        el('div', 'controls', status, more)),
    restore,
    /** The tests as the table now filters and orders them. */
    selected: () => selected,
    /** Draws the rows up to the test's. */
    reveal(/** @type {Test} */ test) {
      for (const index = selected.indexOf(test); rows.rows.length <= index;) extend();
    },
    /** Shows the tests that have this culprit. */
    filterBy: (/** @type {string} */ name) => change({filter: name, state: ''}),
  };
}

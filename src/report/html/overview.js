// The first page: the verdict, and the table of tests.
/* exported overviewPage */

/**
 * @typedef {{title: string, numeric: boolean, first: number, cell: (test: Test) => Child,
 *   key: (test: Test, byChange: boolean) => number | string | undefined}} Column
 * @typedef {{words: string[], states: Set<string>, column: Column, direction: number,
 *   byChange: boolean, limit: number}} TableView
 */

const ROWS_AT_A_TIME = 100;

/** @param {GateReport} report */
function verdictHeading(report) {
  const outcome = report.passed ? 'passed' : 'failed';
  return el('div', 'verdict',
      el('span', {class: `mark ${outcome}`, 'aria-hidden': 'true'}, report.passed ? '✓' : '✕'),
      el('div', {}, el('h1', {}, capitalised(report.headline)),
          el('p', 'muted', `The gate ${outcome}`, report.duration && ` in ${report.duration}`)));
}

/**
 * Says what was left out to keep the file small.
 * @param {GateReport} report
 */
function limitsBanner(report) {
  const total = report.counts.reduce((sum, {count}) => sum + count, 0);
  if (report.bodies === total) return null;
  const listed = report.tests.length < total ? formatCount(report.tests.length) + ' of' : 'all';
  return banner('', 'Abridged',
      `To stay small, this file lists ${listed} ${formatCount(total)} tests and holds the details `,
      `of the first ${formatCount(report.bodies)}, failing tests first. `,
      el('code', {}, 'grindgate show TEST'), ' has the others.');
}

/** @param {GateReport} report */
function reportBanners(report) {
  const {review} = report;
  return [
    ...report.notices.map((notice) => banner('warned', 'Notice', notice)),
    ...report.warnings.map((warning) => banner('warned', 'Warning', warning)),
    ...report.problems.map((problem) => banner('error', 'Error', problem)),
    ...report.causes.map(({name, place, description}) => banner('regressed', 'Common cause',
        el('code', {}, name), place && el('span', 'muted', ` at ${place}`), ` ${description}.`)),
    review && banner('warned', 'Review',
        'This change edits the gate itself, compared with ', el('code', {}, review.base), '.',
        el('ul', {}, ...review.edits.map((edit) => el('li', {}, edit)))),
    limitsBanner(report),
  ];
}

/**
 * @param {Metric} metric
 * @returns {Column}
 */
function metricColumn(metric) {
  /** @param {Test} test */
  const find = (test) => test.comparisons.find((c) => c.metric === metric.key);
  return {
    title: capitalised(metric.label),
    numeric: true,
    first: -1,
    cell(test) {
      const comparison = find(test);
      if (!comparison) return null;
      const moved = /[1-9]/.test(comparison.change);
      return el('span', {}, formatValue(metric.unit, comparison.current),
          moved && el('small', comparison.status, comparison.change));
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
  return el('span', 'name',
      el('a', {href: `#${encodeURIComponent(test.id)}`, id: `row-${test.index}`}, test.id),
      test.hint && el('small', 'hint', test.hint));
}

/** @param {GateReport} report */
function setupsCard(report) {
  if (report.setups.length === 0) return null;
  const columns = report.metrics.filter(({key}) => key === 'ir' || key === 'peak_heap')
      .map(metricColumn);
  return card('Set-up', 'Static initialisers, and global and suite set-up and tear-down',
      table(['Status', 'Program', ...columns.map(({title}) => `>${title}`)], report.setups.map(
          (setup) => [badge(setup.state), testLink(setup), ...columns.map((c) => c.cell(setup))])));
}

/**
 * The four metrics that are gated by default, and any other that breaks a limit.
 * @param {GateReport} report
 * @returns {Column[]}
 */
function testColumns(report) {
  const usual = ['ir', 'peak_heap', 'd1_miss_rate', 'll_miss_rate'];
  const keys = new Set(report.tests.flatMap((test) => test.comparisons)
      .filter((c) => usual.includes(c.metric) || c.status === 'broken' || c.status === 'warned')
      .map((comparison) => comparison.metric));
  const shown = report.metrics.filter(({key}) => keys.has(key));
  return [
    {title: 'Status', numeric: false, first: 1, cell: (t) => badge(t.state), key: (t) => t.index},
    {title: 'Test', numeric: false, first: 1, cell: testLink, key: (t) => t.id},
    ...shown.map(metricColumn),
    {title: 'Headroom', numeric: true, first: 1, cell: (t) => gauge(closestToLimit(t)),
      key: (t) => closestToLimit(t)?.headroom ?? undefined},
  ];
}

/**
 * Tests without the figure that is sorted by come last, in either direction.
 * @param {Test[]} tests
 * @param {TableView} view
 */
function selectTests(tests, view) {
  return tests
      .filter((test) => view.states.size === 0 || view.states.has(test.state))
      .filter((test) => view.words.every(
          (word) => `${test.id} ${test.hint}`.toLowerCase().includes(word)))
      .map((test) => ({test, key: view.column.key(test, view.byChange)}))
      .sort((a, b) => {
        if (a.key === b.key) return 0;
        if (a.key === undefined || b.key === undefined) return a.key === undefined ? 1 : -1;
        return a.key < b.key ? -view.direction : view.direction;
      })
      .map(({test}) => test);
}

/**
 * @param {GateReport} report
 * @param {TableView} view
 * @param {() => void} update
 */
function tableControls(report, view, update) {
  const filter = el('input', {id: 'filter', type: 'search', 'aria-label': 'Filter',
    placeholder: 'Filter by test or culprit'});
  filter.addEventListener('input', () => {
    view.words = filter.value.toLowerCase().split(' ');
    update();
  });
  const chips = report.counts.filter(({count}) => count > 0).map(({state, count}) => {
    const chip = el('button', {type: 'button', class: `chip ${state}`, 'aria-pressed': 'false'},
        el('b', {}, formatCount(count)), ` ${state}`, state === 'error' && count > 1 && 's');
    chip.addEventListener('click', () => {
      if (!view.states.delete(state)) view.states.add(state);
      chip.setAttribute('aria-pressed', String(view.states.has(state)));
      update();
    });
    return chip;
  });
  const byChange = el('input', {id: 'by-change', type: 'checkbox'});
  byChange.addEventListener('change', () => {
    view.byChange = byChange.checked;
    update();
  });
  return el('div', 'controls', filter, ...chips,
      el('label', 'muted', byChange, 'Sort figures by change'));
}

/**
 * @param {Column} column
 * @param {TableView} view
 * @param {() => void} update
 */
function sortingHeader(column, view, update) {
  const button = el('button', {type: 'button'}, column.title);
  button.addEventListener('click', () => {
    view.direction = view.column === column ? -view.direction : column.first;
    view.column = column;
    update();
  });
  return el('th', {class: column.numeric ? 'number' : '', scope: 'col'}, button);
}

/**
 * Draws a few rows at a time, so that opening and typing stay quick however many tests there are.
 * @param {GateReport} report
 */
function testsTable(report) {
  const columns = testColumns(report);
  /** @type {TableView} */
  const view = {
    words: [], states: new Set(), column: columns[0], direction: 1, byChange: false, limit: 0};
  const headers = columns.map((column) => sortingHeader(column, view, update));
  const rows = el('tbody');
  const status = el('span', {class: 'muted', role: 'status'});
  const more = el('button', {id: 'more', type: 'button'}, 'Show more');
  let selected = report.tests;

  function extend() {
    for (const test of selected.slice(view.limit, view.limit += ROWS_AT_A_TIME)) {
      rows.append(el('tr', {},
          ...columns.map(({numeric, cell}) => el('td', numeric ? 'number' : '', cell(test)))));
    }
    more.hidden = view.limit >= selected.length;
    status.textContent = selected.length === 0 ? 'No test matches.' :
      `Showing ${formatCount(rows.rows.length)} of ${formatCount(selected.length)}`;
  }

  function update() {
    selected = selectTests(report.tests, view);
    const order = view.direction > 0 ? 'ascending' : 'descending';
    headers.forEach(
        (th, i) => th.setAttribute('aria-sort', columns[i] === view.column ? order : 'none'));
    view.limit = 0;
    rows.replaceChildren();
    extend();
  }

  more.addEventListener('click', () => {
    const first = view.limit;
    extend();
    rows.rows[first].querySelector('a')?.focus();
  });
  update();
  const node = el('section', {class: 'card', 'aria-label': 'Tests'},
      tableControls(report, view, update),
      el('div', 'scroll',
          el('table', {id: 'tests'}, el('thead', {}, el('tr', {}, ...headers)), rows)),
      el('div', 'controls', status, more));
  return {node, selected: () => selected};
}

/**
 * `selected` gives the tests as the table now filters and orders them.
 * @param {GateReport} report
 */
function overviewPage(report) {
  const {node, selected} = testsTable(report);
  const page = el('div', 'stack', verdictHeading(report), ...reportBanners(report),
      commandBox('To accept these figures', report.accept),
      report.advice && el('p', 'muted', report.advice), report.tests.length > 0 && node,
      setupsCard(report));
  return {page, selected};
}

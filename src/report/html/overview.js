// The first page: the verdict, and the table of tests.
/* exported overviewPage */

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
      'The page of each other test gives the command that shows its details.');
}

/**
 * @param {GateReport} report
 * @param {(name: string) => void} filterBy
 */
function reportBanners(report, filterBy) {
  const {review} = report;
  return [
    ...report.notices.map((notice) => banner('warned', 'Notice', notice)),
    ...report.warnings.map((warning) => banner('warned', 'Warning', warning)),
    ...report.problems.map((problem) => banner('error', 'Error', problem)),
    ...report.causes.map(({name, place, description}) => banner('regressed', 'Common cause',
        button({class: 'link', title: 'Show its tests'}, () => filterBy(name),
            el('code', {}, name)),
        place && el('span', 'muted', ` at ${place}`), ` ${description}.`)),
    review && banner('warned', 'Review',
        'This change edits the gate itself, compared with ', el('code', {}, review.base), '.',
        el('ul', {}, ...review.edits.map((edit) => el('li', {}, edit)))),
    limitsBanner(report),
  ];
}

/** @param {GateReport} report */
function overviewPage(report) {
  const tests = testsTable(report);
  const page = el('div', 'stack', verdictHeading(report), ...reportBanners(report, tests.filterBy),
      commandBox('To accept these figures', report.accept),
      report.advice && el('p', 'muted', report.advice), seriesCard(report),
      report.tests.length > 0 && tests.node, setupsCard(report));
  return {page, tests};
}

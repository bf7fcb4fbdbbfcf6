// One test's page.
/* exported testPage, unknownTestPage */

/**
 * @param {Test} test
 * @param {Metric[]} metrics
 */
function comparisonsCard(test, metrics) {
  if (test.comparisons.length === 0) return null;
  const rows = metrics.flatMap(({key, label, unit}) =>
    test.comparisons.filter((c) => c.metric === key).map((comparison) => [
      el('span', {}, capitalised(label), comparison.spread &&
          el('small', 'warned', `unsteady: ${comparison.spread}; ${comparison.judged}`)),
      formatValue(unit, comparison.baseline),
      el('span', comparison.ceiling && comparison.status, formatValue(unit, comparison.current),
          comparison.trend && el('small', {title: 'The recorded commits'}, comparison.trend)),
      comparison.change && el('span', comparison.status, comparison.change),
      comparison.limit && el('span', comparison.ceiling && comparison.status, comparison.limit,
          comparison.noiseFloor && el('small', {}, `noise floor ${comparison.noiseFloor}`)),
      gauge(comparison)]));
  return card('Figures and budgets', '',
      table(['Metric', '>Baseline', '>Current', '>Change', '>Limit', '>Headroom'], rows));
}

/** @param {Process[]} processes */
function processesCard(processes) {
  if (processes.length === 0) return null;
  return card('Processes', 'Instructions add up; the peak is the largest of any one',
      table(['Process', '>Instructions', '>Peak heap'], processes.map(
          ({name, ir, heap}) => [name, formatValue('count', ir), formatValue('bytes', heap)])));
}

/**
 * @param {Test} test
 * @param {TestBody} body
 */
function profileCards(test, {profile, folder}) {
  if (!profile) {
    return [test.comparisons.length > 0 && el('p', 'muted',
        'This test\'s profiles were not beside its results, so it has no charts or source lines.')];
  }
  const ir = test.comparisons.find((comparison) => comparison.metric === 'ir')?.current ?? 0;
  const files = profile.files.map((file) => `${folder}/${file}`).join('\n');
  return [linesCard(profile), heapCard(profile), treeCard(profile), functionsCard(profile, ir),
    files && card('Raw profiles',
        'For ms_print and, after gunzip, KCachegrind; paths start at this report',
        el('pre', {}, files))];
}

/**
 * @param {GateReport} report
 * @param {Test} test
 * @param {?TestBody} body
 */
function testCards(report, test, body) {
  const comparisons = comparisonsCard(test, report.metrics);
  if (!body) {
    return [test.hint && el('p', {}, test.hint), comparisons,
      banner('', 'Abridged', 'This file had no room for this test\'s details.'),
      comparisons && commandBox('To see them', showCommand(report, test.id))];
  }
  return [
    body.cause && banner(test.state, 'Cause', body.cause),
    ...body.steps.map(({label, command}) =>
      commandBox(label, command) ?? banner('', 'Next step', label)),
    ...body.warnings.map((warning) => banner('warned', 'Warning', warning)),
    ...body.notes.map((note) => banner('', 'Note', note)),
    commandBox('To reproduce', body.reproduce),
    body.output && card('Output', '', el('pre', {tabindex: 0}, body.output)),
    comparisons,
    ...test.comparisons.map(({metric, drift}) =>
      drift && card('Drift', `The commits that moved ${metric}`, el('pre', {tabindex: 0}, drift))),
    ...body.blames.map((blame) => blameCard(blame, body.profile?.functions ?? [])),
    flameCard(body.flames),
    processesCard(body.processes),
    ...profileCards(test, body),
  ];
}

/**
 * @param {GateReport} report
 * @param {Test} test
 */
function testPage(report, test) {
  return el('div', 'stack', testAnchor('', '← All tests'),
      el('div', 'title', el('h1', {tabindex: -1}, test.id), badge(test.state)),
      ...testCards(report, test, report.body(test)));
}

/**
 * @param {GateReport} report
 * @param {string} id
 */
function unknownTestPage(report, id) {
  const abridged = report.counts.reduce((sum, {count}) => sum + count, 0) > report.tests.length;
  return el('div', 'stack', testAnchor('', '← All tests'),
      el('div', 'title', el('h1', {tabindex: -1}, 'No such test in this report')),
      el('p', 'name', el('code', {}, id), abridged ?
        ' may be one of the tests that this file had no room for.' :
        ' was not part of this run. The link may belong to another run\'s report.'),
      abridged && commandBox('To look for it', showCommand(report, id)));
}

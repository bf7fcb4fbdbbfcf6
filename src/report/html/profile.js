// Where a test's instructions and misses arose: culprits, functions and source lines.
/* exported blameCard, functionsCard, linesCard */

/**
 * @param {string} title
 * @param {Call[]} calls
 */
function callsTable(title, calls) {
  return table([title, '>Calls', '>Instructions'], calls.length === 0 ?
    [[el('span', 'muted', 'none'), '', '']] :
    calls.map(({name, calls, ir}) => [nameCell(name, ''), formatCount(calls), formatCount(ir)]));
}

/**
 * A function's name, as a button that unfolds its callers and callees where the profile has them.
 * @param {string} name
 * @param {string} place
 * @param {ProfiledFunction | undefined} profiled
 */
function unfoldingName(name, place, profiled) {
  if (!profiled) return el('span', 'leaf', nameCell(name, place));
  const button = el('button', {type: 'button', class: 'unfold', 'aria-expanded': 'false'},
      nameCell(name, place));
  const calls = el('tr', 'calls', el('td', {colspan: 99}, el('div', {},
      callsTable('Callers', profiled.callers), callsTable('Callees', profiled.callees))));
  button.addEventListener('click', () => {
    if (calls.isConnected) calls.remove();
    else button.closest('tr')?.after(calls);
    button.setAttribute('aria-expanded', String(calls.isConnected));
  });
  return button;
}

/**
 * @param {Blame} blame
 * @param {ProfiledFunction[]} functions
 */
function blameCard({label, caveat, ofChange, total, rows}, functions) {
  const largest = Math.max(1, ...rows.map((row) => Math.abs(row.value)));
  const cells = rows.map(({name, place, calls, before, after, amount, value}) => {
    const kind = !ofChange ? '' : value > 0 ? 'broken' : 'improved';
    return [
      name ? unfoldingName(name, place, functions.find((f) => f.name === name)) :
        el('span', 'muted leaf', 'everything else'),
      calls, ...(ofChange ? [before, after] : []),
      el('span', 'gauge', bar(Math.abs(value) / largest, kind), el('span', kind, amount))];
  });
  const sum = [el('b', 'leaf', 'total'), '', ...(ofChange ? ['', ''] : []), el('b', {}, total)];
  const figures = ofChange ? ['>Baseline', '>Current', '>Change'] : ['>Amount'];
  return card(ofChange ? `Change in ${label}` : `${capitalised(label)} by function`,
      caveat || 'Library code is charged to the function that called it',
      table(['Function', '>Calls', ...figures], [...cells, sum]));
}

/**
 * @param {Profile} profile
 * @param {number} total The test's instructions.
 */
function functionsCard({functions}, total) {
  if (functions.length === 0) return null;
  return card('Costliest functions', 'Library code too; open one for its callers and callees',
      table(['Function', '>Calls', '>Own instructions', '>Share', '>With callees', '>D1 misses',
        '>LL misses'], functions.map((f) => [
        unfoldingName(f.name, f.place, f), formatCount(f.calls), formatCount(f.self),
        el('span', 'gauge', bar(f.self / total), el('span', 'share', formatShare(f.self, total))),
        formatCount(f.inclusive), formatCount(f.d1), formatCount(f.ll)])));
}

/** @param {Profile} profile */
function linesCard({lines}) {
  if (lines.length === 0) return null;
  const costs = /** @type {const} */ (['ir', 'd1', 'll']);
  const hottest = costs.map((cost) => Math.max(1, ...lines.map((line) => line[cost])));
  const rows = lines.flatMap((line, i) => {
    const heat = costs.map((cost, c) => el('td',
        {class: 'number heat', style: `--heat: ${line[cost] / hottest[c]}`},
        formatCount(line[cost])));
    const row = el('tr', 'source', el('td', 'number muted', String(line.line)),
        el('td', {}, line.text ? el('code', {}, line.text) : el('span', 'muted', 'not readable')),
        ...heat);
    if (lines[i - 1]?.file === line.file && lines[i - 1].name === line.name) return [row];
    return [el('tr', 'file', el('td', {colspan: 5}, nameCell(line.name, line.file))), row];
  });
  return card('Hot source lines', 'Each with the library code that it called',
      table(['>Line', 'Source', '>Instructions', '>D1 misses', '>LL misses'], rows));
}

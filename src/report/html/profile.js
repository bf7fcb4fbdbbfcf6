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
  const calls = el('tr', 'calls', el('td', {colspan: 99}, el('div', {},
      callsTable('Callers', profiled.callers), callsTable('Callees', profiled.callees))));
  const fold = button({'class': 'unfold', 'aria-expanded': 'false'}, () => {
    if (calls.isConnected) calls.remove();
    else fold.closest('tr')?.after(calls);
    fold.ariaExpanded = String(calls.isConnected);
  }, nameCell(name, place));
  return fold;
}

/**
 * A culprit, with the calls that its cost took and the change around its line.
 * @param {BlameRow} row
 * @param {ProfiledFunction[]} functions
 * @param {boolean} isFirst Only the first culprit's diff starts open.
 */
function culpritCell({name, place, labels, changed, path, hunk}, functions, isFirst) {
  /** @type {Record<string, string>} */
  const kinds = {'+': 'added', '-': 'removed', '@': 'muted'};
  return el('div', {}, unfoldingName(name, place, functions.find((f) => f.name === name)),
      el('div', 'remarks', changed && el('span', 'badge warned', 'changed line'),
          ...labels.map((label) => el('span', 'badge unchanged', label)),
          path.length > 0 && el('ol', 'path', ...path.map((step) => el('li', {}, step))),
          hunk.length > 0 && el('details', isFirst ? {open: ''} : {}, el('summary', {}, 'Diff'),
              el('pre', 'hunk', ...hunk.map((line) => el('div', kinds[line[0]] ?? '', line))))));
}

/**
 * @param {Blame} blame
 * @param {ProfiledFunction[]} functions
 */
function blameCard({label, caveat, ofChange, total, rows}, functions) {
  const largest = Math.max(1, ...rows.map((row) => Math.abs(row.value)));
  const cells = rows.map((row, i) => {
    const {name, calls, before, after, amount, value} = row;
    const kind = !ofChange ? '' : value > 0 ? 'broken' : 'improved';
    return [
      name ? culpritCell(row, functions, i === 0) : el('span', 'muted leaf', 'everything else'),
      calls, ...(ofChange ? [before, after] : []),
      el('span', 'gauge', bar(Math.abs(value) / largest, kind), el('span', kind, amount))];
  });
  const sum = [el('b', 'leaf', 'total'), '', ...(ofChange ? ['', ''] : []), el('b', {}, total)];
  const figures = ofChange ? ['>Baseline', '>Current', '>Change'] : ['>Amount'];
  return card(ofChange ? `Change in ${label}` : `${capitalised(label)} by function`,
      'Library code is charged to the function that called it',
      caveat && el('p', 'caveat', caveat),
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

/**
 * Where the merge base's lines are known, each cost has its old figure beside it.
 * @param {Profile} profile
 */
function linesCard({lines}) {
  if (lines.length === 0) return null;
  const hasBase = lines.some((line) => line.before);
  const costs = /** @type {const} */ (
    [['ir', 'Instructions'], ['d1', 'D1 misses'], ['ll', 'LL misses']]);
  const columns = costs.flatMap(([cost, title]) => {
    const hottest =
        Math.max(1, ...lines.flatMap((l) => [l.now?.[cost] ?? 0, l.before?.[cost] ?? 0]));
    const now = {title, cost, hottest, side: /** @type {'now' | 'before'} */ ('now')};
    return hasBase ? [{...now, title: `${title}, base`, side: /** @type {const} */ ('before')},
      {...now, title: 'now'}] : [now];
  });
  const rows = lines.flatMap((line, i) => {
    const heat = columns.map(({title, cost, hottest, side}) => {
      const amount = line[side]?.[cost];
      const cell = dataCell(title, true, amount === undefined ? '–' : formatCount(amount));
      cell.classList.add('heat', side);
      cell.style.setProperty('--heat', String((amount ?? 0) / hottest));
      return cell;
    });
    const mark = line.changed && el('span', 'badge warned', line.now ? 'changed' : 'removed');
    const row = el('tr', hasBase ? 'source paired' : 'source',
        el('td', 'number muted', line.now ? String(line.line) : `was ${line.line}`),
        el('td', {}, line.text ? el('code', {}, line.text) : el('span', 'muted', 'not readable'),
            mark), ...heat);
    if (lines[i - 1]?.file === line.file && lines[i - 1].name === line.name) return [row];
    return [el('tr', 'file', el('td', {colspan: 99}, nameCell(line.name, line.file))), row];
  });
  return card('Hot source lines', 'Each with the library code that it called' +
      (hasBase ? '; a dash is a line that is not among the hottest on that side' : ''),
  table(['>Line', 'Source', ...columns.map(({title}) => `>${title}`)], rows));
}

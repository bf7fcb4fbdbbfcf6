// The pieces that every view is made of. Text only ever enters the page as text nodes.
/* exported el, svg, button, card, table, dataCell, badge, bar, gauge, nameCell, commandBox, banner,
   capitalised */

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) if (child) node.append(child);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Record<string, string | number>} attributes A string is the class.
 * @param {Child[]} children
 */
function el(tag, attributes = {}, ...children) {
  const all = typeof attributes === 'string' ? {class: attributes} : attributes;
  return fill(document.createElement(tag), all, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @param {Record<string, string | number>} attributes
 * @param {() => void} onClick
 * @param {Child[]} children
 */
function button(attributes, onClick, ...children) {
  const node = el('button', {type: 'button', ...attributes}, ...children);
  node.addEventListener('click', onClick);
  return node;
}

/** @param {string} text */
function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {string} title
 * @param {string} caption
 * @param {Child[]} children
 */
function card(title, caption, ...children) {
  const heading = el('div', 'heading', el('h2', {}, title), el('span', 'muted', caption));
  return el('section', {class: 'card', 'aria-label': title}, heading, ...children);
}

/**
 * A narrow screen has no room for columns, so there each figure is shown under its own title.
 * @param {string} title
 * @param {boolean} numeric
 * @param {Child} content
 */
function dataCell(title, numeric, content) {
  return el('td', numeric ? {'class': 'number', 'data-title': title} : {}, content);
}

/**
 * @param {string[]} columns Titles. A leading ">" aligns a column to the right.
 * @param {(Child[] | HTMLTableRowElement)[]} rows
 */
function table(columns, rows) {
  const numeric = columns.map((title) => title.startsWith('>'));
  const titles = columns.map((title) => title.replace(/^>/, ''));
  const head = titles.map(
      (title, i) => el('th', {class: numeric[i] ? 'number' : '', scope: 'col'}, title));
  const body = rows.map((row) => (Array.isArray(row) ?
    el('tr', {}, ...row.map((cell, i) => dataCell(titles[i], numeric[i], cell))) : row));
  return el('div', 'scroll',
      el('table', {}, el('thead', {}, el('tr', {}, ...head)), el('tbody', {}, ...body)));
}

/** @param {string} state */
function badge(state) {
  return el('span', `badge ${state}`, state);
}

/**
 * @param {number} fraction
 * @param {string} kind
 */
function bar(fraction, kind = '') {
  const width = `width: ${100 * Math.max(0, Math.min(1, fraction || 0))}%`;
  return el('span', {class: `bar ${kind}`, 'aria-hidden': 'true'}, el('span', {style: width}));
}

/**
 * Shows how much of a limit is left. The bar is full when the limit is reached.
 * @param {Comparison | undefined} comparison
 */
function gauge(comparison) {
  if (!comparison || comparison.headroom === null) return null;
  const {headroom, status} = comparison;
  const over = status === 'broken' || status === 'warned';
  const left = `${Math.floor(Math.max(0, headroom) * 10) / 10}% left`;
  return el('span', 'gauge', bar(1 - headroom / 100, status),
      over ? el('span', status, 'over limit') : el('span', {}, left));
}

/**
 * @param {Child} name
 * @param {string} place
 */
function nameCell(name, place) {
  return el('span', 'name', el('code', {}, name), place && el('span', 'muted place', place));
}

/**
 * @param {string} label
 * @param {string} command
 */
function commandBox(label, command) {
  if (!command) return null;
  const text = el('code', {}, command);
  const copy = button({'aria-label': `Copy: ${label}`}, () => {
    getSelection()?.selectAllChildren(text);
    navigator.clipboard?.writeText(command).then(() => (copy.textContent = 'Copied'), () => {});
  }, 'Copy');
  return el('div', 'command', el('span', 'muted', label), text, copy);
}

/**
 * @param {string} kind
 * @param {string} label
 * @param {Child[]} children
 */
function banner(kind, label, ...children) {
  return el('div', `banner ${kind}`, el('strong', {}, label), el('div', {}, ...children));
}

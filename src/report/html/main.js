// Starts the page, shows the view that the address names, and handles the keys.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} theme */
function setTheme(theme) {
  if (theme !== 'light' && theme !== 'dark') theme = '';
  document.documentElement.dataset.theme = theme;
  remember({theme});
}

function switchTheme() {
  setTheme(getComputedStyle(document.documentElement).colorScheme === 'dark' ? 'light' : 'dark');
}

function start() {
  const report = loadReport(byId('data').textContent ?? '');
  const {page, tests} = overviewPage(report);
  byId('overview').replaceChildren(page);
  const outcome = document.title;
  /** @type {Test | undefined} */
  let open;
  /** @type {Test | undefined} The test that was last open or had the focus in a table. */
  let current;

  /** @param {Test} test */
  function focusRow(test) {
    tests.reveal(test);
    document.getElementById(`row-${test.index}`)?.focus();
  }

  function route() {
    const id = openId();
    // Going back in the history must not undo a switch of the theme.
    setTheme(document.documentElement.dataset.theme || setting('theme'));
    tests.restore();
    open = [...report.tests, ...report.setups].find((test) => test.id === id);
    byId('overview').hidden = Boolean(id);
    byId('test').hidden = !id;
    byId('test').replaceChildren(
        open ? testPage(report, open) : id && unknownTestPage(report, id));
    document.title = open ? `${id}: ${open.state} · grindgate` :
      id ? `${id}: not found · grindgate` : `${outcome}: ${report.headline}`;
    if (id) {
      current = open;
      byId('test').querySelector('h1')?.focus({preventScroll: true});
      scrollTo(0, 0);
    } else if (current) {
      focusRow(current);
    }
  }

  /**
   * Opens or focuses the next or the previous test, in the order of the tables.
   * @param {number} step
   */
  function move(step) {
    const order = [...tests.selected(), ...report.setups];
    const next = order[order.findIndex((test) => test === current) + step];
    if (!next) return;
    // The next key can come before the browser has reported the new address.
    current = next;
    if (openId()) location.hash = addressOf(next.id);
    else focusRow(next);
  }

  byId('overview').addEventListener('focusin', ({target}) => {
    if (!(target instanceof HTMLElement)) return;
    if (target.id === 'filter') current = undefined;
    const isTarget = (/** @type {Test} */ test) => target.id === `row-${test.index}`;
    current = report.tests.find(isTarget) ?? report.setups.find(isTarget) ?? current;
  });
  addEventListener('keydown', (event) => {
    const {target, key} = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (target instanceof HTMLInputElement && target.type === 'search') {
      if (target.id === 'filter' && (key === 'Enter' || key === 'ArrowDown')) {
        event.preventDefault();
        move(1);
      }
    } else if (key === 'j' || key === 'k') {
      move(key === 'j' ? 1 : -1);
    } else if (key === 'Escape' && openId()) {
      location.hash = addressOf('');
    } else if (key === '/') {
      event.preventDefault();
      document.getElementById(openId() ? 'flame-search' : 'filter')?.focus();
    }
  });
  addEventListener('hashchange', route);
  byId('theme').addEventListener('click', switchTheme);
  route();
}

start();

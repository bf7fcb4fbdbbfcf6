// Starts the page. The address's fragment names the open test, so Back and links to a test work.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === 'dark' ? 'light' : 'dark';
}

/**
 * Moves the focus down or up the table's rows.
 * @param {number} step
 */
function focusRow(step) {
  const links = [...byId('overview').querySelectorAll('tbody a')];
  const next = links[links.findIndex((link) => link === document.activeElement) + step];
  if (next instanceof HTMLElement) next.focus();
}

function start() {
  const report = loadReport(byId('data').textContent ?? '');
  const {page, selected} = overviewPage(report);
  byId('overview').replaceChildren(page);
  /** @type {Test | undefined} */
  let open;

  function route() {
    const previous = open;
    open = [...report.tests, ...report.setups]
        .find((test) => location.hash === `#${encodeURIComponent(test.id)}`);
    byId('overview').hidden = Boolean(open);
    byId('test').hidden = !open;
    byId('test').replaceChildren(open ? testPage(report, open) : '');
    if (open) {
      byId('test').querySelector('h1')?.focus({preventScroll: true});
      scrollTo(0, 0);
    } else if (previous) {
      document.getElementById(`row-${previous.index}`)?.focus();
    }
  }

  /** @param {number} step */
  function move(step) {
    if (!open) return focusRow(step);
    const next = selected()[selected().indexOf(open) + step];
    if (next) location.hash = encodeURIComponent(next.id);
  }

  addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target === byId('filter')) {
      if (event.key === 'Enter' || event.key === 'ArrowDown') {
        event.preventDefault();
        focusRow(1);
      }
    } else if (event.key === 'j' || event.key === 'k') {
      move(event.key === 'j' ? 1 : -1);
    } else if (event.key === 'Escape' && open) {
      location.hash = '';
    } else if (event.key === '/' && !open) {
      event.preventDefault();
      document.getElementById('filter')?.focus();
    }
  });
  addEventListener('hashchange', route);
  byId('theme').addEventListener('click', switchTheme);
  route();
}

start();

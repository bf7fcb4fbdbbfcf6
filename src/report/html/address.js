// The view is kept in the address's fragment, so that a reload, Back and a shared link restore it.
// The fragment is "#TEST?name=value&...", and TEST is empty for the overview.
/* exported openId, setting, remember, testAnchor, addressOf */

// These settings describe one test's page, so links to other pages do not carry them.
const PAGE_SETTINGS = ['flame', 'widths', 'zoom', 'search'];

function addressParts() {
  const [, id, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return {id, settings: new URLSearchParams(query)};
}

/**
 * @param {string} encodedId
 * @param {URLSearchParams} settings
 */
function fragment(encodedId, settings) {
  return `#${encodedId}${settings.size > 0 ? '?' : ''}${settings}`;
}

/** The id of the test that the address names, or an empty string for the overview. */
function openId() {
  const {id} = addressParts();
  try {
    return decodeURIComponent(id);
  } catch {
    return id;
  }
}

/** @param {string} name */
function setting(name) {
  return addressParts().settings.get(name) ?? '';
}

/**
 * The address of a test's page or, for an empty id, of the overview.
 * @param {string} id
 */
function addressOf(id) {
  const {settings} = addressParts();
  for (const name of PAGE_SETTINGS) settings.delete(name);
  return fragment(encodeURIComponent(id), settings);
}

/**
 * Stores settings without adding to the browser's history. An empty value removes its setting.
 * @param {Record<string, string>} values
 */
function remember(values) {
  const {id, settings} = addressParts();
  for (const [name, value] of Object.entries(values)) {
    if (value) settings.set(name, value);
    else settings.delete(name);
  }
  history.replaceState(null, '', fragment(id, settings));
  for (const link of document.querySelectorAll('a[data-test]')) {
    link.setAttribute('href', addressOf(link.getAttribute('data-test') ?? ''));
  }
}

/**
 * A link to a test's page or, for an empty id, to the overview. It keeps the current settings.
 * @param {string} id
 * @param {string} text
 */
function testAnchor(id, text) {
  return el('a', {'href': addressOf(id), 'data-test': id}, text);
}

// The script of history.html, which is complete without it. The block keeps its names apart from
// those of report.html's scripts, with which it is checked.
{
  const filter = /** @type {HTMLInputElement} */ (document.getElementById('filter'));
  const theme = /** @type {HTMLElement} */ (document.getElementById('theme'));
  const nothing = /** @type {HTMLElement} */ (document.getElementById('nothing'));
  const cards = [...document.querySelectorAll('details')];
  const texts = cards.map((card) => (card.textContent ?? '').toLowerCase());

  filter.hidden = theme.hidden = false;
  filter.addEventListener('input', () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    cards.forEach((card, i) => {
      card.hidden = !words.every((word) => texts[i].includes(word));
    });
    nothing.hidden = cards.some((card) => !card.hidden);
  });
  theme.addEventListener('click', () => {
    const root = document.documentElement;
    root.dataset.theme = getComputedStyle(root).colorScheme === 'dark' ? 'light' : 'dark';
  });
}

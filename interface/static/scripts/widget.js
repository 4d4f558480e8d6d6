import { Combobox } from './Combobox.js';
import { element, marked } from './elements.js';
import { SearchClient } from './SearchClient.js';

const EDGE_PIXELS = 12;
const UNAVAILABLE = 'Search is unavailable. Try again later.';

/** Puts a search box where the script tag stands, or into its `data-target`. A shadow root keeps the styles apart. */
export function mountWidget(script) {
  const { target, site, lang, theme, placeholder = 'Search' } = script.dataset;
  const client = new SearchClient(new URL('.', script.src), { site, lang });
  const input = element('input', {
    type: 'search',
    placeholder,
    'aria-label': placeholder,
    dir: 'auto',
    autocomplete: 'off',
  });
  const list = element('div', { id: 'results', 'aria-label': 'Results', tabindex: -1 });
  const status = element('p', { role: 'status' });
  const panel = element('div', { class: 'panel' }, list, status);
  const form = element('form', { role: 'search', hidden: '' }, input, panel);
  const style = element('link', { rel: 'stylesheet', href: new URL('widget.css', import.meta.url) });
  for (const outcome of ['load', 'error']) style.addEventListener(outcome, () => (form.hidden = false));

  const box = new Combobox(input, list, {
    reopens: true,
    async load(text, signal) {
      try {
        const { results, notices, query, correction: searched = query } = await client.searchAsTyped(text, signal);
        const note = searched === text ? '' : `Results for “${searched}”`;
        const notes = [results.length === 0 ? 'No page matches.' : note, ...notices.map(({ message }) => message)];
        status.textContent = notes.join(' ').trim();
        const all = element('a', { class: 'all', href: client.pageFor(searched), tabindex: -1 }, 'See all results');
        return results.length > 0 ? [...results.map(optionFor), all] : [];
      } catch (error) {
        const isUp = !signal.aborted && (await client.isUpDespite(error));
        if (signal.aborted) return [];
        status.textContent = isUp ? 'Instant results are unavailable. Press Enter to search.' : UNAVAILABLE;
        if (isUp) console.warn(`Dowser: ${error.message}. Is the server run with --allow-origin ${location.origin}?`);
        return [];
      }
    },
    closed: () => (status.textContent = ''),
  });
  for (const event of ['input', 'focus']) input.addEventListener(event, () => keepOnScreen(panel, form));
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const text = input.value;
    // The search page must show the results that the list showed, or would have.
    const query = await client
      .finish(text)
      .catch(async (error) => ((await client.isUpDespite(error)) ? text : undefined));
    if (query !== undefined) return location.assign(client.pageFor(query));
    box.close();
    status.textContent = UNAVAILABLE;
  });
  // The site's own shortcuts would not see that the focus is in a text box.
  input.addEventListener('keydown', (event) => event.key.length === 1 && event.stopPropagation());

  const host = element('dowser-search', {});
  host.attachShadow({ mode: 'open' }).append(style, form);
  place(host, script, target);
  const matchSite = () => (form.style.colorScheme = theme ?? schemeAround(host));
  matchSite();
  // The site may have a switch of its own.
  input.addEventListener('focus', matchSite);
}

/** Light text means a dark site, whatever the system prefers. A canvas reads every notation of a colour. */
function schemeAround(host) {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d');
  canvas.fillStyle = getComputedStyle(host).color;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
  return (red + green + blue) / 3 > 150 ? 'dark' : 'light';
}

/** The panel may be wider than a box at the right end of a header. */
function keepOnScreen(panel, form) {
  const room = document.documentElement.clientWidth - EDGE_PIXELS - form.getBoundingClientRect().left;
  panel.style.left = `${Math.min(0, Math.max(room, form.offsetWidth) - panel.offsetWidth)}px`;
}

function place(host, script, target) {
  const container = target && document.querySelector(target);
  if (target && !container) console.warn(`Dowser: no element matches data-target="${target}".`);
  if (container) container.append(host);
  else if (document.body.contains(script)) script.after(host);
  else document.body.prepend(host);
}

const badgeFor = (type) => (type === 'html' ? [] : [element('span', { class: 'type' }, type.toUpperCase()), ' ']);

function optionFor({ url, title, titleHighlights, snippet, highlights, section, language, type = 'html' }) {
  return element(
    'a',
    { href: section?.url ?? url, lang: language, tabindex: -1 },
    element('span', { class: 'title', dir: 'auto' }, ...badgeFor(type), ...marked(title || url, titleHighlights)),
    element('span', { class: 'snippet', dir: 'auto' }, ...marked(snippet, highlights)),
  );
}

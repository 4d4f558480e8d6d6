const PAUSE_MS = 80;

/**
 * A text box with a list that follows what is typed, in the manner of ARIA's combobox pattern.
 * `load(text, signal)` resolves to the option elements, which Enter clicks. `closed()` is optional.
 * With `reopens`, a click, the focus or the down arrow brings a closed list back.
 */
export class Combobox {
  #input;
  #list;
  #source;
  #timer;
  #request;
  #selected = -1;
  #isOpen = false;

  constructor(input, list, source) {
    this.#input = input;
    this.#list = list;
    this.#source = source;
    list.setAttribute('role', 'listbox');
    input.setAttribute('role', 'combobox');
    input.setAttribute('aria-autocomplete', 'list');
    input.setAttribute('aria-controls', list.id);
    this.#show([]);
    input.addEventListener('input', () => this.#refresh());
    input.addEventListener('keydown', (event) => this.#onKey(event));
    input.addEventListener('blur', () => this.close());
    if (source.reopens) for (const event of ['focus', 'click']) input.addEventListener(event, () => this.#reopen());
    // A press on the list must not take the focus, or the list would close before the click.
    list.addEventListener('mousedown', (event) => event.preventDefault());
  }

  close() {
    this.#isOpen = false;
    this.#cancel();
    this.#show([]);
    this.#source.closed?.();
  }

  #cancel() {
    clearTimeout(this.#timer);
    this.#request?.abort();
  }

  #reopen() {
    if (!this.#isOpen) this.#refresh();
  }

  #refresh() {
    const text = this.#input.value;
    if (text.trim() === '') return this.close();
    this.#isOpen = true;
    this.#cancel();
    this.#select(-1);
    const { signal } = (this.#request = new AbortController());
    this.#timer = setTimeout(async () => {
      const options = await this.#source.load(text, signal).catch(() => []);
      if (!signal.aborted) this.#show(options);
    }, PAUSE_MS);
  }

  #show(options) {
    options.forEach((option, at) => {
      option.id = `${this.#list.id}-${at}`;
      option.setAttribute('role', 'option');
    });
    this.#list.replaceChildren(...options);
    this.#list.hidden = options.length === 0;
    this.#input.setAttribute('aria-expanded', options.length > 0);
    this.#select(-1);
  }

  /** With -1, the selection is back in the text box. */
  #select(position) {
    this.#selected = position;
    [...this.#list.children].forEach((option, at) => option.setAttribute('aria-selected', at === position));
    const option = this.#list.children[position];
    if (!option) return this.#input.removeAttribute('aria-activedescendant');
    this.#input.setAttribute('aria-activedescendant', option.id);
    option.scrollIntoView({ block: 'nearest' });
  }

  #onKey(event) {
    // An input method for Chinese or Japanese uses the same keys.
    if (event.isComposing) return;
    const count = this.#list.children.length;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && count > 0) this.#select(((this.#selected + 1 + step + count + 1) % (count + 1)) - 1);
    else if (step === 1 && this.#source.reopens) this.#reopen();
    else if (event.key === 'Enter' && this.#selected >= 0) this.#list.children[this.#selected].click();
    else if (event.key === 'Escape') this.close();
    else return;
    event.preventDefault();
  }
}

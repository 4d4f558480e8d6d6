import { Combobox } from './Combobox.js';
import { element } from './elements.js';

export function offerCompletions(form) {
  const input = form.elements.q;
  const list = element('div', { id: 'completions', class: 'completions', 'aria-label': 'Completions' });
  form.append(list);

  function optionFor(completion, typed) {
    const known = completion.toLowerCase().startsWith(typed.toLowerCase()) ? typed.length : 0;
    const option = element(
      'div',
      { dir: 'auto' },
      completion.slice(0, known),
      element('b', {}, completion.slice(known)),
    );
    option.addEventListener('click', () => {
      input.value = completion;
      form.requestSubmit();
    });
    return option;
  }

  const box = new Combobox(input, list, {
    async load(typed, signal) {
      const query = new URLSearchParams(new FormData(form));
      query.delete('size');
      const response = await fetch(`${form.dataset.completions}?${query}`, { signal });
      const { completions = [] } = await response.json();
      return completions.map((completion) => optionFor(completion, typed));
    },
  });
  form.addEventListener('submit', () => box.close());
}

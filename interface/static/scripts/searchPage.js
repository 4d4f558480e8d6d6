// Comforts only: the page searches without any of this.
import { offerCompletions } from './completions.js';
import { enableKeyboard } from './keyboard.js';

const form = document.querySelector('.search-box');
offerCompletions(form);
enableKeyboard(form.elements.q);

// Some browsers keep a page for the back button in spite of no-store, and the reader may have signed out since.
if (document.querySelector('.session')) {
  addEventListener('pagehide', ({ persisted }) => persisted && document.body.replaceChildren());
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
}

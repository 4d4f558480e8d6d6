// Comforts only: the page searches without any of this.
import { offerCompletions } from './completions.js';
import { enableKeyboard } from './keyboard.js';

const form = document.querySelector('.search-box');
offerCompletions(form);
enableKeyboard(form.elements.q);

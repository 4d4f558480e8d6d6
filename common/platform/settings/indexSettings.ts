import { type Setting, switchSetting } from './definition.js';
import { selectorList } from './ownerSettings.js';

function selectorSetting(help: string): Setting<string[]> {
  return { schema: selectorList, form: 'value', placeholder: 'SELECTORS', help, fallback: [] };
}

/** What shapes an index. Every command that indexes takes these, and a change makes it build the index anew. */
export const indexSettings = {
  keep: selectorSetting('CSS selectors for the content of a page; its other text then counts as boilerplate'),
  drop: selectorSetting('CSS selectors for text to leave out of the index'),
};

/** How one run of `index` goes. */
export const indexRunSettings = {
  follow: switchSetting('keep running, and index pages as they are crawled'),
  rebuild: switchSetting('build the index anew from the stored pages'),
};

export const deadLetterSettings = {
  retryDead: switchSetting("first put a cluster's dead letters back into their queues"),
};

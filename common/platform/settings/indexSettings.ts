import { optionalSetting, rememberedSwitch, type Setting, someText, switchSetting } from './definition.js';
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

/** Both are remembered with the vectors. */
export const semanticSettings = {
  semantic: rememberedSwitch(
    'also search by meaning, with a model that is downloaded once',
    'stop that, and delete the vectors',
  ),
  model: optionalSetting('NAME-OR-FOLDER', someText, 'the sentence-embedding model (default: Xenova/all-MiniLM-L6-v2)'),
};

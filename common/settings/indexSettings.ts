import { switchSetting } from './definition.js';

/** What shapes an index. Every command that indexes takes these. */
export const indexSettings = {};

/** How one run of `index` goes. */
export const indexRunSettings = {
  follow: switchSetting('keep running, and index pages as they are crawled'),
  rebuild: switchSetting('build the index anew from the stored pages'),
};

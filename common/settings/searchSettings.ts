/** What shapes results. Every command that searches takes these. */
export const searchSettings = {};

/** For one run of `search`. */
export const querySettings = {};

/** For one run of `eval`. */
export const evalSettings = {};

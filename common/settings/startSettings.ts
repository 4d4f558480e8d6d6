/** What `start` takes beside the settings of crawl, index and serve. */
export const startSettings = {};

// Each command loads only the layers that it uses, since each takes as long as crawling fifty pages.
export const crawler = (): Promise<typeof import('../../crawler/index.js')> => import('../../crawler/index.js');
export const indexer = (): Promise<typeof import('../../indexer/index.js')> => import('../../indexer/index.js');
export const ranker = (): Promise<typeof import('../../ranker/index.js')> => import('../../ranker/index.js');

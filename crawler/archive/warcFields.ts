/** `true` on a page that was fetched with a login, which therefore stays private after an import. */
export const LOGIN_FIELD = 'Dowser-Login';

/** On a page from a staging server: the staging address and the public one, with a space between. */
export const SOURCE_FIELD = 'Dowser-Source';

/** On a document other than HTML: its type. It was wanted when it was crawled, so an import takes it without `--types`. */
export const TYPE_FIELD = 'Dowser-Type';

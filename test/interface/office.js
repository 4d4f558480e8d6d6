import { decodeDocument, encodeDocument } from '#dist/common/index.js';
import { page } from '../support/searching.js';

const FETCHED = { fetchedAt: Date.UTC(2026, 0) };

const dated = (name, title, date, text) =>
  page(name, `<html lang="en"><title>${title}</title><meta name="date" content="${date}"><p>${text}`, FETCHED);

function document(name, title, text) {
  const entry = dated(name, title, '2024-03-09', text);
  return { ...entry, parsed: encodeDocument({ ...decodeDocument(entry.parsed), type: 'pdf' }) };
}

const manual = (version, seconds) =>
  page(
    `http://docs.example/${version}/setup`,
    `<html lang="en"><title>Setup</title><p>A lantern burns for ${seconds} seconds.`,
  );

/** Pages that all have the word `lantern`, and among them everything that a result can show. */
export const OFFICE_PAGES = [
  dated('news/first', 'The first lantern', '2023-05-02', 'We lit a lantern, and then another lantern.'),
  dated('news/walk', 'An evening walk', '2025-11-11', 'Bring a warm coat, good shoes and a lantern to the gate.'),
  document('files/safety.pdf', 'Fire safety', 'Never leave a lantern burning in the office.'),
  manual('1.0', 10),
  manual('2.0', 20),
];

export const OFFICE_SETTINGS = {
  rules: [{ match: '/news/', labels: ['News'] }],
  siteNames: { 's.test': 'Intranet' },
};

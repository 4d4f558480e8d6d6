import { hostOf } from '../../platform/urls/normalise.js';
import type { KeywordField } from '../Field.js';

const MAX_DOMAIN_LABELS = 16;

/** A filter may name the host or any domain above it, with or without its port. */
export const hostField: KeywordField = {
  kind: 'keyword',
  name: 'host',
  values: ({ header }) => [hostOf(header.url)],
  matchedBy: (host) =>
    [...new Set([host, host.replace(/:\d+$/, '')])].flatMap((name) => {
      const labels = name.split('.');
      return [name, ...labels.map((_, from) => labels.slice(from).join('.')).slice(-MAX_DOMAIN_LABELS)];
    }),
};

import type { ModelCard } from './ModelPin.js';

const USUAL_MAX_TOKENS = 512;
const RETRIEVAL_PROMPT = 'Represent this sentence for searching relevant passages: ';

/** What these families say only in the prose of their cards, or lose when they are exported to ONNX. */
const FAMILIES: [name: RegExp, card: Partial<ModelCard>][] = [
  [/(?:^|[/-])e5-(?:small|base|large)(?!.*instruct)/i, { queryPrefix: 'query: ', passagePrefix: 'passage: ' }],
  [/bge-\w+-en|arctic-embed-(?!.*v2)|mxbai-embed-large/i, { pooling: 'first', queryPrefix: RETRIEVAL_PROMPT }],
  [/bge-/i, { pooling: 'first' }],
  [/nomic-embed-text/i, { queryPrefix: 'search_query: ', passagePrefix: 'search_document: ' }],
  [/all-MiniLM-L6-v2/i, { maxTokens: 256 }],
  [/all-MiniLM-L12-v2|paraphrase-multilingual/i, { maxTokens: 128 }],
];

/** The files in which sentence-transformers keeps a card's settings. */
export const CARD_FILES = ['1_Pooling/config.json', 'sentence_bert_config.json', 'config_sentence_transformers.json'];

interface CardFile {
  _name_or_path?: string;
  max_position_embeddings?: number;
  pooling_mode_cls_token?: boolean;
  pooling_mode_lasttoken?: boolean;
  pooling_mode_mean_tokens?: boolean;
  max_seq_length?: number;
  prompts?: Partial<Record<string, string>>;
}

/** `files` are the model's config.json and those of CARD_FILES that it has. They win over what is known of its family. */
export function readModelCard(name: string, files: readonly object[]): ModelCard {
  const own = Object.assign({}, ...files) as CardFile;
  const family = FAMILIES.find(([pattern]) => pattern.test(name) || pattern.test(own._name_or_path ?? ''))?.[1] ?? {};
  const { prompts = {}, max_position_embeddings: positions = USUAL_MAX_TOKENS } = own;
  const pooling = own.pooling_mode_cls_token ? 'first' : own.pooling_mode_lasttoken ? 'last' : undefined;
  return {
    pooling: pooling ?? (own.pooling_mode_mean_tokens ? 'mean' : (family.pooling ?? 'mean')),
    maxTokens: Math.min(own.max_seq_length ?? family.maxTokens ?? positions, USUAL_MAX_TOKENS),
    queryPrefix: prompts.query || (family.queryPrefix ?? ''),
    passagePrefix: prompts.passage || prompts.document || (family.passagePrefix ?? ''),
  };
}

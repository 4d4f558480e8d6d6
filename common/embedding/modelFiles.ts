import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { errorMessage } from '../platform/errors.js';
import { CARD_FILES, readModelCard } from './modelCard.js';
import { type DownloadOptions, MODEL_NAME, ModelHub } from './ModelHub.js';
import { ModelError, type ModelPin } from './ModelPin.js';

/** Quantised weights come first, since they are a quarter of the size and faster. */
const WEIGHT_FILES = ['model_quantized.onnx', 'model.onnx'].flatMap((file) => [`onnx/${file}`, file]);
const TOKENIZER_FILES = ['tokenizer.json', 'tokenizer_config.json'];

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** How a pin names what the user gave as `--model`. */
export const fullModelName = (given: string): string => (isFolder(given) ? resolve(given) : given);

/** Finds a model in a folder or on Hugging Face, and pins it as it is now. */
export async function pinModel(given: string, options: DownloadOptions = {}): Promise<ModelPin> {
  const name = fullModelName(given);
  if (!isFolder(name) && !MODEL_NAME.test(name))
    throw new ModelError(`The model ${name} is neither a folder nor a Hugging Face name such as owner/model.`);
  const hub = new ModelHub(options);
  const listing = isFolder(name) ? undefined : await hub.list(name);
  const has = (file: string): boolean => listing?.files.includes(file) ?? existsSync(join(name, file));
  const pathOf = async (file: string): Promise<string> =>
    listing ? hub.download(name, listing.revision, file) : join(name, file);

  const weights = WEIGHT_FILES.find(has);
  const missing =
    weights === undefined ? 'onnx/model.onnx' : ['config.json', ...TOKENIZER_FILES].find((file) => !has(file));
  if (missing !== undefined || weights === undefined)
    throw new ModelError(`The model ${name} has no ${missing}. Give --model a sentence-embedding model in ONNX form.`);
  const configs = [];
  for (const file of ['config.json', ...CARD_FILES.filter(has)]) configs.push(readJson(await pathOf(file)));
  const dimensions = dimensionsOf(name, configs[0]);
  const checksums: Record<string, string> = {};
  for (const file of [...TOKENIZER_FILES, weights]) checksums[file] = await checksumOf(await pathOf(file));
  return { name, revision: listing?.revision, weights, checksums, card: readModelCard(name, configs), dimensions };
}

export const needsDownload = ({ name, revision, checksums }: ModelPin): boolean =>
  revision !== undefined &&
  Object.keys(checksums).some((file) => !existsSync(join(ModelHub.folderOf(name, revision), file)));

/** The folder that has just the pinned files. It downloads those that this machine lacks. */
export async function pinnedFolder(
  { name, revision, checksums }: ModelPin,
  options: DownloadOptions = {},
): Promise<string> {
  const folder = revision === undefined ? name : ModelHub.folderOf(name, revision);
  for (const [file, checksum] of Object.entries(checksums)) {
    const path =
      revision === undefined ? join(folder, file) : await new ModelHub(options).download(name, revision, file);
    if (existsSync(path) && (await checksumOf(path)) === checksum) continue;
    if (revision === undefined)
      throw new ModelError(
        `${path} is missing, or not the file that the index was made with. Put it back, or run index with --model.`,
      );
    await rm(path, { force: true });
    throw new ModelError(`${path} did not have its pinned checksum, and is downloaded again next time.`);
  }
  return folder;
}

export function readJson(path: string): object {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as object;
  } catch (error) {
    throw new ModelError(`Cannot read the model's file ${path}: ${errorMessage(error)}. Delete or replace it.`);
  }
}

function dimensionsOf(name: string, config: { hidden_size?: number; dim?: number; n_embd?: number }): number {
  const dimensions = config.hidden_size ?? config.dim ?? config.n_embd ?? 0;
  if (dimensions > 0 && dimensions % 32 === 0) return dimensions;
  throw new ModelError(`The model ${name} does not give vectors of a multiple of 32 numbers. Give --model another.`);
}

async function checksumOf(path: string): Promise<string> {
  const digest = createHash('sha256');
  await pipeline(createReadStream(path), digest);
  return digest.digest('hex');
}

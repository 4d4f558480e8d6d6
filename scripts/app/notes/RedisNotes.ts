import { type RedisClient, RedisScript, UnknownFormatError } from '../../../common/index.js';
import { NOTE_VERSION, type NoteStore } from './NoteStore.js';

const SET_IF_UNCHANGED = new RedisScript(`
  if (redis.call('HGET', base .. 'notes', ARGV[1]) or '') ~= ARGV[2] then return 0 end
  redis.call('HSET', base .. 'notes', ARGV[1], ARGV[3])
  return 1`);

/** The notes of a cluster, in one hash. */
export class RedisNotes implements NoteStore {
  private readonly base: string;
  private readonly key: string;

  constructor(private readonly redis: RedisClient) {
    this.base = redis.base('operator');
    this.key = `${this.base}notes`;
  }

  async read<Value>(name: string): Promise<Value | undefined> {
    return this.decode(name, await this.stored(name));
  }

  async update<Value>(name: string, change: (old: Value | undefined) => Value): Promise<Value | undefined> {
    for (;;) {
      const stored = await this.stored(name);
      const old = this.decode<Value>(name, stored);
      const json = JSON.stringify({ version: NOTE_VERSION, value: change(old) });
      if (await this.redis.run(SET_IF_UNCHANGED, this.base, [name, stored, json])) return old;
    }
  }

  names(): Promise<string[]> {
    return this.redis.call(['hkeys', this.key]);
  }

  remove(name: string): Promise<void> {
    return this.redis.call(['hdel', this.key, name]);
  }

  private async stored(name: string): Promise<string> {
    return (await this.redis.call<string | null>(['hget', this.key, name])) ?? '';
  }

  private decode<Value>(name: string, json: string): Value | undefined {
    if (json === '') return undefined;
    const { version, value } = JSON.parse(json) as { version: number; value: Value };
    if (version === NOTE_VERSION) return value;
    throw new UnknownFormatError(
      `The note "${name}" in ${this.redis.address.label}`,
      version,
      NOTE_VERSION,
      'give another --cluster-name',
    );
  }
}

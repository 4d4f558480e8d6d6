/** The messages of the `reindex` queue. Each names a row of the page store, whose document is to be built from there. */
import type { RabbitClient } from '../../platform/services/RabbitClient.js';
import { UnknownFormatError } from '../../platform/errors.js';

const FORMAT = 1;

export function requestReindex(rabbit: RabbitClient, ids: readonly Buffer[]): Promise<void> {
  const bodyOf = (id: Buffer): Buffer => Buffer.from(JSON.stringify({ format: FORMAT, id: id.toString('hex') }));
  return rabbit.send(
    '',
    ids.map((id) => [rabbit.queue('reindex'), bodyOf(id)]),
  );
}

export function decodeReindex(body: Buffer): Buffer[] {
  const { format, id } = JSON.parse(body.toString()) as { format: unknown; id: string };
  if (format !== FORMAT)
    throw new UnknownFormatError('A message', format, FORMAT, 'stop the workers of the other version');
  return [Buffer.from(id, 'hex')];
}

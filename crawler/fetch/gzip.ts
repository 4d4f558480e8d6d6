import { constants, crc32, gunzipSync, inflateRawSync, type Zlib, type ZlibOptions } from 'node:zlib';
import { errorCode } from '../../common/index.js';

const FLUSH_MARKER = Buffer.from([0, 0, 0xff, 0xff]);
const TRAILER_BYTES = 8;
const MAX_MEMBERS = 100;
const [HAS_CHECKSUM, HAS_EXTRA, HAS_NAME, HAS_COMMENT] = [2, 4, 8, 16];

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** A stream that ends with a flush lacks only its ending. One that ends anywhere else was cut short. */
export function allowingFlush(bytes: Uint8Array): ZlibOptions {
  return FLUSH_MARKER.equals(bytes.subarray(-FLUSH_MARKER.length)) ? { finishFlush: constants.Z_SYNC_FLUSH } : {};
}

/** Like a browser, it takes a stream that is flushed but not finished, lacks its trailer, or has other bytes after it. */
export function gunzipLeniently(bytes: Uint8Array, maxOutputLength: number): Uint8Array {
  try {
    return gunzipSync(bytes, { maxOutputLength, ...allowingFlush(bytes) });
  } catch (error) {
    if (!isGzip(bytes) || errorCode(error) === 'ERR_BUFFER_TOO_LARGE') throw error;
    return inflateMembers(Buffer.from(bytes), maxOutputLength);
  }
}

/** Node's gunzip takes whatever follows a member for another one. Its inflate stops at the end, and says where. */
function inflateMembers(bytes: Buffer, room: number): Buffer {
  const members: Buffer[] = [];
  for (let rest = bytes; isGzip(rest);) {
    if (members.length === MAX_MEMBERS) throw new Error('too many members');
    const data = rest.subarray(headerLength(rest));
    const options = { info: true, maxOutputLength: Math.max(room, 1) };
    const { buffer, engine } = inflateRawSync(data, options) as unknown as { buffer: Buffer; engine: Zlib };
    const trailer = data.subarray(engine.bytesWritten);
    if (trailer.length >= TRAILER_BYTES && trailer.readUInt32LE() !== crc32(buffer)) throw new Error('wrong checksum');
    members.push(buffer);
    room -= buffer.length;
    rest = trailer.subarray(TRAILER_BYTES);
  }
  return Buffer.concat(members);
}

/** RFC 1952, section 2.3. */
function headerLength(member: Buffer): number {
  const flags = member[3];
  let length = flags & HAS_EXTRA ? 12 + member.readUInt16LE(10) : 10;
  for (const flag of [HAS_NAME, HAS_COMMENT]) if (flags & flag) length = member.indexOf(0, length) + 1 || member.length;
  return flags & HAS_CHECKSUM ? length + 2 : length;
}

import { validateHeaderName, validateHeaderValue } from 'node:http';
import type { Socket } from 'node:net';
import { loadLate } from '../../common/index.js';
import { connectionBroken } from './FetchError.js';
import { headersFrom, type HttpRequest, MAX_HEADER_BYTES } from './Fetcher.js';
import type { Controller, ResponseReader } from './ResponseReader.js';

/**
 * Sends one request, and reads the answer with a parser that forgives what browsers do. (Node's own lenient mode
 * refuses a space before a colon.) The connection is not used again, since stray bytes could pass for the next answer.
 */
export function exchangeLeniently(socket: Socket, request: HttpRequest, reader: ResponseReader): void {
  const controller = { abort: () => socket.destroy(), pause: () => socket.pause(), resume: () => socket.resume() };
  const fail = (error: Error): void => reader.cancel(error);
  const parser = new LenientParser(reader, controller);
  socket
    .on('error', fail)
    .on('data', (bytes: Buffer) => parser.write(bytes))
    .on('end', () => parser.end())
    .on('close', () => fail(connectionBroken()));
  reader.onRequestStart(controller);
  if (!socket.destroyed)
    socket.write(Buffer.concat([Buffer.from(requestText(request), 'latin1'), request.body ?? Buffer.alloc(0)]));
}

function requestText({ origin, path, headers, method = 'GET', body }: HttpRequest): string {
  const length = body && { 'content-length': String(body.length) };
  const lines = Object.entries({ host: new URL(origin).host, ...headers, ...length, connection: 'close' }).map(
    ([name, value]) => {
      validateHeaderName(name);
      validateHeaderValue(name, value);
      return `${name}: ${value}\r\n`;
    },
  );
  return `${method} ${path} HTTP/1.1\r\n${lines.join('')}\r\n`;
}

/** Spells a header in the one way that the parser knows. A length that is no number counts as none. */
function tidyHeader(line: string): string {
  return line
    .replaceAll('\r', ' ')
    .replace(/^([^\s:]+)[ \t]+:/, '$1:')
    .replace(/^(transfer-encoding:).*\bchunked[ \t]*$/i, '$1chunked')
    .replace(/^(content-length:)[ \t]*(\d+)(?:[ \t]*,[ \t]*\2)+[ \t]*$/i, '$1$2')
    .replace(/^content-length:(?![ \t]*\d+[ \t]*$).*|^[ \t]+$/i, '');
}

/** Browsers take a few stray bytes before the version, and any spelling of it. */
function tidyStatusLine(start: Buffer): Buffer {
  return Buffer.from(start.toString('latin1').replace(/^[^]{0,4}?http\/[\d.]+ +/i, 'HTTP/1.1 '), 'latin1');
}

/** Joins http-parser-js to a reader, and adds the limits that it lacks. */
class LenientParser {
  private readonly parser;
  private status = 0;
  private bytesSinceBody = 0;

  constructor(
    private readonly reader: ResponseReader,
    controller: Controller,
  ) {
    const { HTTPParser } = loadLate<typeof import('http-parser-js')>('http-parser-js');
    HTTPParser.encoding = 'latin1';
    const parser = (this.parser = new HTTPParser(HTTPParser.RESPONSE));
    parser.parseHeader = (line, headers) => HTTPParser.prototype.parseHeader(tidyHeader(line), headers);
    parser[HTTPParser.kOnHeadersComplete] = ({ statusCode, headers }) =>
      reader.onResponseStart(controller, (this.status = statusCode), headersFrom(headers));
    parser[HTTPParser.kOnBody] = (chunk, _, length) => {
      if (length < 0) throw new Error('bad chunk size');
      this.bytesSinceBody = 0;
      // A copy, since a few bytes must not keep a whole read of the socket alive.
      reader.onResponseData(controller, Buffer.from(chunk));
    };
    parser[HTTPParser.kOnMessageComplete] = () => {
      // It takes a chunk size that is no number for the last one.
      if (Number.isNaN(Reflect.get(parser, 'body_bytes'))) throw new Error('bad chunk size');
      if (this.status < 200) return;
      reader.onResponseEnd();
      controller.abort(connectionBroken());
    };
  }

  write(bytes: Buffer): void {
    try {
      const isStart = this.status === 0 && this.bytesSinceBody === 0;
      this.bytesSinceBody += bytes.length;
      const result = this.parser.execute(isStart ? tidyStatusLine(bytes) : bytes);
      if (result instanceof Error) throw result;
      if (this.bytesSinceBody > MAX_HEADER_BYTES) throw new Error('its headers are too long');
    } catch (error) {
      this.reader.cancel(error as Error);
    }
  }

  /** Completes a body that has no stated length. */
  end(): void {
    this.parser.finish();
    this.reader.cancel(connectionBroken());
  }
}

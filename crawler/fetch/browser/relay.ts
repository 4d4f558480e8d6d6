import type { WebSocketRoute } from 'playwright-core';
import type { OpenedSocket } from './Gateway.js';

/** Passes messages between a page's WebSocket and the one that the crawler has opened for it. */
export function relay(route: WebSocketRoute, { socket, maySend }: OpenedSocket, onActivity: () => void): void {
  const early: (string | Buffer)[] = [];
  onActivity();
  socket.binaryType = 'arraybuffer';
  socket.onopen = () => early.splice(0).forEach((message) => socket.send(message));
  socket.onclose = () => void route.close().catch(() => {});
  socket.onmessage = ({ data }: { data: string | ArrayBuffer }) => {
    onActivity();
    route.send(typeof data === 'string' ? data : Buffer.from(data));
  };
  route.onMessage((message) => {
    if (!maySend) return;
    if (socket.readyState === socket.CONNECTING) early.push(message);
    else socket.send(message);
  });
}

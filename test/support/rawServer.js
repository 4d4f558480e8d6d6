import { once } from 'node:events';
import { createServer } from 'node:net';

/** Listens on loopback. `close` ends its connections too. */
export async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    for (const socket of sockets) socket.destroy();
    server.close();
  };
  return { port: server.address().port, close };
}

/** Answers each path with the given bytes, one for each character, or through a function of the socket. */
export function answerRaw(answers, requests = []) {
  return (socket) =>
    socket.once('data', (data) => {
      const request = data.toString('latin1');
      requests.push(request);
      const answer = answers[request.split(' ')[1]] ?? 'HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n';
      if (typeof answer === 'function') answer(socket);
      else socket.end(answer, 'latin1');
    });
}

export async function serveRaw(answers) {
  const requests = [];
  const server = await listen(createServer(answerRaw(answers, requests)));
  return { ...server, requests, url: (path = '/') => `http://127.0.0.1:${server.port}${path}` };
}

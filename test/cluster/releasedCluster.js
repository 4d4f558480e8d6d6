import { readFileSync } from 'node:fs';
import amqp from 'amqplib';
import mysql from 'mysql2/promise';
import { newCluster } from './services.js';

const dump = JSON.parse(readFileSync(new URL('../fixtures/release-0.1/cluster.json', import.meta.url), 'utf8'));

/** A cluster whose stores hold what release 0.1 left. Dowser's own SQL and RabbitMQ clients would set up today's formats. */
export async function loadReleasedCluster() {
  const cluster = newCluster({ leaseTime: 2 });
  const { clusterName, mysql: database, rabbitmq } = cluster.settings;
  const renamed = (text) => text.replaceAll(dump.clusterName, clusterName);
  for (const [name, key, ...values] of dump.redis)
    await cluster.redis.call([name, renamed(key), ...values.map((value) => Buffer.from(value, 'latin1'))]);
  await loadTables(new URL(database), dump.sql.map(renamed));
  await loadMessages(rabbitmq, clusterName);
  for (const { method, path, body } of dump.opensearch) {
    const request = { method, body: method === 'PUT' ? JSON.parse(renamed(body)) : body };
    await cluster.opensearch.call(renamed(path.slice(1)), request);
  }
  await cluster.opensearch.call(`${clusterName}-pages/_refresh`, { method: 'POST' });
  return cluster;
}

async function loadTables(url, statements) {
  const name = url.pathname.slice(1);
  const connection = await mysql.createConnection(new URL('/', url).href);
  try {
    await connection.query('CREATE DATABASE ?? CHARACTER SET utf8mb4', [name]);
    await connection.query('USE ??', [name]);
    for (const statement of statements) await connection.query(statement);
  } finally {
    await connection.end();
  }
}

/** The queues are declared as that release did, since RabbitMQ refuses a later declaration that differs. */
async function loadMessages(url, clusterName) {
  const connection = await amqp.connect(String(url));
  try {
    const channel = await connection.createConfirmChannel();
    const [exchange, quorum] = [`${clusterName}.pages`, { 'x-queue-type': 'quorum' }];
    const withDeadLetters = {
      ...quorum,
      'x-dead-letter-exchange': '',
      'x-dead-letter-routing-key': `${clusterName}.dead`,
      'x-dead-letter-strategy': 'at-least-once',
      'x-overflow': 'reject-publish',
      'x-delivery-limit': 50,
    };
    await channel.assertExchange(exchange, 'direct', { durable: true });
    for (const [name, messages] of Object.entries(dump.queues)) {
      const queue = `${clusterName}.${name}`;
      await channel.assertQueue(queue, { durable: true, arguments: name === 'dead' ? quorum : withDeadLetters });
      for (const body of messages) channel.sendToQueue(queue, Buffer.from(body, 'base64'), { persistent: true });
    }
    await channel.bindQueue(`${clusterName}.store`, exchange, 'outcome');
    for (const name of ['store', 'index']) await channel.bindQueue(`${clusterName}.${name}`, exchange, 'entry');
    await channel.waitForConfirms();
  } finally {
    await connection.close();
  }
}

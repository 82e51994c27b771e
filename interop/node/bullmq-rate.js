// Prints how many jobs a second pass through BullMQ, each one added, done and removed.
//
//   node bullmq-rate.js PORT [SECONDS] [HOST]
//
// The producer and the worker share this process. It uses a queue of its own, and deletes it.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Queue, Worker } from "bullmq";

const [port, seconds = "2", host = "127.0.0.1"] = process.argv.slice(2);
if (!(Number(port) > 0 && Number(seconds) > 0)) {
  console.error("usage: node bullmq-rate.js PORT [SECONDS] [HOST]");
  process.exit(2);
}

const batchSize = 1000;
const warmUpSeconds = 0.5; // Node compiles the hot code meanwhile.

/** @param {Error} error */
function fail(error) {
  console.error(error.message);
  process.exit(1);
}

const name = `rate-${randomUUID()}`;
const connection = { host, port: Number(port) };
const queue = new Queue(name, { connection, defaultJobOptions: { removeOnComplete: true } }).on("error", fail);
const worker = new Worker(name, async () => {}, { connection, concurrency: 100 }).on("error", fail);

let completed = 0;
const batches = new EventTarget();
worker.on("completed", () => {
  if (++completed % batchSize === 0) batches.dispatchEvent(new Event("done"));
});

/**
 * Runs whole batches, one after another, for at least this long.
 * @param {number} duration In seconds.
 * @returns {Promise<number>} Jobs a second.
 */
async function run(duration) {
  const batch = Array.from({ length: batchSize }, (_, user) => ({ name: "welcome", data: { user } }));
  const [start, before] = [performance.now(), completed];
  const elapsed = () => (performance.now() - start) / 1000;
  while (elapsed() < duration) {
    await Promise.all([once(batches, "done"), queue.addBulk(batch)]);
  }
  return (completed - before) / elapsed();
}

await run(warmUpSeconds);
console.log(Math.round(await run(Number(seconds))));
await worker.close();
await queue.obliterate();
await queue.close();

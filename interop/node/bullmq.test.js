import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { FlowProducer, Queue, QueueEvents, Worker } from "bullmq";
import { address, eventually, patience, range } from "./scenarios.js";

const connection = { ...address, connectTimeout: patience };

/** Closes a BullMQ object when the test ends, and fails the test if it reported an error. */
function managed(t, object) {
  const errors = [];
  object.on("error", (error) => errors.push(error));
  t.after(async () => {
    const whileOpen = [...errors];
    await object.close();
    assert.deepEqual(whileOpen, []);
  });
  return object;
}

const queue = (t, name) => managed(t, new Queue(name, { connection }));

// An idle worker looks again only after drainDelay seconds, so it has to be woken by the server.
const worker = (t, name, work, options) =>
  managed(t, new Worker(name, work, { connection, drainDelay: 600, ...options }));

const completion = (jobs, count) => eventually(async () => (await jobs.getCompletedCount()) >= count);

describe("BullMQ", { concurrency: true }, () => {
  test("competing workers do every job exactly once", async (t) => {
    const jobs = queue(t, "once");
    const done = [];
    const workers = range(3).map(() => worker(t, "once", async (job) => done.push(job.data.n), { concurrency: 4 }));
    await Promise.all(workers.map((each) => each.waitUntilReady()));
    await jobs.addBulk(range(300).map((n) => ({ name: "count", data: { n } })));
    await completion(jobs, 300);
    assert.deepEqual(done.sort((a, b) => a - b), range(300));
    assert.deepEqual(await jobs.getJobCounts("active", "failed"), { active: 0, failed: 0 });
  });

  test("data, options, progress and the result reach the other side", async (t) => {
    const events = managed(t, new QueueEvents("echo", { connection, lastEventId: "0" }));
    const progress = [];
    events.on("progress", ({ data }) => progress.push(data));
    const data = { text: "naïve 🙂", nested: [1.5, null, { big: 2 ** 53 - 1 }] };
    const job = await queue(t, "echo").add("echo", data, { keepLogs: 3, backoff: { type: "fixed", delay: 1e12, jitter: 0.25 } });
    worker(t, "echo", async (received) => {
      await received.updateProgress(50);
      return [received.data, received.opts.backoff];
    });
    assert.deepEqual(await job.waitUntilFinished(events, patience), [data, job.opts.backoff]);
    await eventually(() => progress.includes(50));
  });

  test("a failing job is retried after its backoff until its attempts run out", async (t) => {
    const jobs = queue(t, "retries");
    const tries = { flaky: [], doomed: [] };
    worker(t, "retries", async ({ name }) => {
      if (tries[name].push(Date.now()) < 3 || name === "doomed") throw new Error(`${name} failed`);
    });
    const options = { attempts: 4, backoff: { type: "exponential", delay: 100 } };
    await jobs.add("flaky", {}, options);
    const doomed = await jobs.add("doomed", {}, options);
    await completion(jobs, 1);
    await eventually(() => doomed.isFailed());
    assert.deepEqual([tries.flaky.length, tries.doomed.length], [3, 4]);
    assert.ok(tries.doomed[3] - tries.doomed[0] >= 100 + 200 + 400);
    assert.equal((await jobs.getJob(doomed.id)).failedReason, "doomed failed");
  });

  test("a delayed job waits until it is due or promoted", async (t) => {
    const jobs = queue(t, "delays");
    const started = {};
    worker(t, "delays", async ({ name }) => (started[name] = Date.now()));
    const tomorrow = await jobs.add("tomorrow", {}, { delay: 86_400_000 });
    const soon = await jobs.add("soon", {}, { delay: 350 });
    await completion(jobs, 1);
    assert.ok(started.soon >= soon.timestamp + 350);
    assert.equal(await tomorrow.getState(), "delayed");
    await tomorrow.promote();
    await completion(jobs, 2);
  });

  test("jobs run by priority, and a duplicate is dropped", async (t) => {
    const jobs = queue(t, "priorities");
    for (const [name, priority] of [["last", 2 ** 21 - 1], ["first", 1], ["second", 7], ["third", 7], ["first", 2]]) {
      await jobs.add(name, {}, { priority, deduplication: { id: name } });
    }
    const order = [];
    worker(t, "priorities", async ({ name }) => order.push(name));
    await completion(jobs, 4);
    assert.deepEqual(order, ["first", "second", "third", "last"]);
  });

  test("a parent runs after its children, with their results", async (t) => {
    const jobs = queue(t, "flows");
    const children = [1, 2, 3].map((n) => ({ name: "square", queueName: "flows", data: { n } }));
    const flow = await managed(t, new FlowProducer({ connection })).add({ name: "sum", queueName: "flows", children });
    worker(t, "flows", async (job) =>
      job.name === "square" ? job.data.n ** 2 : Object.values(await job.getChildrenValues()).reduce((a, b) => a + b),
    );
    await completion(jobs, 4);
    assert.equal((await jobs.getJob(flow.job.id)).returnvalue, 14);
  });

  test("a job whose worker died goes to another", async (t) => {
    const jobs = queue(t, "stalls");
    await jobs.add("orphan", {});
    const doomed = new Worker("stalls", null, { connection, lockDuration: 200 });
    const taken = await doomed.getNextJob("token");
    await doomed.close(true);

    worker(t, "stalls", async () => "rescued", { stalledInterval: 100 });
    await completion(jobs, 1);
    const job = await jobs.getJob(taken.id);
    assert.deepEqual([job.returnvalue, job.stalledCounter], ["rescued", 1]);
  });

  test("a scheduler repeats its job", async (t) => {
    const jobs = queue(t, "repeats");
    await jobs.upsertJobScheduler("tick", { every: 200, limit: 3 });
    worker(t, "repeats", async () => {});
    await completion(jobs, 3);
    assert.deepEqual(await jobs.getJobCounts("completed", "delayed"), { completed: 3, delayed: 0 });
  });
});

// What all scenarios share. They run at once on one server, so each has keys of its own.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const address = { host: "127.0.0.1", port: Number(process.env.INTEROP_PORTS) };

/** In milliseconds. Only a failing scenario waits this long. */
export const patience = 60_000;

/**
 * Waits until a condition holds.
 * @param {() => boolean | Promise<boolean>} condition
 */
export async function eventually(condition) {
  const deadline = Date.now() + patience;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${condition}`);
    await sleep(10);
  }
}

/**
 * @param {number} count
 * @returns {number[]} The numbers from 0 to count - 1.
 */
export function range(count) {
  return [...Array(count).keys()];
}

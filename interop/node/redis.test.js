import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createClient, defineScript, WatchError } from "redis";
import { address, eventually, patience, range } from "./scenarios.js";

async function connect(t, options) {
  // A reconnection would hide a dropped connection.
  const socket = { ...address, connectTimeout: patience, reconnectStrategy: false };
  const client = await createClient({ socket, commandOptions: { timeout: patience }, ...options }).connect();
  t.after(() => client.destroy());
  return client;
}

for (const RESP of [2, 3]) {
  describe(`node-redis in RESP${RESP}`, () => {
    const prefix = `redis${RESP}`;

    test("a transaction runs only if what it watched is unchanged", async (t) => {
      const [client, rival] = [await connect(t, { RESP }), await connect(t, { RESP })];
      const key = `${prefix}:watched`;
      await client.watch(key);
      await rival.hSet(key, "owner", "rival");
      await assert.rejects(client.multi().hSet(key, "owner", "me").exec(), WatchError);

      await client.watch(key);
      const [visits, fields] = await client.multi().hIncrBy(key, "visits", 2).hGetAll(key).exec();
      assert.deepEqual([visits, { ...fields }], [2, { owner: "rival", visits: "2" }]);
    });

    test("a script hands each seat to one caller", async (t) => {
      const book = defineScript({
        NUMBER_OF_KEYS: 1,
        SCRIPT: `local taken = redis.call('LLEN', KEYS[1])
                 return taken < 10 and redis.call('RPUSH', KEYS[1], ARGV[1])`,
        parseCommand(parser, key, name) {
          parser.pushKey(key);
          parser.push(name);
        },
      });
      const clients = await Promise.all(range(3).map(() => connect(t, { RESP, scripts: { book } })));
      const seats = await Promise.all(range(30).map((i) => clients[i % 3].book(`${prefix}:seats`, `guest${i}`)));
      assert.deepEqual(seats.filter((seat) => seat !== null).sort((a, b) => a - b), range(11).slice(1));
    });

    test("a function that one client loads, another calls", async (t) => {
      const [loader, caller] = [await connect(t, { RESP }), await connect(t, { RESP })];
      const library = `#!lua name=${prefix}
        redis.register_function('${prefix}_add', function(keys, args) return redis.call('INCRBY', keys[1], args[1]) end)`;
      assert.equal(await loader.functionLoad(library), prefix);
      const call = { keys: [`${prefix}:sum`], arguments: ["21"] };
      await caller.fCall(`${prefix}_add`, call);
      assert.equal(await caller.fCall(`${prefix}_add`, call), 42);
      await assert.rejects(caller.fCallRo(`${prefix}_add`, call), /write flag/);
    });

    test("a subscriber hears of a key's life and expiry", async (t) => {
      const [client, subscriber] = [await connect(t, { RESP }), await connect(t, { RESP })];
      const key = `${prefix}:mayfly`;
      await client.configSet("notify-keyspace-events", "KA");
      const events = [];
      await subscriber.subscribe(`__keyspace@0__:${key}`, (event) => events.push(event));
      await client.multi().sAdd(key, "x").pExpire(key, 100).exec();
      await eventually(() => events.includes("expired"));
      assert.deepEqual(events, ["sadd", "expire", "expired"]);
    });
  });
}

test("node-redis answers from its cache until another client writes", async (t) => {
  const [reader, writer] = [await connect(t, { RESP: 3, clientSideCache: {} }), await connect(t)];
  await writer.set("redis:cached", "old");
  assert.deepEqual([await reader.get("redis:cached"), await reader.get("redis:cached")], ["old", "old"]);
  assert.equal(reader.clientSideCache.stats().hitCount, 1);

  await writer.set("redis:cached", "new");
  await eventually(async () => (await reader.get("redis:cached")) === "new");
});

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Redis } from "ioredis";
import { address, eventually, patience, range } from "./scenarios.js";

for (const protocol of [2, 3]) {
  describe(`ioredis in RESP${protocol}`, () => {
    const prefix = `ioredis${protocol}`;

    function connect(t) {
      // A reconnection would hide a dropped connection.
      const client = new Redis({ ...address, protocol, connectTimeout: patience, retryStrategy: () => null });
      t.after(() => client.disconnect());
      return client;
    }

    test("a transaction goes on past a command that fails, but not past one that is refused", async (t) => {
      const client = connect(t);
      const key = `${prefix}:multi`;
      const [set, push, incr] = await client.multi().set(key, 1).lpush(key, "x").incr(key).exec();
      assert.deepEqual([set, incr], [[null, "OK"], [null, 2]]);
      assert.match(push[0].message, /^WRONGTYPE/);

      await assert.rejects(client.multi().incr(key).call("GET").exec(), /EXECABORT/);
      assert.equal(await client.get(key), "2");
    });

    test("WATCH loses no update under contention", async (t) => {
      const key = `${prefix}:watched`;
      await Promise.all(
        range(5).map(async () => {
          const client = connect(t);
          for (let done = 0; done < 20; ) {
            await client.watch(key);
            const next = Number(await client.get(key)) + 1;
            if (await client.multi().set(key, next).exec()) done++;
          }
        }),
      );
      assert.equal(await connect(t).get(key), "100");
    });

    test("a script defined as a command keeps bytes whole, also in a pipeline", async (t) => {
      const client = connect(t);
      client.defineCommand("pushCapped", {
        numberOfKeys: 1,
        lua: `redis.call('RPUSH', KEYS[1], ARGV[1])
              redis.call('LTRIM', KEYS[1], -ARGV[2], -1)
              return redis.call('LRANGE', KEYS[1], 0, -1)`,
      });
      const key = `${prefix}:capped`;
      const bytes = Buffer.from(range(256));
      await client.pipeline(range(10).map((i) => ["pushCapped", key, i, 2])).exec();
      assert.deepEqual(await client.pushCappedBuffer(key, bytes, 2), [Buffer.from("9"), bytes]);
    });

    test("channels, patterns and shards each get every message in order", async (t) => {
      const [publisher, subscriber] = [connect(t), connect(t)];
      const channel = `${prefix}:news`;
      const heard = { message: [], pmessage: [], smessage: [] };
      for (const kind in heard) subscriber.on(kind, (...args) => heard[kind].push(args.at(-1)));
      await subscriber.subscribe(channel);
      await subscriber.psubscribe(`${prefix}:n*`);
      await subscriber.ssubscribe(channel);

      const sent = range(200).map(String);
      await Promise.all(sent.flatMap((text) => [publisher.publish(channel, text), publisher.spublish(channel, text)]));
      await eventually(() => heard.smessage.length >= sent.length);
      assert.deepEqual(heard, { message: sent, pmessage: sent, smessage: sent });

      await subscriber.unsubscribe();
      assert.equal(await publisher.publish(channel, "only the pattern is left"), 1);
    });
  });
}

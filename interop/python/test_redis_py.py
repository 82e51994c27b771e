import unittest
from concurrent.futures import ThreadPoolExecutor

from redis import Redis, ResponseError
from redis.backoff import NoBackoff
from redis.cache import CacheConfig
from redis.exceptions import LockNotOwnedError
from redis.retry import Retry

from scenarios import PATIENCE, URL, eventually


def contend(threads, times, work):
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda _: work(), range(times), timeout=PATIENCE))


class Resp2Test(unittest.TestCase):
    protocol = 2

    def connect(self, **options):
        # A retry would hide a dropped connection.
        options |= {"retry": Retry(NoBackoff(), 0), "socket_timeout": PATIENCE, "decode_responses": True}
        return self.enterContext(Redis.from_url(URL, protocol=self.protocol, **options))

    def setUp(self):
        self.client = self.connect()
        self.key = self.id()

    def increment(self, client):
        client.set(self.key, int(self.client.get(self.key) or 0) + 1)

    def test_watch_loses_no_update_under_contention(self):
        def transaction(pipeline):
            pipeline.multi()
            self.increment(pipeline)

        contend(4, 100, lambda: self.client.transaction(transaction, self.key))
        self.assertEqual(self.client.get(self.key), "100")

    def test_lock_loses_no_update_under_contention(self):
        def locked():
            with self.client.lock(f"{self.key}:lock", timeout=10 * PATIENCE, sleep=0.001):
                self.increment(self.client)

        contend(4, 100, locked)
        self.assertEqual(self.client.get(self.key), "100")

    def test_lapsed_lock_passes_to_another_who_extends_it(self):
        slow, successor = self.client.lock(self.key, timeout=0.05), self.client.lock(self.key, timeout=1000)
        self.assertTrue(slow.acquire(blocking=False))
        self.assertTrue(successor.acquire(blocking_timeout=PATIENCE))
        self.assertRaises(LockNotOwnedError, slow.release)
        successor.extend(1000)
        self.assertAlmostEqual(self.client.ttl(self.key), 2000, delta=PATIENCE)

    def test_script_is_loaded_again_after_a_flush(self):
        add = self.client.register_script("return redis.call('INCRBY', KEYS[1], ARGV[1])")
        self.assertEqual(add([self.key], [1]), 1)
        self.client.script_flush()
        pipeline = self.client.pipeline()
        add([self.key], [2], client=pipeline)
        self.assertEqual(pipeline.get(self.key).execute(), [3, "3"])
        self.client.script_flush()
        self.assertEqual(add([self.key], [3]), 6)
        self.assertRaisesRegex(ResponseError, "not an integer", add, [self.key], ["many"])

    def test_subscriber_gets_every_message_in_order(self):
        subscriber = self.enterContext(self.client.pubsub())
        subscriber.psubscribe(f"{self.key}:*")
        self.assertEqual(subscriber.get_message(timeout=PATIENCE)["type"], "psubscribe")
        for n in range(100):
            self.assertEqual(self.client.publish(f"{self.key}:{n}", n), 1)
        for n in range(100):
            message = subscriber.get_message(timeout=PATIENCE)
            self.assertEqual((message["channel"], message["data"]), (f"{self.key}:{n}", str(n)))


class Resp3Test(Resp2Test):
    protocol = 3

    def test_cache_answers_until_another_client_writes(self):
        reader = self.connect(cache_config=CacheConfig())
        self.client.set(self.key, "old")
        self.assertEqual(reader.get(self.key), "old")
        self.assertEqual(reader.get_cache().size, 1)
        self.client.set(self.key, "new")
        eventually(lambda: reader.get(self.key) == "new")

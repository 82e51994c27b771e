import time
import unittest

from celery import chord, group

import celery_app as tasks
import jobs
from scenarios import PATIENCE, eventually, start_worker

WORKERS = ["first@interop", "second@interop"]


def setUpModule():
    for name in WORKERS:
        flags = ["--hostname", name, "--pool=threads", "--concurrency=3", "--loglevel=critical"]
        start_worker("celery", "--app=celery_app", "--quiet", "worker", *flags)
    # A ping is a broadcast, by pub/sub.
    eventually(lambda: len(tasks.app.control.ping(WORKERS, timeout=1)) == len(WORKERS))


class CeleryTest(unittest.TestCase):
    def test_competing_workers_do_every_task_exactly_once(self):
        results = group(tasks.square.s("celery:once", n) for n in range(100))().get(PATIENCE, interval=0.01)
        self.assertEqual(results, [n * n for n in range(100)])
        self.assertEqual(jobs.recorded("celery:once"), list(range(100)))
        eventually(lambda: not jobs.records.exists("celery", "unacked"))

    def test_chord_runs_after_its_parts_with_their_results(self):
        result = chord(tasks.square.s("celery:chord", n) for n in range(10))(tasks.total.s())
        self.assertEqual(result.get(PATIENCE, interval=0.01), 285)

    def test_task_is_retried_until_its_retries_run_out(self):
        flaky, doomed = tasks.succeed_on_try.delay("celery:flaky", 3), tasks.succeed_on_try.delay("celery:doomed", 9)
        self.assertEqual(flaky.get(PATIENCE, interval=0.01), 3)
        with self.assertRaisesRegex(RuntimeError, "try 3 failed"):
            doomed.get(PATIENCE, interval=0.01)

    def test_countdown_delays_a_task(self):
        start = time.time()
        self.assertGreaterEqual(tasks.now.apply_async(countdown=0.5).get(PATIENCE, interval=0.01), start + 0.49)

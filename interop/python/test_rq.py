import unittest
from datetime import UTC, datetime, timedelta

from rq import Queue, Retry, Worker

import jobs
from scenarios import PATIENCE, URL, eventually, start_worker

queue = Queue("interop", connection=jobs.records)


def setUpModule():
    for _ in range(2):
        start_worker("rq.cli", "worker", "--url", URL, "--with-scheduler", "--logging_level=CRITICAL", queue.name)
    eventually(lambda: Worker.count(queue=queue) == 2)


def result(job):
    return job.latest_result(timeout=PATIENCE).return_value


class RQTest(unittest.TestCase):
    def test_competing_workers_do_every_job_exactly_once(self):
        added = queue.enqueue_many([Queue.prepare_data(jobs.square, ("rq:once", n)) for n in range(20)])
        self.assertEqual([result(job) for job in added], [n * n for n in range(20)])
        self.assertEqual(jobs.recorded("rq:once"), list(range(20)))

    def test_job_is_retried_until_its_retries_run_out(self):
        flaky = queue.enqueue(jobs.succeed_on_try, "rq:flaky", 3, retry=Retry(max=2))
        doomed = queue.enqueue(jobs.succeed_on_try, "rq:doomed", 9, retry=Retry(max=2))
        eventually(lambda: flaky.is_finished and doomed in queue.failed_job_registry)
        self.assertEqual(flaky.return_value(refresh=True), 3)
        eventually(lambda: "try 3 failed" in doomed.latest_result().exc_string)
        self.assertEqual(jobs.records.get("rq:doomed"), b"3")

    def test_job_waits_for_its_time_and_its_dependant_for_it(self):
        due = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=2)  # RQ keeps whole seconds.
        scheduled = queue.enqueue_at(due, jobs.now)
        dependant = queue.enqueue(jobs.now, depends_on=scheduled)
        self.assertGreaterEqual(result(scheduled), due.timestamp())
        self.assertGreaterEqual(result(dependant), result(scheduled))

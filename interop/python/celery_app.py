"""The Celery application, with the server as both its broker and its store of results."""

import os

from celery import Celery

import jobs
from scenarios import URL

# These outrank any setting, so a developer's own must not stay.
for variable in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"):
    os.environ[f"CELERY_{variable}"] = URL

app = Celery()
app.conf.task_acks_late = True

square = app.task(jobs.square)
now = app.task(jobs.now)
succeed_on_try = app.task(jobs.succeed_on_try, autoretry_for=[RuntimeError], max_retries=2, default_retry_delay=0.1)


@app.task
def total(numbers: list[int]) -> int:
    return sum(numbers)

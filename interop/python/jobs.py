"""The work that Celery's and RQ's workers do. It leaves a record on the server."""

import time

from redis import Redis

from scenarios import PATIENCE, URL

records = Redis.from_url(URL, socket_timeout=PATIENCE)


def square(record: str, n: int) -> int:
    records.rpush(record, n)
    return n * n


def succeed_on_try(record: str, lucky: int) -> int:
    tries = records.incr(record)
    if tries < lucky:
        raise RuntimeError(f"try {tries} failed")
    return tries


def now() -> float:
    return time.time()


def recorded(record: str) -> list[int]:
    return sorted(map(int, records.lrange(record, 0, -1)))

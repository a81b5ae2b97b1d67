"""Each client's allowance of requests, counted in this process or, for several, in Redis."""

import logging
import math
import time

import anyio.to_thread
from limits import RateLimitItemPerMinute
from limits.errors import ConfigurationError, StorageError
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter

from ..canonical import sha256
from ..errors import InputError
from .logs import log
from .metrics import Metrics

_REDIS_SECONDS = 0.5


class Rates:
    """Raises InputError if Redis is asked for and its client is not installed."""

    def __init__(self, per_minute: int, redis_url: str | None, metrics: Metrics, *, retry_seconds: float = 5) -> None:
        self._allowance, self._metrics = RateLimitItemPerMinute(per_minute, namespace="ask-okf"), metrics
        self._local = FixedWindowRateLimiter(MemoryStorage())
        self._shared = FixedWindowRateLimiter(_redis(redis_url)) if redis_url else None
        self._retry_seconds, self._retry_at, self._redis_is_down = retry_seconds, 0.0, False

    async def wait_for(self, client: str) -> int:
        """Count a request. Gives 0 if it is allowed, and otherwise the seconds until one will be."""
        if not self._allowance.amount:
            return 0
        key = sha256(client.encode("utf-8", "replace"))[:32]
        if self._shared and time.monotonic() >= self._retry_at:
            try:
                wait = await anyio.to_thread.run_sync(self._count, self._shared, key)
            except StorageError:
                self._note_failure()
            else:
                if self._redis_is_down:
                    self._redis_is_down = False
                    log("redis_restored", message="Rate limits are shared again.")
                return wait
        return self._count(self._local, key)

    def _count(self, limiter: FixedWindowRateLimiter, key: str) -> int:
        if limiter.hit(self._allowance, key):
            return 0
        return max(1, math.ceil(limiter.get_window_stats(self._allowance, key).reset_time - time.time()))

    def _note_failure(self) -> None:
        self._metrics.redis_failures.inc()
        self._retry_at = time.monotonic() + self._retry_seconds
        if not self._redis_is_down:
            self._redis_is_down = True
            log("redis_down", logging.WARNING, message="Until Redis answers, each process keeps its own rate limits.")


def _redis(url: str) -> RedisStorage:
    try:
        return RedisStorage(
            url, wrap_exceptions=True, socket_timeout=_REDIS_SECONDS, socket_connect_timeout=_REDIS_SECONDS
        )
    except ConfigurationError:
        raise InputError("--redis needs the Redis client. Install ask-okf with its `redis` extra.") from None
    except ValueError:
        raise InputError("--redis is not a Redis address. Give one like redis://host:6379.") from None

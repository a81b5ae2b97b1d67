"""Prometheus metrics. Every label has a small, fixed set of values."""

import os

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""Names the folder through which several workers add up their counts."""


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("ask_okf_http_requests", "HTTP requests", ["route", "status"], registry=registry)
        self.calls = Counter("ask_okf_tool_calls", "Tool calls", ["tool", "status"], registry=registry)
        self.seconds = Histogram(
            "ask_okf_tool_seconds",
            "Time to answer a tool call",
            ["tool"],
            buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
            registry=registry,
        )
        self.bytes = Counter("ask_okf_tool_bytes", "Size of tools' results", ["tool"], registry=registry)
        self.redis_failures = Counter("ask_okf_redis_failures", "Failures to reach Redis", registry=registry)

    def exposition(self) -> bytes:
        if SHARED_FOLDER not in os.environ:
            return generate_latest(self._registry)
        MultiProcessCollector(every_worker := CollectorRegistry())  # type: ignore[no-untyped-call]
        return generate_latest(every_worker)

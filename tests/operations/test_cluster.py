import os
import signal
import socket
import time

import pytest
from distributed import Client, LocalCluster
from support import write

from ask_okf import AskOkfError, Store
from ask_okf.demo import MANUAL

PAGES = {
    f"page-{n:02}.md": f"# Page {n}\n\n" + f"## Rule\n\nThe limit for case {n} is £{n}0.\n\n" * 40 for n in range(30)
}


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


def test_a_cluster_gives_the_same_version_as_local_workers(cluster, cli, tmp_path):
    local = Store(tmp_path / "local").build([MANUAL], bundle="demo")
    before = cluster.scheduler.n_tasks
    assert local.version in cli("build", MANUAL, "--bundle", "demo", "--dask", cluster.scheduler_address).out
    assert cluster.scheduler.n_tasks - before >= local.report.files_read


def test_workers_open_neither_the_sources_nor_the_store(cluster, store, tmp_path):
    def watch(folder):
        import sys

        sys.opened = []
        sys.addaudithook(lambda event, given: event == "open" and folder in str(given[0]) and sys.opened.append(given))

    with Client(cluster, set_as_default=False) as client:
        client.run(watch, str(tmp_path))
        store.build([write(tmp_path / "sources", PAGES)], dask=cluster.scheduler_address)
        assert list(client.run(lambda: __import__("sys").opened).values()) == [[], []]


def test_a_lost_worker_costs_a_retry_and_not_the_build(cluster, store, build, tmp_path):
    local = Store(tmp_path / "local").build([write(tmp_path / "sources", PAGES)], bundle="test")
    victims = [worker.pid for worker in cluster.workers.values()]

    def kill_a_worker(_stage, done, _total):
        if done in (3, 12) and victims:
            os.kill(victim := victims.pop(), signal.SIGSTOP)
            time.sleep(0.1)  # so that it dies holding a task
            os.kill(victim, signal.SIGKILL)

    built = build(PAGES, dask=cluster.scheduler_address, progress=kill_a_worker)
    assert not victims and not built.report.skipped and built.version == local.version


def test_an_address_where_no_scheduler_answers_is_named(build, monkeypatch):
    monkeypatch.setattr("ask_okf.workers._CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(AskOkfError, match="No Dask scheduler answers"):
            build(PAGES, dask=f"tcp://127.0.0.1:{closed.getsockname()[1]}")

"""Conversion on a real Dask cluster, and each way in which that can fail."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from clusters import DaskCluster
from harness import gzipped, page, response

import warc2zim
from warc2zim.errors import UsageError
from warc2zim.support import cluster as clustering
from warc2zim.support.cluster import Cluster, ClusterError

RECORDS = [page(f"/{n}", f"<a href='/{n + 1}'>word{n}</a>", f"Page {n}") for n in range(4000)]
RECORDS += [response("/a.css", "a { background: url(/a.bin) }"), response("/a.bin", bytes(99_999))]
WAITING = """import sys, time
from warc2zim.cli import terminal
from warc2zim.support.cluster import Cluster
def wait():
    with Cluster(sys.argv[1]) as cluster:
        futures = [cluster.submit(time.sleep, 1) for _ in range(999)]
        futures[0].result()
        print("running", flush=True)
        futures[-1].result()
sys.exit(terminal.run("job", wait))"""


def contents(zim):
    entries = (
        entry for entry in zim.entries() if entry.path.startswith(("site.test/", "_Replay/"))
    )
    return {entry.path: (entry.title, bytes(entry.get_item().content)) for entry in entries}


def wait_until_idle(cluster):
    """Each test's tasks would take far longer than this to run out by themselves."""
    with cluster.client() as client:
        for _ in range(600):
            if not client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)):
                assert client.submit(abs, -1).result() == 1
                return
            time.sleep(0.1)
    pytest.fail("tasks were left on the cluster")


def test_a_killed_worker_changes_nothing_in_the_book(cluster, convert, tmp_path, monkeypatch):
    stages = []

    def progress(stage, done, total):
        if stage == "writing" and stage not in stages:
            assert done < total
            cluster.kill_worker()
        stages.append(stage)

    monkeypatch.chdir(tmp_path)  # the workers are elsewhere
    monkeypatch.setattr("warc2zim.catalog.batches.MOST_ENTRIES", 256)
    local = contents(convert(RECORDS))
    with cluster.client() as client:
        client.get_task_stream()  # starts the recording
        remote = convert(RECORDS, scheduler=cluster.address, progress=progress, report="r.json")
        assert len(client.get_task_stream()) > 30
    assert contents(remote) == local
    assert list(dict.fromkeys(stages)) == ["reading", "analysing", "writing", "packing"]
    assert remote.search("word77") == ["site.test/77"]


def test_the_command_with_relative_paths(cluster, tmp_path):
    (tmp_path / "in.warc").write_bytes(gzipped(RECORDS[:3]))
    command = [sys.executable, "-m", "warc2zim", "in.warc", "-o", "a.zim"]
    run = subprocess.run(
        [*command, "--scheduler", cluster.address], cwd=tmp_path, capture_output=True, text=True
    )
    assert (run.returncode, "(3 pages)" in run.stdout) == (0, True), run.stderr


def test_stopping_a_conversion_leaves_the_cluster_idle_and_no_files(cluster, tmp_path):
    def interrupt(stage, *_):
        if stage == "writing":
            raise KeyboardInterrupt

    (source := tmp_path / "in.warc").write_bytes(gzipped(RECORDS))
    with pytest.raises(KeyboardInterrupt):
        warc2zim.convert(source, tmp_path / "a.zim", scheduler=cluster.address, progress=interrupt)
    wait_until_idle(cluster)
    assert list(tmp_path.iterdir()) == [source]


def test_ctrl_c_cancels_our_tasks_and_leaves_the_cluster_running(cluster):
    command = [sys.executable, "-c", WAITING, cluster.address]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        assert run.stdout.readline() == "running\n"
        run.send_signal(signal.SIGINT)
        assert run.stderr.read() == "job: interrupted\n"
    wait_until_idle(cluster)


def test_only_dasks_failures_are_kept_out_of_tornados_log(cluster, caplog):
    with Cluster(cluster.address) as executor:
        client = executor.client
        client.loop.add_callback(client.submit, "not a function")
        client.loop.add_callback(int, "the caller's own")
        client.nthreads()  # it runs on that loop, after both
    logged = [record for record in caplog.records if record.name == "tornado.application"]
    assert [record.exc_info[0] for record in logged] == [ValueError]


def test_a_tasks_error_arrives_as_it_is(cluster):
    with Cluster(cluster.address) as executor, pytest.raises(ValueError, match="base 3"):
        assert executor.size == 2
        executor.submit(int, "7", base=3).result()


def test_a_path_that_workers_cannot_see_is_refused(cluster, tmp_path):
    with pytest.raises(ClusterError, match=r"the worker tcp://\S+ cannot see \S+elsewhere;"):
        Cluster(cluster.address, [tmp_path, tmp_path / "elsewhere"])


def test_no_workers_then_other_versions_then_no_scheduler(tmp_path, monkeypatch):
    monkeypatch.setattr(clustering, "WORKER_SECONDS", 0.1)
    edited, older = tmp_path / "edited", tmp_path / "older" / "warc2zim-0.0.1.dist-info"
    shutil.copytree(Path(warc2zim.__file__).parent, edited / "warc2zim")
    (edited / "warc2zim" / "main.py").write_text("")
    older.mkdir(parents=True)
    (older / "METADATA").write_text("Name: warc2zim\nVersion: 0.0.1\n")
    with DaskCluster(tmp_path) as own:
        own.add_workers(0)
        with pytest.raises(ClusterError, match="has no workers"):
            Cluster(own.address)
        for folder, message in [(older.parent, "has warc2zim 0.0.1"), (edited, "another version")]:
            own.add_workers(1, PYTHONPATH=str(folder))
            with pytest.raises(ClusterError, match=message):
                Cluster(own.address)
            own.kill_worker()
        own.add_workers(1)
        with Cluster(own.address) as executor:
            future = executor.submit(time.sleep, 999)
            own.scheduler.kill()
            with pytest.raises(ClusterError, match="lost the connection"):
                future.result()
            with pytest.raises(ClusterError, match="lost the connection"):
                executor.submit(os.getpid).result()


def test_an_address_where_no_scheduler_answers(monkeypatch):
    monkeypatch.setattr(clustering, "CONNECT_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ClusterError, match="no Dask scheduler answers"):
            Cluster(address)
    with pytest.raises(ClusterError, match="no Dask scheduler answers"):
        Cluster(address)
    with pytest.raises(UsageError, match="such as tcp://"):
        Cluster("http://127.0.0.1/")


def test_dask_is_not_loaded_without_a_scheduler(tmp_path):
    (tmp_path / "dask.py").write_text("import os; os._exit(9)")
    (tmp_path / "in.warc").write_bytes(gzipped(RECORDS[:3]))
    command = [sys.executable, "-m", "warc2zim", "in.warc", "-o", "a.zim", "--workers", "2"]
    subprocess.run(command, cwd=tmp_path, check=True)

"""What the child process of `convert` does: find workers, check the options and build."""

import gc
import os
import time
from pathlib import Path

from warc2zim.conversion.options import Options, as_paths
from warc2zim.conversion.report import Report
from warc2zim.errors import InputError
from warc2zim.support.child import is_child, tell
from warc2zim.support.progress import Progress
from warc2zim.support.workers import InThisProcess, Pool, is_small_job

_PROGRESS_SECONDS = 0.1
_WORKERS_NEED = ("warc2zim.catalog.scan", "warc2zim.zim.render")


def build_here(options: Options, scratch: Path, progress: Progress) -> tuple[Path, Report]:
    """Start the workers, then load the libraries, check the options and build the ZIM."""
    with _pool_for(options, scratch) as pool:
        from warc2zim.conversion.build import build
        from warc2zim.conversion.settings import check
        from warc2zim.sources.codings import DamageError

        gc.freeze()  # or the collector would walk these modules again and again
        settings = check(options)
        try:
            return build(settings, scratch, pool, progress)
        except DamageError as error:  # each body was read whole before it entered the catalog
            latest = max(settings.inputs, key=os.path.getmtime)
            raise InputError(f"{latest}: changed while it was being read") from error


def _pool_for(options: Options, scratch: Path) -> Pool:
    inputs, size = as_paths(options.inputs), options.worker_count()
    if options.scheduler:
        from warc2zim.support.cluster import Cluster

        # A pipe is copied to the scratch folder, and a missing input is refused later.
        stored = [path for path in inputs if path.is_file() or path.is_dir()]
        cluster = Cluster(options.scheduler, [*stored, scratch])
        return Pool(cluster.size, scratch, cluster)
    if options.workers is None and is_small_job(inputs):
        return Pool(1, scratch, InThisProcess())
    from warc2zim.support.processes import Processes

    return Pool(size, scratch, Processes(size, _WORKERS_NEED, may_fork=is_child()))


class ProgressSender:
    """Sends progress to the parent, a few times a second and at the end of each stage."""

    def __init__(self) -> None:
        self._due = 0.0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if done == total or time.monotonic() > self._due:
            self._due = time.monotonic() + _PROGRESS_SECONDS
            tell(stage, done, total)

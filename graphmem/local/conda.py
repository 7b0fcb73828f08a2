"""Packages from conda-forge, by name. rattler is heavy, so import this module only to fetch."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor

import rattler
from rattler.package_streaming import download_and_extract

from graphmem.core.errors import SetupError
from graphmem.local.fetch import Job, one_line
from graphmem.local.mirrors import channel_location

CHANNEL = "conda-forge"


def install(specs: list[str], job: Job) -> None:
    """Install packages and their dependencies."""
    channel = channel_location(CHANNEL)

    async def work() -> None:
        client, gateway = _connect(job)
        job.report("reading the package index")
        records = await rattler.solve(
            [channel], specs, gateway=gateway, virtual_packages=rattler.VirtualPackage.detect()
        )
        size = sum(record.size or 0 for record in records)
        await rattler.install(
            records,
            job.staging,
            alternative_target_prefix=job.target,
            cache_dir=job.downloads / "packages",
            client=client,
            execute_link_scripts=False,
            # The protocol's own methods do nothing, which is right for the events that we do not show.
            reporter=_Downloads(size, job.report),  # type: ignore[abstract]
        )

    _run(", ".join(specs), work())


def unpack(spec: str, job: Job) -> None:
    """Unpack one package, without its dependencies."""
    channel = channel_location(CHANNEL)

    async def work() -> None:
        client, gateway = _connect(job)
        job.report("reading the package index")
        found = await gateway.query([channel], [rattler.Subdir.current(), "noarch"], [spec], recursive=False)
        records = [record for source in found for record in source]
        if not records:
            raise LookupError("the channel has no such package")
        newest = max(records, key=lambda record: (record.version, record.build_number))
        job.report(f"downloading {(newest.size or 0) / 1e6:.0f} MB")
        sha256, _ = await download_and_extract(client, newest.url, job.staging, newest.sha256)
        # rattler is given the checksum, but does not compare it.
        if newest.sha256 and sha256 != newest.sha256:
            raise ValueError("the download does not match its checksum")

    _run(spec, work())


def _connect(job: Job) -> tuple[rattler.Client, rattler.Gateway]:
    # Mirrors, proxies and certificates come from the files that rattler's tools and pixi share.
    config = rattler.Config.load_from_default_locations("pixi")
    client = rattler.Client.from_config(config)
    return client, rattler.Gateway.from_config(config, job.downloads / "index", client)


def _run(spec: str, work: Coroutine[None, None, None]) -> None:
    # On a thread of its own, because the caller's may already run an event loop (Jupyter does).
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    try:
        with ThreadPoolExecutor(1) as pool:
            try:
                pool.submit(loop.run_until_complete, task).result()
            finally:
                loop.call_soon_threadsafe(task.cancel)
    except Exception as error:  # rattler's errors share no base class.
        raise SetupError(
            f"Could not fetch {spec} from {CHANNEL}: {one_line(error)}. "
            "Check the network and try again, or name a mirror in ~/.condarc or CONDA_CHANNEL_ALIAS."
        ) from error
    finally:
        loop.close()


class _Downloads(rattler.InstallerReporter):
    """Adds up the bytes of downloads that run side by side."""

    def __init__(self, total: int, report: Callable[[str], None]) -> None:
        self._total = total
        self._report = report
        self._received: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:  # noqa: ARG002
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:  # noqa: ARG002
        self._received[download_idx] = progress
        self._report(f"{sum(self._received.values()) / 1e6:.0f} of {self._total / 1e6:.0f} MB")

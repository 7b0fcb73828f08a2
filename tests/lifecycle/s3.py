"""SeaweedFS from conda-forge, as an S3 server on loopback."""

import json
import secrets
import subprocess
from contextlib import contextmanager

import s3fs
from tenacity import Retrying, stop_after_delay, wait_fixed

from graphmem.local import conda, ports
from graphmem.local.fetch import fetch_once

_LISTENERS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]


@contextmanager
def s3_server(folder):
    """Yields a client with the bucket "memories", and fsspec's options."""
    weed = (
        fetch_once("seaweedfs-4", "SeaweedFS", lambda job: conda.install(["seaweedfs=4"], job))
        / "bin"
        / "weed"
    )
    key, secret = secrets.token_hex(8), secrets.token_hex(16)
    identity = {
        "name": "test",
        "credentials": [{"accessKey": key, "secretKey": secret}],
        "actions": ["Admin"],
    }
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    free = set()
    while len(free) < len(_LISTENERS):
        free.add(ports.free_port())
    port = dict(zip(_LISTENERS, free, strict=True))
    flags = {"ip": "127.0.0.1", "ip.bind": "127.0.0.1", "dir": folder, "master.telemetry": "false", **port}
    flags |= {
        "s3": "true",
        "s3.config": folder / "s3.json",
        "s3.port.iceberg": 0,
        "master.volumeSizeLimitMB": 16,
    }
    options = {"key": key, "secret": secret, "endpoint_url": f"http://127.0.0.1:{port['s3.port']}"}
    command = [weed, "server", *(f"-{name}={value}" for name, value in flags.items())]
    with (
        (folder / "weed.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process,
    ):
        try:
            files = s3fs.S3FileSystem(use_listings_cache=False, **options)
            Retrying(stop=stop_after_delay(90), wait=wait_fixed(0.3), reraise=True)(
                files.makedirs, "memories", exist_ok=True
            )
            yield files, options
        finally:
            process.kill()

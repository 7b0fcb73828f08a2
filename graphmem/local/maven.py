"""Jars by their Maven coordinates. Maven does the fetching, so the user's settings.xml applies."""

import hashlib
import re
import shutil
import ssl
import struct
import subprocess
from pathlib import Path

from graphmem.core.errors import SetupError
from graphmem.local.fetch import Job, fetch_once, one_line
from graphmem.local.java import java_environment

_COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>graphmem</groupId><artifactId>runtime</artifactId><version>1</version><packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version></dependency>
  </dependencies>
</project>
"""


def jars(group: str, artifact: str, version: str, *, title: str, java_home: Path) -> Path:
    """A folder with an artifact's jar and all that it needs to run.

    conda-forge's Maven goes first, on `java_home`: the 3.8 that distributions ship takes three times as long.
    The machine's own may have certificates or a way out that it lacks.
    """

    def fill(job: Job) -> None:
        pom = _POM.format(group=group, artifact=artifact, version=version)
        (job.staging / "pom.xml").write_text(pom, encoding="utf-8")
        environment = java_environment()
        environment["MAVEN_OPTS"] = f"-XX:TieredStopAtLevel=1 {environment.get('MAVEN_OPTS', '')}"
        options = f"{_trust_options(job.staging)} {environment['MAVEN_OPTS']}"
        ours = environment | {"JAVA_HOME": str(java_home), "MAVEN_OPTS": options}
        installed = shutil.which("mvn")
        try:
            _copy_dependencies([_conda_maven(), *_settings_of(installed)], ours, job, title)
        except SetupError:
            if installed is None:
                raise
            _copy_dependencies([installed], environment, job, title)

    return fetch_once(f"{artifact}-{version}", title, fill) / "lib"


def _conda_maven() -> str:
    def fill(job: Job) -> None:
        from graphmem.local import conda

        conda.unpack("maven 3.9.*", job)

    folder = fetch_once("maven-3.9", "Maven", fill)
    # On Windows it is Library/bin/mvn.cmd.
    for script in (*folder.glob("**/maven/bin/mvn"), *folder.glob("**/bin/mvn.cmd")):
        if mvn := shutil.which("mvn", path=script.parent):
            return mvn
    raise SetupError(f"There is no mvn that can be run in {folder}. Install Maven and put it on PATH.")


def _settings_of(mvn: str | None) -> list[str]:
    """An installed Maven's own settings may name the machine's mirror."""
    found = Path(mvn).resolve().parent.parent.glob("conf/settings.xml") if mvn else ()
    return [word for file in found for word in ("--global-settings", str(file))]


def _copy_dependencies(mvn: list[str], environment: dict[str, str], job: Job, title: str) -> None:
    command = [
        *mvn,
        "--batch-mode",
        "--strict-checksums",
        "--update-snapshots",  # Or Maven would remember a failed download for a day.
        f"-Dmaven.repo.local={job.downloads}",
        # There are 700 small files, which it would otherwise fetch largely one by one.
        "-Daether.dependencyCollector.impl=bf",
        "-Daether.dependencyCollector.bf.threads=16",
        "-Dmaven.artifact.threads=16",
        "-DincludeScope=runtime",
        "-DoutputDirectory=lib",
        _COPY_GOAL,
    ]
    output: list[str] = []
    files = 0
    with subprocess.Popen(
        command,
        cwd=job.staging,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as maven:
        try:
            for line in maven.stdout or ():
                output.append(re.sub(r"\x1b\[[0-9;]*m", "", line))
                if "Downloaded from" in line:
                    files += 1
                    job.report(f"{files} files")
        except BaseException:
            maven.kill()
            raise
    if maven.returncode:
        log = job.downloads / "maven.log"
        log.write_text("".join(output), encoding="utf-8")
        text = "".join(output)
        errors = (text.partition("[ERROR]")[2] or text).replace("[ERROR]", "").partition("-> [Help")[0]
        cause = one_line(errors, limit=600)
        raise SetupError(
            f"Could not fetch {title} with Maven: {cause}. Check the network and try again, "
            f"or name a mirror or proxy in ~/.m2/settings.xml. The log is {log}."
        )


def _trust_options(folder: Path) -> str:
    """Make Java trust what Python trusts, or a fetched JDK fails behind a proxy with its own certificate."""
    certificates = ssl.create_default_context().get_ca_certs(binary_form=True)
    if not certificates:
        return ""
    # The JKS format, written here because keytool takes one certificate for each start of a JVM.
    store = struct.pack(">III", 0xFEEDFEED, 2, len(certificates))
    for number, der in enumerate(certificates):
        store += struct.pack(">IH4sQH5sI", 2, 4, b"%04d" % number, 0, 5, b"X.509", len(der)) + der
    digest = hashlib.sha1("changeit".encode("utf-16-be") + b"Mighty Aphrodite" + store, usedforsecurity=False)
    (folder / "trust.jks").write_bytes(store + digest.digest())
    # Relative to Maven's working folder, because MAVEN_OPTS is split at spaces.
    return "-Djavax.net.ssl.trustStore=trust.jks"

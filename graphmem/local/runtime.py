"""A release of Neo4j Community: its jars, its settings and the command lines that run it."""

import os
import re
import subprocess
from dataclasses import dataclass

from graphmem.core.errors import InvalidInput, SetupError
from graphmem.local import class_archive, maven
from graphmem.local.fetch import one_line
from graphmem.local.files import write_private
from graphmem.local.folders import cache_dir
from graphmem.local.home import HOST, Home
from graphmem.local.java import java_environment, java_home

NEO4J_VERSION = "2026.08.1"
DEFAULT_HEAP = "640m"
DEFAULT_PAGE_CACHE = "384m"

# Left alone, Neo4j reports usage, announces itself on the network and lets Cypher fetch URLs.
_SETTINGS = {
    "server.default_listen_address": HOST,
    "server.http.enabled": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
    # Planning one of our statements takes far longer than running it.
    "internal.cypher.use_parameter_size": "false",
}
_OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
# These could add an agent, a debug port or a second garbage collector, or point at another Neo4j.
_FOREIGN_VARIABLES = ("NEO4J_", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")


@dataclass(frozen=True)
class Release:
    java_majors: tuple[int, ...]
    main_class: str
    settings: dict[str, str]
    """What only this release knows. An unknown setting stops start-up."""


RELEASES = {
    NEO4J_VERSION: Release(
        (21, 25),
        "org.neo4j.server.Neo4jCommunity",
        {
            "dbms.fleet_manager.enabled": "false",
            "server.fleet_discovery.enabled": "false",
            "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
            # Each commit adds a segment, and a search pays for every one. Neo4j lets 50 pile up.
            "internal.dbms.index.vector.standard_merge_factor": "4",
        },
    ),
    "5.26.30": Release((17, 21), "org.neo4j.server.CommunityEntryPoint", {}),
}


class Runtime:
    """Neo4j, ready to run. Making one fetches whatever the cache lacks."""

    def __init__(self, version: str) -> None:
        self._release = RELEASES[version]
        self._heap, self._page_cache = memory_sizes()
        java = java_home(self._release.java_majors)
        lib = maven.jars("org.neo4j", "neo4j", version, title=f"Neo4j {version}", java_home=java)
        self._archive = class_archive.name_for(java, lib)
        self._java = [
            str(java / "bin" / "java"),
            *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED_PACKAGES),
            "--enable-native-access=ALL-UNNAMED",
            "--add-modules=jdk.incubator.vector",
            # The smallest footprint, and no background threads to compete with the embedder for cores.
            "-XX:+UseSerialGC",
            "-Dfile.encoding=UTF-8",
            "-cp",
            str(lib / "*"),
        ]

    def configure(self, home: Home, port: int) -> None:
        settings = {
            **_SETTINGS,
            **self._release.settings,
            "server.bolt.listen_address": f"{HOST}:{port}",
            "server.bolt.advertised_address": f"{HOST}:{port}",
            # Long enough to spare the planner, and short enough that a plan made for an empty store goes.
            "dbms.cypher.min_replan_interval": os.environ.get("GRAPHMEM_REPLAN_INTERVAL") or "1m",
            "server.memory.pagecache.size": self._page_cache,
        }
        lines = [f"{name}={value}\n" for name, value in settings.items()]
        write_private(home.settings, "".join(["# graphmem rewrites this file at every start.\n", *lines]))

    def set_initial_password(self, home: Home, password: str) -> None:
        arguments = home.run / "arguments"  # In a file, to stay out of the process list.
        write_private(arguments, f"dbms set-initial-password {password}\n")
        try:
            done = subprocess.run(
                [
                    *self._java,
                    *class_archive.reading(self._archive),
                    "-XX:TieredStopAtLevel=1",
                    "org.neo4j.cli.AdminTool",
                    "@run/arguments",
                ],
                cwd=home.folder,
                env={**server_environment(), "NEO4J_HOME": str(home.folder)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
        finally:
            arguments.unlink(missing_ok=True)
        if done.returncode:
            output = done.stdout.replace(password, "…")
            write_private(home.log, output)
            raise SetupError(f"Could not set Neo4j's password: {one_line(output)}. See the log, {home.log}.")

    def command(self, home: Home) -> list[str]:
        return [
            *self._java,
            *(class_archive.reading(self._archive) or class_archive.listing(home, self._archive, self._java)),
            f"-Xmx{self._heap}",
            # A client restarts a dead server, but could do nothing for a wedged one.
            "-XX:+ExitOnOutOfMemoryError",
            *os.environ.get("GRAPHMEM_JAVA_OPTIONS", "").split(),
            home.marker(),
            self._release.main_class,
            f"--home-dir={home.folder}",
            f"--config-dir={home.settings.parent}",
            "--console-mode",
        ]


def server_environment() -> dict[str, str]:
    kept = {
        name: value for name, value in java_environment().items() if not name.startswith(_FOREIGN_VARIABLES)
    }
    # glibc otherwise keeps eight pools of freed memory for each core.
    return {"MALLOC_ARENA_MAX": "2", **kept, "GRAPHMEM_CACHE": str(cache_dir())}


def memory_sizes() -> tuple[str, str]:
    return _size("GRAPHMEM_HEAP", DEFAULT_HEAP), _size("GRAPHMEM_PAGE_CACHE", DEFAULT_PAGE_CACHE)


def _size(variable: str, default: str) -> str:
    size = os.environ.get(variable, "").strip() or default
    match = re.fullmatch(r"([1-9][0-9]*) ?([mg])(?:i?b)?", size.lower())
    if not match:
        raise InvalidInput(f"{variable} is {size!r}, which is not a size. Use one like {default} or 2g.")
    return match[1] + match[2]

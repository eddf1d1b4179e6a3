"""A throwaway PostgreSQL with pgvector, from the programs in $WEIR_TEST_POSTGRES."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support import HOST, PATIENCE_S, free_ports

PROGRAMS = os.environ.get("WEIR_TEST_POSTGRES", "")
AS_ROOT = os.geteuid() == 0
# PostgreSQL refuses to run as root.
UNPRIVILEGED = {"user": "nobody", "group": 65534, "extra_groups": []} if AS_ROOT else {}


@dataclass(frozen=True)
class Postgres:
    folder: Path
    port: int

    def settings(self) -> dict[str, str]:
        return {"url": f"postgresql://{HOST}:{self.port}/postgres", "username": "admin"}

    def start(self) -> None:
        options = f"--port={self.port} --listen_addresses={HOST} --unix_socket_directories= --fsync=off"
        self.run("pg_ctl", "start", "-D", "data", "--log=log", "-o", options)

    def stop(self) -> None:
        self.run("pg_ctl", "stop", "-D", "data", "--mode=fast")

    def count(self, table: str) -> int:
        """0 until Weir has made the table."""
        exists = self.select(f"to_regclass('{table}')")
        return int(self.select(f"count(*) from {table}")) if exists else 0

    def select(self, what: str) -> str:
        return self.run("psql", "-XAt", "-h", HOST, "-p", str(self.port), "-c", f"select {what}", "postgres", "admin")

    def run(self, program: str, *arguments: str) -> str:
        command = [Path(PROGRAMS, program), *arguments]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE_S, **UNPRIVILEGED
        )
        if done.returncode != 0:
            raise AssertionError(f"{program} ended with {done.returncode}:\n{done.stderr}")
        return done.stdout.strip()


@contextmanager
def postgres() -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory(prefix="weir-postgres-") as folder:
        if AS_ROOT:
            shutil.chown(folder, "nobody")
        server = Postgres(Path(folder), *free_ports(1))
        server.run("initdb", "-D", "data", "--username=admin", "--auth=trust", "--no-locale", "-E", "UTF8", "--no-sync")
        server.start()
        try:
            yield server
        finally:
            if (server.folder / "data" / "postmaster.pid").exists():
                server.stop()

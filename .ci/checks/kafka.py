"""Kafka as a user has it: the `kcat` client, and an Apache Kafka broker in its own process."""

import json
import os
import socket
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support import HOST, PATIENCE_S, ROOT, Json, Process, free_ports, parse, parse_lines


@dataclass(frozen=True)
class Record:
    key: str | None
    headers: dict[str, str]
    value: Json


@dataclass(frozen=True)
class Kcat:
    address: str

    def produce(self, topic: str, value: bytes, key: str | None = None, headers: Mapping[str, str] = {}) -> None:
        options = [] if key is None else ["-k", key]
        for name, text in headers.items():
            options += ["-H", f"{name}={text}"]
        self._run("-P", "-t", topic, *options, stdin=value + b"\n")

    def read(self, topic: str) -> list[Record]:
        """Everything that is committed so far."""
        options = ["-X", "isolation.level=read_committed", "-X", "fetch.wait.max.ms=20"]
        records = []
        for row in parse_lines(self._run("-C", "-t", topic, "-e", "-J", *options)):
            flat = row.get("headers", [])
            records.append(Record(row["key"], dict(zip(flat[::2], flat[1::2])), parse(row["payload"])))
        return records

    def partitions(self, topic: str) -> int:
        return len(json.loads(self._run("-L", "-t", topic, "-J"))["topics"][0]["partitions"])

    def _run(self, *options: str, stdin: bytes = b"") -> bytes:
        return run(["kcat", "-b", self.address, *options], stdin)


def run(command: list[str], stdin: bytes = b"") -> bytes:
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=PATIENCE_S)
    if done.returncode != 0:
        raise AssertionError(f"{command} ended with status {done.returncode}:\n{done.stderr.decode(errors='replace')}")
    return done.stdout


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def separate_broker(folder: Path, protocol: str = "PLAINTEXT", more: Mapping[str, object] = {}) -> Iterator[str]:
    """Gives the address of a broker that keeps Kafka's defaults, except where one node cannot."""
    port, controller = free_ports(2)
    settings = {
        "process.roles": "broker,controller",
        "node.id": 1,
        "log.dirs": folder / "broker",
        "listeners": f"{protocol}://{HOST}:{port},CONTROLLER://{HOST}:{controller}",
        "controller.listener.names": "CONTROLLER",
        "controller.quorum.voters": f"1@{HOST}:{controller}",
        "offsets.topic.replication.factor": 1,
        "transaction.state.log.replication.factor": 1,
        "transaction.state.log.min.isr": 1,
        **more,
    }
    properties = folder / "broker.properties"
    properties.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    # Logback's default level is debug, which slows the broker and buries the reason for a failure.
    logging = folder / "logback.xml"
    logging.write_text(
        '<configuration><appender name="out" class="ch.qos.logback.core.ConsoleAppender">'
        "<encoder><pattern>%level %logger %msg%n</pattern></encoder></appender>"
        '<root level="warn"><appender-ref ref="out"/></root></configuration>'
    )
    home = os.environ.get("JAVA_HOME")
    java = [f"{home}/bin/java" if home else "java", f"-Dlogback.configurationFile={logging}"]
    java += ["-Xmx1g", "-cp", f"{ROOT}/app/target/lib/*"]
    run([*java, "kafka.tools.StorageTool", "format", "--cluster-id", "weir-checks-clusterAAA", "-c", str(properties)])
    with Process("broker", folder, [*java, "kafka.Kafka", properties]) as broker:
        broker.wait_for("its port", lambda: is_listening(port))
        yield f"{HOST}:{port}"

"""What the checks share: folders, ports, processes, a stub provider and `weir run`."""

import json
import os
import re
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
WEIR = ROOT / "weir"
HOST = "127.0.0.1"
# Only there to end a hang, so it is far above what a busy machine needs.
PATIENCE_S = 120
LOG_NOISE = re.compile(r"\b(TRACE|DEBUG|INFO|WARN|WARNING|ERROR)\b|SLF4J|log4j|org\.apache\.|^\s+at ", re.MULTILINE)

Json = dict[str, Any]


class Check(unittest.TestCase):
    """Checks that share one set-up, in a folder that goes when they end."""

    folder: Path
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="weir-check-")))

    def assert_has(self, record: Json, **expected: object) -> None:
        self.assertEqual({field: record.get(field) for field in expected}, expected, record)


def parse(text: str) -> Any:
    return json.loads(text, parse_float=Decimal)


def parse_lines(data: bytes) -> list[Json]:
    return [parse(line.decode()) for line in data.splitlines() if line.strip()]


def write_config(folder: Path, config: Json) -> None:
    # JSON is YAML, and the standard library writes only the former.
    (folder / "weir.yaml").write_text(json.dumps(config, indent=1, default=float))


def free_ports(count: int) -> list[int]:
    """Holds them all at once, so that they differ."""
    with ExitStack() as held:
        return [held.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


def http_status(port: int, path: str) -> int | None:
    """None while nothing answers."""
    connection = HTTPConnection(HOST, port, timeout=PATIENCE_S)
    try:
        connection.request("GET", path)
        return connection.getresponse().status
    except (OSError, HTTPException):
        return None
    finally:
        connection.close()


class Process:
    """A server, with its output in files so that it never blocks on a pipe."""

    def __init__(self, name: str, folder: Path, command: Sequence[str | Path], **environment: str) -> None:
        self.name = name
        self.stdout, self.stderr = folder / f"{name}.out", folder / f"{name}.err"
        with self.stdout.open("wb") as out, self.stderr.open("wb") as err:
            self._child = subprocess.Popen(
                command, cwd=folder, env=os.environ | environment, stdin=subprocess.DEVNULL, stdout=out, stderr=err
            )

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def output(self) -> str:
        return self.stdout.read_text(errors="replace") + self.stderr.read_text(errors="replace")

    def wait_for(self, what: str, holds: Callable[[], object], patience_s: int = PATIENCE_S) -> None:
        deadline = time.monotonic() + patience_s
        while not holds():
            status = self._child.poll()
            if status is not None or time.monotonic() > deadline:
                state = "still runs" if status is None else f"ended with status {status}"
                raise AssertionError(f"Gave up waiting for {what}. {self.name} {state}:\n{self.output()[-4000:]}")
            time.sleep(0.2)

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()

    def stop(self) -> int:
        """Sends SIGTERM and gives the exit status, which is negative if it took a kill."""
        self._child.terminate()
        try:
            return self._child.wait(PATIENCE_S)
        except subprocess.TimeoutExpired:
            self._child.kill()
            return self._child.wait()


@contextmanager
def serving(folder: Path, config: Json, **environment: str) -> Iterator[Process]:
    """`weir serve`, once it takes work."""
    write_config(folder, config)
    with Process("weir", folder, [WEIR, "serve"], **environment) as server:
        server.wait_for("its ready line", lambda: "Weir is ready" in server.output())
        yield server


def weir(folder: Path, *arguments: str, stdin: bytes = b"", status: int = 0) -> subprocess.CompletedProcess[bytes]:
    """One command, which must end with that status."""
    done = subprocess.run([WEIR, *arguments], cwd=folder, input=stdin, capture_output=True, timeout=PATIENCE_S)
    if done.returncode != status:
        raise AssertionError(f"weir {' '.join(arguments)} ended with {done.returncode}:\n{done.stderr.decode()}")
    return done


def one_task(base_url: str, **task: object) -> Json:
    """The part of a configuration that has one model and the task `t`."""
    return {
        "providers": {"stub": {"base_url": base_url}},
        "models": {"m": {"provider": "stub"}},
        "tasks": {"t": {"models": ["m"], **task}},
    }


def last_words(request: Json) -> str:
    return request["messages"][-1]["content"]


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: str

    @staticmethod
    def saying(text: str) -> "Reply":
        """A finished answer in the OpenAI dialect."""
        return Reply.of("stop", content=text)

    @staticmethod
    def of(finish_reason: str, **message: object) -> "Reply":
        choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", **message}}
        body = {"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 3}}
        return Reply(200, {"content-type": "application/json"}, json.dumps(body))


@contextmanager
def stub_provider(answer: Callable[[str, Json], Reply]) -> Iterator[str]:
    """Serves `answer(path, request)` on loopback, and gives the base URL."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def log_message(self, *_: object) -> None:
            pass

        def do_POST(self) -> None:
            reply = answer(self.path, json.loads(self.rfile.read(int(self.headers["content-length"]))))
            body = reply.body.encode()
            # `send_response` would add a date header beside a recorded one.
            self.send_response_only(reply.status)
            for name, value in {**reply.headers, "content-length": str(len(body))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    class Server(ThreadingHTTPServer):
        # Weir connects for every row at once, and an overflowing backlog would look like a network fault.
        request_queue_size = 1024

    with Server((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}"
        finally:
            server.shutdown()


@dataclass(frozen=True)
class Run:
    status: int
    results: dict[str, Json]
    stdout: str
    stderr: str


def weir_run(folder: Path, config: Json, requests: Sequence[Json], **environment: str) -> Run:
    """Fails unless every request gets one result, in input order."""
    write_config(folder, config)
    (folder / "requests.jsonl").write_text("".join(json.dumps(request) + "\n" for request in requests))
    done = subprocess.run(
        [WEIR, "run", "requests.jsonl"],
        cwd=folder,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=PATIENCE_S,
    )
    results = parse_lines(done.stdout)
    ids = [result["request_id"] for result in results]
    if ids != [request["request_id"] for request in requests]:
        raise AssertionError(f"run ended with status {done.returncode} and results for {ids}:\n{done.stderr.decode()}")
    return Run(done.returncode, dict(zip(ids, results)), done.stdout.decode(), done.stderr.decode())


def outcomes(result: Json) -> list[tuple[str, str]]:
    return [(attempt["kind"], attempt["outcome"]) for attempt in result["attempts"]]

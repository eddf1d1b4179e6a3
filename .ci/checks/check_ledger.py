"""The ledger's totals against the topics', after kills and an outage of its database."""

import json
import sqlite3
import time
import unittest
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

import httpx

from kafka import Kcat, separate_broker
from postgres import PROGRAMS, postgres
from support import HOST, PATIENCE_S, Check, Json, Process, Reply
from support import free_ports, one_task, parse_lines, serving, stub_provider, weir

ROUND = 600
TOTALS = (
    "count(*) from {0}executions",
    "count(*) from {0}executions where status = 'success'",
    "count(*) from {0}attempts",
    "sum(cost) from {0}executions",
    "sum(cost) from {0}attempts",
    "count(*) from {0}cases where is_open",
    "count(*) from {0}dead_letters",
)


def provider(path: str, request: Json) -> Reply:
    number = int(request["messages"][0]["content"].split()[0])
    if number % 17 == 0:
        return Reply(401, {}, '{"error": {"message": "a NUL: \\u0000"}}')
    wrong = number % 13 == 0 or (number % 5 == 0 and len(request["messages"]) == 1)
    return Reply.saying("wrong secret \0" if wrong else "right secret")


class Totals(Check):
    kcat: Kcat
    config: Json
    sent = 0

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.kcat = Kcat(cls.enterClassContext(separate_broker(cls.folder)))
        cls.config = one_task(cls.enterClassContext(stub_provider(provider)), rules=["output.startsWith('right')"])
        cls.config["models"]["m"] |= {"price": {"input": 3, "output": 15}, "limits": {"concurrency": 100}}

    def serve(self, name: str, prefix: str, **more: Json) -> tuple[Process, Path]:
        (port,) = free_ports(1)
        self.http = self.enterContext(httpx.Client(base_url=f"http://{HOST}:{port}/v1", timeout=PATIENCE_S))
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        kafka = {"bootstrap_servers": self.kcat.address, "topic_prefix": prefix}
        return self.enterContext(serving(folder, self.config | {"kafka": kafka, "http": {"port": port}} | more)), folder

    def send(self, prefix: str) -> None:
        numbers = range(self.sent, self.sent + ROUND)
        rows = "\n".join(json.dumps({"request_id": f"r{number}", "input": f"{number} secret"}) for number in numbers)
        self.kcat.produce(f"{prefix}requests", rows.encode())
        self.sent += ROUND

    def await_results(self, server: Process, prefix: str) -> None:
        server.wait_for("every result", lambda: len(self.kcat.read(f"{prefix}results")) == self.sent)

    def go_through(self, prefix: str, outage: Callable[[Path], AbstractContextManager[None]], **more: Json) -> Path:
        """The first instance is killed while its ledger is in the middle of a round, and the next meets an outage."""
        server, folder = self.serve(prefix, prefix, **more)
        self.send(prefix)
        self.await_results(server, prefix)
        self.send(prefix)
        time.sleep(1)
        server.kill()
        server, folder = self.serve(prefix, prefix, **more)
        self.send(prefix)
        with outage(folder):
            self.send(prefix)
            self.await_results(server, prefix)
            self.assertEqual(self.http.get("/report").status_code, 503)
        server.wait_for("the ledger", lambda: all(self.http.get(path).is_success for path in ("/report", "/dlq")))
        self.http.get("/triage").raise_for_status()
        return folder

    def assert_totals(self, prefix: str, folder: Path, select: Callable[[str], object], schema: str) -> None:
        results = [record.value for record in self.kcat.read(f"{prefix}results")]
        statuses = Counter(result["status"] for result in results)
        attempts = sum(len(result["attempts"]) for result in results)
        cost = int(sum(result["cost_usd"] for result in results) * 10**9)
        self.assertEqual(set(statuses), {"success", "triage", "failed"})
        self.assertEqual(
            [int(str(select(total.format(schema)))) for total in TOTALS],
            [self.sent, statuses["success"], attempts, cost, cost, statuses["triage"], statuses["failed"]],
        )
        (report,) = parse_lines(weir(folder, "report", "--json").stdout)
        spent = sum(result["cost_usd"] for result in results if result["final"])
        self.assert_has(report, accepted=self.sent, verdicts=statuses, attempts=attempts, cost_usd=spent)
        self.assertIn("the first attempt passes only", weir(folder, "report").stdout.decode())

    def test_on_sqlite(self) -> None:
        def connect(folder: Path) -> sqlite3.Connection:
            (file,) = (folder / ".weir").glob("ledger-*.sqlite")
            return sqlite3.connect(file, timeout=PATIENCE_S, isolation_level=None)

        @contextmanager
        def locked(folder: Path) -> Iterator[None]:
            with closing(connect(folder)) as holder:
                holder.execute("begin exclusive")
                yield

        folder = self.go_through("file.", locked)
        with closing(connect(folder)) as ledger:
            self.assert_totals("file.", folder, lambda what: ledger.execute(f"select {what}").fetchone()[0], "")

    @unittest.skipUnless(PROGRAMS, "WEIR_TEST_POSTGRES names no folder of PostgreSQL's programs")
    def test_on_postgresql_with_no_payloads(self) -> None:
        database = self.enterContext(postgres())

        @contextmanager
        def crashed(_: Path) -> Iterator[None]:
            database.run("pg_ctl", "stop", "-D", "data", "--mode=immediate")
            yield
            database.start()

        folder = self.go_through("shared.", crashed, ledger=database.settings() | {"payloads": False})
        self.assert_totals("shared.", folder, database.select, "shared.")

        self.http.post("/requests/r1/feedback", json={"score": -1, "comment": "secret"}).raise_for_status()
        self.assertEqual(self.http.get("/requests/r1").json()["raw_output"], "right secret")
        self.assertIn("secret", self.http.get("/triage?limit=1").json()["data"][0]["input"])
        (found,) = self.http.get("/executions?id=r17&status=failed").json()["data"]
        self.assert_has(found, failure_reason="auth", trigger="topic")
        self.assertEqual(self.http.get("/overview").json()["total"]["accepted"], self.sent)
        self.assertEqual(self.http.get("/requests/r1/story").json()["data"][0]["feedback"]["score"], -1)
        dump = database.run("pg_dump", "-h", HOST, "-p", str(database.port), "-U", "admin", "postgres")
        self.assertIn("r17", dump)
        self.assertNotIn("secret", dump)

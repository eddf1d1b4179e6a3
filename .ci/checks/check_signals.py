"""Metrics, logs, traces and alerts of a real `serve`, and the files of `monitoring/` against them."""

import json
import re
import subprocess
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
from support import HOST, PATIENCE_S, ROOT, Check, Json, Process, Reply
from support import free_ports, last_words, serving, stub_provider

RULES = ROOT / "monitoring/prometheus-rules.yaml"
RULE_TESTS = ROOT / "monitoring/prometheus-rules.test.yaml"
DASHBOARD = ROOT / "monitoring/grafana-dashboard.json"
TRACE, PARENT = "5c1e0a7d93b24f68a1d07e3b9c42f615", "7b3d91e0a4c2685f"
PRIVATE, COLLECTOR_KEY = "private-words", "collector-key"
TOKENS = [
    {"token": "admin-token-0123456789", "role": "admin"},
    {"token": "observe-token-0123456789", "role": "observe"},
    {"token": "submit-token-0123456789", "role": "submit"},
    {"token": "tenant-token-0123456789", "role": "admin", "tenant": "acme"},
]
ADMIN, OBSERVER, SUBMITTER, TENANT = ({"authorization": f"Bearer {each['token']}"} for each in TOKENS)
# A small young generation, so that there has been a collection to report.
JAVA_OPTS = "-Xmn32m -XX:TieredStopAtLevel=1"

Post = tuple[str, str | None, bytes]


@contextmanager
def receiver(posts: list[Post]) -> Iterator[str]:
    """Keeps the path, key and body of each post."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            pass

        def do_POST(self) -> None:
            posts.append((self.path, self.headers["x-key"], self.body()))
            self.send_response(200)
            self.send_header("content-length", "0")
            self.end_headers()

        def body(self) -> bytes:
            if "content-length" in self.headers:
                return self.rfile.read(int(self.headers["content-length"]))
            body = b""
            while size := int(self.rfile.readline(), 16):
                body += self.rfile.read(size + 2)[:-2]
            self.rfile.readline()
            return body

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}"
        finally:
            server.shutdown()


def protobuf(data: bytes) -> dict[int, list]:
    """A message's values by field number: numbers for varints, and else bytes."""
    stream = iter(data)

    def varint(first: int) -> int:
        return first if first < 128 else first - 128 + (varint(next(stream)) << 7)

    fields = defaultdict(list)
    for first in stream:
        number, wire_type = divmod(varint(first), 8)
        value = {1: 8, 5: 4}.get(wire_type) or varint(next(stream))
        fields[number].append(value if wire_type == 0 else bytes(next(stream) for _ in range(value)))
    return fields


def spans(export: bytes) -> Iterator[Json]:
    """The field numbers are those of OTLP's trace.proto."""
    for resource in protobuf(export)[1]:
        for scope in protobuf(resource)[2]:
            for span in map(protobuf, protobuf(scope)[2]):
                found = {"trace": span[1][0].hex(), "id": span[2][0].hex(), "parent": b"".join(span[4]).hex()}
                for pair in map(protobuf, span[9]):
                    [[value]] = protobuf(pair[2][0]).values()
                    found[pair[1][0].decode()] = value.decode() if isinstance(value, bytes) else value
                yield found | {"name": span[5][0].decode()}


class Signals(Check):
    weir: Process
    http: httpx.Client
    posts: list[Post]
    scrape: str
    statuses: list[int]

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.posts = []
        [port] = free_ports(1)
        outside = cls.enterClassContext(receiver(cls.posts))
        config = {
            "kafka": {"embedded_port": 0, "partitions": 2},
            "http": {"port": port, "tokens": TOKENS},
            "notify": {"webhook": outside + "/hook"},
            "tracing": {"endpoint": outside, "headers": {"x-key": COLLECTOR_KEY}},
            "providers": {"stub": {"base_url": cls.enterClassContext(stub_provider(cls.answer))}},
            "models": {"m": {"price": {"input": 1, "output": 1}}, "broken": {}},
            "tasks": {
                "t": {"models": "m"},
                "reviewed": {"models": "m", "review_when": "true"},
                "down": {"models": ["broken", "m"]},
            },
        }
        cls.weir = cls.enterClassContext(serving(cls.folder, config, WEIR_LOG="stderr", JAVA_OPTS=JAVA_OPTS))
        cls.http = cls.enterClassContext(httpx.Client(base_url=f"http://{HOST}:{port}", timeout=PATIENCE_S))

        cls.submit("traced", traceparent=f"00-{TRACE}-{PARENT}-01")
        cls.submit("unsampled", traceparent=f"00-{TRACE}-{PARENT}-00")
        cls.submit("malformed", traceparent="00-1")
        cls.submit("refused", text="refuse " + PRIVATE)
        cls.submit("open", "reviewed")
        case = cls.submit("paused", "reviewed")["case_id"]
        cls.http.post(f"/v1/triage/{case}/approve", json={}, headers=ADMIN).raise_for_status()
        for number in range(10):
            cls.submit(f"outage-{number}", "down", wait="0s")
        cls.weir.wait_for("an alert", cls.alerts)
        cls.http.post("/v1/circuits/m/open", headers=ADMIN).raise_for_status()
        cls.submit("waiting", wait="0s")
        cls.weir.wait_for("the gauges to settle", cls.has_settled)
        cls.statuses = [cls.http.get("/metrics", headers=who).status_code for who in ({}, SUBMITTER, TENANT, ADMIN)]
        cls.weir.stop()

    @staticmethod
    def answer(_: str, request: Json) -> Reply:
        if request["model"] == "broken":
            return Reply(503, {}, "{}")
        if last_words(request).startswith("refuse"):
            return Reply(400, {}, json.dumps({"error": {"message": PRIVATE}}))
        return Reply.saying(PRIVATE)

    @classmethod
    def submit(cls, request_id: str, task: str = "t", text: str = PRIVATE, wait: str = "60s", **trace: str) -> Json:
        request = {"request_id": request_id, "tenant_id": "acme", "task_type": task, "input": text}
        reply = cls.http.post("/v1/requests", params={"wait": wait}, json=request, headers=ADMIN | trace)
        return reply.raise_for_status().json()

    @classmethod
    def has_settled(cls) -> bool:
        cls.scrape = cls.http.get("/metrics", headers=OBSERVER).raise_for_status().text
        return (
            cls.values('weir_circuit_state{model="m"}') == [2]
            and cls.values('weir_open_cases{kind="review"}') == [1]
            and sum(cls.values("weir_dead_letters")) >= 1
            and sum(cls.values("weir_waiting_requests")) >= 1
        )

    @classmethod
    def values(cls, prefix: str) -> list[float]:
        return [float(line.split()[-1]) for line in cls.scrape.splitlines() if line.startswith(prefix)]

    @classmethod
    def alerts(cls) -> list[Json]:
        bodies = (json.loads(body) for path, _, body in cls.posts if path == "/hook")
        return [body for body in bodies if body["type"] == "alert"]

    def spans_of(self, request_id: str) -> dict[str, Json]:
        every = (span for path, _, body in self.posts if path == "/v1/traces" for span in spans(body))
        return {span["name"]: span for span in every if span["weir.request_id"] == request_id}

    def promtool(self, *arguments: object, stdin: str = "") -> None:
        done = subprocess.run(["promtool", *map(str, arguments)], input=stdin, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_each_rule_is_tested_and_has_a_runbook_entry(self) -> None:
        self.promtool("check", "rules", RULES)
        self.promtool("test", "rules", RULE_TESTS)
        for name in re.findall(r"- alert: (\w+)", RULES.read_text()):
            self.assertEqual(RULE_TESTS.read_text().count(f"alertname: {name}"), 2, name)
            self.assertIn(f"`{name}`", (ROOT / "docs/operations.md").read_text())

    def test_a_scrape_is_well_formed(self) -> None:
        self.promtool("check", "metrics", stdin=self.scrape)

    def test_every_query_of_the_dashboard_parses(self) -> None:
        queries = [target["expr"] for panel in json.loads(DASHBOARD.read_text())["panels"] for target in panel["targets"]]
        rules = [{"record": f"q{at}", "expr": re.sub(r"\$__\w+", "5m", query)} for at, query in enumerate(queries)]
        file = self.folder / "queries.yaml"
        file.write_text(json.dumps({"groups": [{"name": "dashboard", "rules": rules}]}))
        self.promtool("check", "rules", file)

    def test_every_metric_in_use_is_in_a_scrape(self) -> None:
        used = set(re.findall(r"\b(?:weir|jvm)_\w+", RULES.read_text() + DASHBOARD.read_text()))
        self.assertGreater(len(used), 15)
        self.assertEqual(used - set(re.findall(r"(?m)^\w+", self.scrape)), set())

    def test_the_counters_add_up_and_name_no_tenant(self) -> None:
        self.assertEqual(self.values('weir_requests_total{task="t"}'), [5])
        self.assertEqual(self.values('weir_results_total{reason="none",status="success",task="t"}'), [3])
        self.assertEqual(self.values('weir_results_total{reason="bad_request",status="failed",task="t"}'), [1])
        self.assertEqual(self.values('weir_tokens_total{direction="in",model="m",task="t"}'), [21])
        self.assertAlmostEqual(self.values('weir_cost_usd_total{model="m",task="t"}')[0], 30e-6)
        self.assertNotIn("acme", self.scrape)

    def test_topics_that_have_been_read_show_no_lag(self) -> None:
        self.assertEqual(self.values('weir_kafka_lag{group="weir",topic="weir.retry"}'), [0])
        self.assertLess(sum(self.values("weir_kafka_lag")), 20)

    def test_a_scrape_needs_a_token_that_sees_every_tenant(self) -> None:
        self.assertEqual(self.statuses, [401, 403, 403, 200])

    def test_an_execution_continues_its_callers_trace(self) -> None:
        found = self.spans_of("traced")
        self.assert_has(found["process t"], trace=TRACE, parent=PARENT)
        self.assert_has(found["chat m"], trace=TRACE, parent=found["process t"]["id"])
        self.assert_has(found["chat m"], **{"gen_ai.request.model": "m", "gen_ai.usage.input_tokens": 7})
        self.assertEqual(self.spans_of("unsampled"), {})
        self.assertEqual({key for path, key, _ in self.posts if path == "/v1/traces"}, {COLLECTOR_KEY})

    def test_a_new_trace_joins_up_even_across_a_review(self) -> None:
        for request_id, name in (("malformed", "process t"), ("paused", "process reviewed")):
            found = self.spans_of(request_id)
            self.assertEqual(found[name]["parent"], "")
            self.assert_has(found["chat m"], trace=found[name]["trace"], parent=found[name]["id"])

    def test_log_lines_are_json_with_their_requests_ids(self) -> None:
        text = self.weir.stderr.read_text()
        lines = [json.loads(line) for line in text.splitlines() if line.startswith("{")]
        for line in lines:
            self.assertLessEqual({"time", "level", "logger", "message"}, line.keys())
        attempt, result = (line for line in lines if line.get("request_id") == "refused")
        self.assert_has(attempt, level="info", tenant="acme", task="t", outcome="bad_request", http_status=400)
        self.assert_has(result, execution_id=attempt["execution_id"], status="failed")
        self.assertNotIn("traced", [line.get("request_id") for line in lines])

    def test_no_signal_holds_a_payload_or_a_secret(self) -> None:
        told = self.weir.output().encode() + self.scrape.encode() + b"".join(body for _, _, body in self.posts)
        for secret in (PRIVATE, COLLECTOR_KEY, TOKENS[0]["token"]):
            self.assertNotIn(secret.encode(), told)

    def test_an_outage_is_told_once(self) -> None:
        [alert] = (alert for alert in self.alerts() if alert["subject"] == "broken")
        self.assert_has(alert, alert="circuit", state="firing")

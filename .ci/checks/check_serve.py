"""`weir serve` with `kcat` as its client, on the embedded broker and on a separate one."""

import json
from base64 import b64decode

from kafka import Kcat, Record, separate_broker
from support import HOST, LOG_NOISE, Check, Json, Process, Reply
from support import free_ports, http_status, serving, stub_provider

REQUESTS, RESULTS, DLQ = "weir.requests", "weir.results", "weir.dlq"
TRACE = {"traceparent": "00-5c1e0a7d93b24f68a1d07e3b9c42f615-7b3d91e0a4c2685f-01", "tracestate": "shop=42"}
NOT_JSON = b"\xff\xfe{not json"


def request(request_id: str, text: str | None = None) -> bytes:
    return json.dumps({"request_id": request_id, "input": text or request_id}).encode()


class Serve(Check):
    """Holds one whole conversation with `serve`, whose traces the tests then read."""

    kcat: Kcat
    weir: Process
    prompts: list[str]
    results: list[Record]
    dead_letters: list[Record]
    readiness: int | None
    exit_status: int

    @classmethod
    def converse(cls, kafka: Json, http_port: int) -> None:
        cls.prompts = []
        config = {
            "kafka": kafka,
            "http": {"port": http_port},
            "providers": {"stub": {"base_url": cls.enterClassContext(stub_provider(cls.echo))}},
            "models": {"echo": {"provider": "stub"}},
            "tasks": {"echo": {"models": ["echo"], "requires_json": True}},
        }
        cls.weir = cls.enterClassContext(serving(cls.folder, config))
        cls.readiness = http_status(http_port, "/health/ready")

        cls.kcat.produce(REQUESTS, NOT_JSON, key="garbled")
        # The same key puts this one behind the bad record, on its partition.
        cls.kcat.produce(REQUESTS, request("behind"), key="garbled")
        cls.kcat.produce(REQUESTS, request("keyed"), key="customer-7", headers=TRACE | {"cookie": "private"})
        cls.kcat.produce(REQUESTS, request("keyless"))
        cls.kcat.produce(REQUESTS, request("twice"), key="first")
        cls.wait_for_records(RESULTS, "behind", "keyed", "keyless", "twice")

        cls.kcat.produce(REQUESTS, request("twice"), key="second")
        cls.kcat.produce(REQUESTS, request("twice", "other content"), key="second")
        cls.wait_for_records(DLQ, "twice")
        # A whole round trip, in which a wrong call or result for the repeat would have shown.
        cls.kcat.produce(REQUESTS, request("last"), key="second")
        cls.wait_for_records(RESULTS, "last")
        cls.results, cls.dead_letters = cls.kcat.read(RESULTS), cls.kcat.read(DLQ)
        cls.exit_status = cls.weir.stop()

    @classmethod
    def echo(cls, _: str, call: Json) -> Reply:
        prompt = call["messages"][-1]["content"]
        cls.prompts.append(prompt)
        return Reply.saying(json.dumps({"heard": prompt}))

    @classmethod
    def wait_for_records(cls, topic: str, *ids: str) -> None:
        cls.weir.wait_for(
            f"{ids} on {topic}", lambda: set(ids) <= {record.value["request_id"] for record in cls.kcat.read(topic)}
        )

    def only(self, records: list[Record], field: str, value: str) -> Record:
        found = [record for record in records if record.value[field] == value]
        self.assertEqual(len(found), 1, f"{field} {value} among {records}")
        return found[0]

    def answered(self, request_id: str) -> Record:
        result = self.only(self.results, "request_id", request_id)
        self.assert_has(result.value, status="success", final=True, parsed_output={"heard": request_id})
        self.assertEqual(self.prompts.count(request_id), 1)
        return result

    def test_a_result_has_its_requests_key(self) -> None:
        self.assertEqual(self.answered("keyed").key, "customer-7")

    def test_a_result_has_the_id_if_there_was_no_key(self) -> None:
        self.assertEqual(self.answered("keyless").key, "keyless")

    def test_only_trace_headers_come_back(self) -> None:
        headers = self.answered("keyed").headers
        self.assert_has(headers, **TRACE, cookie=None)

    def test_a_record_that_is_not_json_fails_and_keeps_its_bytes(self) -> None:
        result = self.only(self.results, "failure_reason", "invalid_request")
        self.assertEqual((result.key, result.value["status"]), ("garbled", "failed"))
        self.assertIn("JSON", result.value["message"])
        original = self.only(self.dead_letters, "request_id", result.value["request_id"]).value["original"]
        self.assertEqual(b64decode(original["key_base64"]), b"garbled")
        self.assertEqual(b64decode(original["value_base64"]), NOT_JSON)

    def test_a_bad_record_does_not_stop_its_partition(self) -> None:
        self.answered("behind")

    def test_a_repeat_makes_no_call_and_no_result(self) -> None:
        self.assertEqual(self.answered("twice").key, "first")

    def test_a_conflicting_id_goes_to_the_dlq_alone(self) -> None:
        letter = self.only(self.dead_letters, "request_id", "twice").value
        self.assert_has(letter, status="failed", failure_reason="duplicate_id")
        self.assertEqual(b64decode(letter["original"]["value_base64"]), request("twice", "other content"))
        self.assertNotIn("other content", self.prompts)
        self.assertNotIn("duplicate_id", [record.value["failure_reason"] for record in self.results])

    def test_it_is_ready_when_it_says_so(self) -> None:
        self.assertEqual(self.readiness, 200)

    def test_sigterm_gives_status_0(self) -> None:
        self.assertEqual(self.exit_status, 0, self.weir.output())

    def test_no_log_reaches_the_terminal(self) -> None:
        self.assertNotRegex(self.weir.output(), LOG_NOISE)


class EmbeddedBroker(Serve):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        port, http_port = free_ports(2)
        cls.kcat = Kcat(f"{HOST}:{port}")
        cls.converse({"embedded_port": port}, http_port)


class SeparateBroker(Serve):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.kcat = Kcat(cls.enterClassContext(separate_broker(cls.folder)))
        # The broker makes the topic for this record, with its own default of one partition.
        cls.kcat.produce(REQUESTS, request("early"))
        cls.converse({"bootstrap_servers": cls.kcat.address, "partitions": 4}, *free_ports(1))

    def test_a_request_from_before_the_start_is_answered(self) -> None:
        self.answered("early")

    def test_the_requests_topic_keeps_its_partition_count(self) -> None:
        self.assertEqual((self.kcat.partitions(REQUESTS), self.kcat.partitions(RESULTS)), (1, 4))


# Discovery would run the base class too, which has no broker.
del Serve

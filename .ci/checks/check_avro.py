"""Confluent's own client writes Avro requests and reads Avro results, through a real registry."""

import json
import os
import threading
import unittest
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
from confluent_kafka import Consumer, Producer
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

from package import TOOLS
from support import HOST, ROOT, SHARED, Check, Json, Process, Reply
from support import free_ports, http_status, last_words, one_task, parse_lines, serving, stub_provider, weir, write_config

API = "/apis/ccompat/v6"
PUBLISHED = (ROOT / "schemas/avro/request.avsc").read_text()
LOGIN = {"username": "weir", "password": "p:w"}


def record(*fields: Json) -> str:
    return json.dumps({"type": "record", "name": "Request", "namespace": "dev.weir", "fields": fields})


OLDER = record({"name": "request_id", "type": "string"}, {"name": "input", "type": "string"})
NEWER = record(*json.loads(PUBLISHED)["fields"], {"name": "colour", "type": "string", "default": "red"})


@contextmanager
def doorkeeper(registry: str, is_open: threading.Event) -> Iterator[str]:
    """Stands before the registry, asks for a login, and can be shut as in an outage."""

    class Handler(BaseHTTPRequestHandler):
        def relay(self) -> None:
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            status, content = 503, b"<h1>Down</h1>"
            if self.headers["authorization"] != "Basic " + b64encode(b"weir:p:w").decode():
                status = 401
            elif is_open.is_set():
                headers = {name: self.headers[name] for name in ("accept", "content-type") if name in self.headers}
                answer = httpx.request(self.command, registry + self.path, content=body, headers=headers)
                status, content = answer.status_code, answer.content
            self.send_response_only(status)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = relay

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{HOST}:{server.server_port}"
        server.shutdown()


@unittest.skipUnless((SHARED / "tools/real-registry").exists(), "needs ../shared")
class Avro(Check):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        registry_port, broker_port = free_ports(2)
        command = [SHARED / "tools/real-registry", str(registry_port)]
        # It can be built neither on Java 25 nor with Maven 3.10.
        java = os.environ["WEIR_TEST_JAVA_17"]
        older = {"JAVA_HOME": java, "PATH": f"{java}/bin:{TOOLS}/bin:{os.environ['PATH']}"}
        registry = cls.enterClassContext(Process("registry", cls.folder, command, **older))
        registry.wait_for("its API", lambda: http_status(registry_port, API + "/subjects") == 200, 600)
        url = f"http://{HOST}:{registry_port}{API}"
        cls.registry = SchemaRegistryClient({"url": url})
        cls.is_open = threading.Event()
        cls.is_open.set()
        cls.config = one_task(cls.enterClassContext(stub_provider(cls.echo)), requires_json=True)
        cls.config["models"]["m"]["price"] = {"input": 1, "output": 1}
        cls.config |= {
            "kafka": {"embedded_port": broker_port, "format": "avro"},
            "http": {"port": 0},
            "sources": [{"topic": "tickets", "request_id": "value.number", "input": "value.text"}],
            "schema_registry": {"url": cls.enterClassContext(doorkeeper(url, cls.is_open)), **LOGIN},
        }
        cls.weir = cls.enterClassContext(serving(cls.folder, cls.config))
        broker = {"bootstrap.servers": f"{HOST}:{broker_port}"}
        cls.producer = Producer(broker | {"log_level": 0})
        reading = {"group.id": "check", "auto.offset.reset": "earliest", "isolation.level": "read_committed"}
        cls.consumer = Consumer(broker | reading)
        cls.addClassCleanup(cls.consumer.close)
        cls.consumer.subscribe(["weir.results", "weir.dlq"])
        cls.seen = []

    @staticmethod
    def echo(_: str, request: Json) -> Reply:
        return Reply.saying('{"total": 12.50, "heard": %s}' % json.dumps(last_words(request)))

    def produce(self, schema: str, request: Json, topic: str = "weir.requests") -> None:
        """Each schema has a subject of its own, since the registry would refuse some as a change of another."""
        subject = SerializationContext(f"shape-{len(schema)}", MessageField.VALUE)
        self.producer.produce(topic, AvroSerializer(self.registry, schema)(request, subject))
        self.producer.flush()

    def read(self, topic: str, **fields: object) -> list[Json]:
        for message in self.consumer.consume(100, 0.1):
            context = SerializationContext(message.topic(), MessageField.VALUE)
            self.seen.append((message.topic(), AvroDeserializer(self.registry)(message.value(), context)))
        return [value for name, value in self.seen if name == topic and fields.items() <= value.items()]

    def wait(self, topic: str, **fields: object) -> Json:
        self.weir.wait_for(f"{fields} on {topic}", lambda: self.read(topic, **fields))
        return self.read(topic, **fields)[0]

    def test_the_published_schema_both_ways(self) -> None:
        self.produce(PUBLISHED, {"request_id": "a", "input": {"json": '{"n": 1.10}'}, "metadata": '{"k": [1]}'})
        result = self.wait("weir.results", request_id="a")
        self.assert_has(result, status="success", metadata='{"k":[1]}', cost_usd=Decimal("0.00001"), final=True)
        self.assertEqual(result["parsed_output"], r'{"total":12.50,"heard":"{\"n\":1.10}"}')
        self.assertEqual(self.registry.get_latest_version("weir.results-value").version, 1)

    def test_an_older_schema_and_json_share_the_topic(self) -> None:
        self.produce(OLDER, {"request_id": "older", "input": "hi"})
        self.producer.produce("weir.requests", b'{"request_id": "json", "input": "hi"}')
        self.producer.flush()
        for request_id in ("older", "json"):
            self.assert_has(self.wait("weir.results", request_id=request_id), status="success")

    def test_a_source_of_its_own_shape(self) -> None:
        ticket = record({"name": "number", "type": "long"}, {"name": "text", "type": ["null", "string"]})
        self.produce(ticket, {"number": 7000, "text": "hi"}, "tickets")
        self.assert_has(self.wait("weir.results", request_id="7000"), status="success")

    def test_an_outage_delays_a_newer_schema(self) -> None:
        self.is_open.clear()
        self.addCleanup(self.is_open.set)
        self.produce(NEWER, {"request_id": "newer", "input": "hi", "colour": "blue"})
        self.weir.wait_for("its complaint", lambda: "HTTP 503" in (self.folder / ".weir/weir.log").read_text())
        self.producer.produce("weir.requests", b'{"request_id": "meanwhile", "input": "hi"}')
        self.producer.flush()
        self.wait("weir.results", request_id="meanwhile")
        self.assertEqual(self.read("weir.results", request_id="newer"), [])
        self.is_open.set()
        self.assert_has(self.wait("weir.results", request_id="newer"), status="success")

    def test_an_unknown_id_goes_to_the_dlq_and_the_commands_read_that(self) -> None:
        self.producer.produce("weir.requests", b"\0\0\1\0\0\2a")
        self.producer.flush()
        entry = self.wait("weir.dlq", failure_reason="invalid_request")
        self.assertEqual(entry["original"]["value_base64"], b"\0\0\1\0\0\2a")
        (group,) = parse_lines(weir(self.folder, "dlq", "list", "--json").stdout)
        self.assertIn("no schema with the id 65536", group["error"])

    def test_where_registering_is_forbidden_it_only_looks_up(self) -> None:
        folder = self.folder / "look-up"
        folder.mkdir()
        config = self.config | {"schema_registry": self.config["schema_registry"] | {"register": False}}
        write_config(folder, config)
        (result,) = parse_lines(weir(folder, "run", "-", stdin=b'{"input": "hi"}').stdout)
        self.assertEqual(result["parsed_output"]["total"], Decimal("12.50"))

        write_config(folder, config | {"kafka": {"format": "avro", "topic_prefix": "new."}})
        refusal = weir(folder, "run", "-", "--data-dir", "new", stdin=b'{"input": "hi"}', status=2).stderr
        self.assertIn(b"new.results-value lacks Weir's schema", refusal)

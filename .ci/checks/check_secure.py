"""A broker that requires SASL over TLS, has its topics made beforehand, and grants only the documented ACLs."""

import re
import shutil

from confluent_kafka import Producer
from confluent_kafka.admin import AclBinding, AclOperation, AclPermissionType, AdminClient, NewTopic
from confluent_kafka.admin import ResourcePatternType, ResourceType

from kafka import run, separate_broker
from support import HOST, ROOT, Check, Json, Reply, last_words, one_task, parse_lines, serving, stub_provider, weir, write_config

PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule required"
ACL_ROW = re.compile(r"^\| (Topic|Group|Transactional id) \| `([^`*]+)(\*?)` \| ([^|]+) \|", re.MULTILINE)
RESOURCES = {"Topic": ResourceType.TOPIC, "Group": ResourceType.GROUP, "Transactional id": ResourceType.TRANSACTIONAL_ID}


def documented_acls() -> list[AclBinding]:
    return [
        AclBinding(
            RESOURCES[kind],
            name,
            ResourcePatternType.PREFIXED if star else ResourcePatternType.LITERAL,
            "User:weir",
            "*",
            AclOperation[re.sub(r"(?<=.)([A-Z])", r"_\1", operation).upper()],
            AclPermissionType.ALLOW,
        )
        for kind, name, star, operations in ACL_ROW.findall((ROOT / "docs/security.md").read_text())
        for operation in operations.split(", ")
    ]


class Secure(Check):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        store, certificate = str(cls.folder / "broker.p12"), str(cls.folder / "broker.pem")
        keytool = [shutil.which("keytool"), "-keystore", store, "-storepass", "secret", "-alias", "broker"]
        run([*keytool, "-genkeypair", "-keyalg", "RSA", "-dname", "CN=broker", "-ext", f"SAN=ip:{HOST}"])
        run([*keytool, "-exportcert", "-rfc", "-file", certificate])
        broker = {
            "listener.security.protocol.map": "SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT",
            "inter.broker.listener.name": "SASL_SSL",
            "sasl.enabled.mechanisms": "PLAIN",
            "sasl.mechanism.inter.broker.protocol": "PLAIN",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": f'{PLAIN} username="root" password="r" user_root="r" user_weir="w-pass";',
            "ssl.keystore.location": store,
            "ssl.keystore.password": "secret",
            "ssl.truststore.location": certificate,
            "ssl.truststore.type": "PEM",
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            # The broker reaches its own controller without a login.
            "super.users": "User:root;User:ANONYMOUS",
            "auto.create.topics.enable": "false",
        }
        address = cls.enterClassContext(separate_broker(cls.folder, "SASL_SSL", broker))
        cls.root = {"bootstrap.servers": address, "security.protocol": "SASL_SSL", "ssl.ca.location": certificate}
        cls.root |= {"sasl.mechanism": "PLAIN", "sasl.username": "root", "sasl.password": "r", "log_level": 0}
        cls.config = one_task(cls.enterClassContext(stub_provider(cls.model)), review_when="output == 'odd'")
        cls.config |= {
            "http": {"port": 0},
            "sources": [{"topic": "documents", "request_id": "value.id", "input": "value.text"}],
            "kafka": {
                "bootstrap_servers": address,
                "partitions": 2,
                "properties": {
                    "security.protocol": "SASL_SSL",
                    "sasl.mechanism": "PLAIN",
                    "sasl.jaas.config": PLAIN + ' username="weir" password="${PASSWORD:-w-pass}";',
                    "ssl.truststore.location": certificate,
                    "ssl.truststore.type": "PEM",
                },
            },
        }
        write_config(cls.folder, cls.config)
        needed = parse_lines(weir(cls.folder, "topics", "--json").stdout)
        topics = [NewTopic(topic["topic"], topic["partitions"], config=topic["config"]) for topic in needed]
        admin = AdminClient(cls.root)
        for made in (admin.create_topics([*topics, NewTopic("documents", 3)]), admin.create_acls(documented_acls())):
            for future in made.values():
                future.result()

    @staticmethod
    def model(_: str, request: Json) -> Reply:
        return Reply(400, {}, "{}") if last_words(request) == "bad" else Reply.saying(last_words(request))

    def test_every_way_in_and_out_works(self) -> None:
        with serving(self.folder, self.config) as server:
            rows = b"".join(b'{"request_id": "%s", "input": "%s"}\n' % (word, word) for word in (b"good", b"odd", b"bad"))
            results = parse_lines(weir(self.folder, "submit", "-", "--wait", stdin=rows, status=1).stdout)
            self.assertEqual([result["status"] for result in results], ["success", "triage", "failed"])

            (approved,) = parse_lines(weir(self.folder, "triage", "approve", results[1]["case_id"]).stdout)
            self.assert_has(approved, status="success", raw_output="odd")
            self.assertIn(b"Replayed 1 ", weir(self.folder, "dlq", "replay", "--all").stderr)

            producer = Producer(self.root)
            producer.produce("documents", b'{"id": "d-1", "text": "from a source"}')
            producer.flush()
            printed = parse_lines(weir(self.folder, "results", "--limit", "6").stdout)
            self.assertIn("from a source", [result["raw_output"] for result in printed])
            self.assertEqual(server.stop(), 0)
        self.assertNotRegex((self.folder / ".weir/weir.log").read_text(), r"(?i)authoriz|w-pass")

    def test_a_wrong_password_is_named_and_not_shown(self) -> None:
        folder = self.folder / "wrong"
        folder.mkdir()
        (folder / "weir.yaml").write_text((self.folder / "weir.yaml").read_text().replace("w-pass", "not-it"))
        complaint = weir(folder, "serve", status=2).stderr.decode()
        self.assertIn("Authentication failed", complaint)
        self.assertNotIn("not-it", complaint)

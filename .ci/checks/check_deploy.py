"""The chart and the Compose file, as far as they go with no container engine.

The archive runs with the configuration, arguments and environment that they render. Only mount points, host names and
ports are changed. Started by root, it runs as the image's user, who can write to nothing but its volume and /tmp.
"""

import json
import os
import re
import shutil
import time
import unittest
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import yaml
from confluent_kafka.admin import AdminClient

from kafka import Kcat, separate_broker
from kubernetes import api_server
from package import TOOLS, output, unpack
from postgres import AS_ROOT, PROGRAMS, postgres
from support import HOST, PATIENCE_S, ROOT, Check, Json, Process, free_ports, http_status, parse

HELM = f"{TOOLS}/bin/helm"
CHART = ["helm", "--values", "helm/ci/everything-values.yaml"]
USER = 10001
SECRETS = {
    name: f"{name.lower()}-0123456789"
    for name in ["WEIR_ADMIN_TOKEN", "WEIR_OBSERVE_TOKEN", "POSTGRES_PASSWORD", "GRAFANA_PASSWORD", "OPENAI_API_KEY"]
}
# The Prometheus operator's kind. Its fields are not validated.
SERVICE_MONITORS = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: servicemonitors.monitoring.coreos.com}
spec:
  group: monitoring.coreos.com
  scope: Namespaced
  names: {plural: servicemonitors, kind: ServiceMonitor}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
"""


def render(*options: str) -> dict[tuple[str, str], Json]:
    objects = yaml.safe_load_all(output([HELM, "template", "weir", *CHART, *options]).stdout)
    return {(each["kind"], each["metadata"]["name"]): each for each in objects if each}


def compose() -> Json:
    command = [f"{TOOLS}/bin/docker-compose", "--file", "docker/compose.yaml", "config", "--format", "json"]
    return json.loads(output(command, OPENAI_BASE_URL="", **SECRETS).stdout)


def call(port: int, path: str, token: str, body: Json | None = None) -> str:
    connection = HTTPConnection(HOST, port, timeout=PATIENCE_S)
    headers = {"authorization": f"Bearer {SECRETS[token]}", "content-type": "application/json"}
    try:
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        return connection.getresponse().read().decode()
    finally:
        connection.close()


@unittest.skipUnless(TOOLS, "needs $WEIR_TEST_TOOLS")
class Chart(Check):
    def test_it_lints_and_names_what_is_missing_or_misspelt(self) -> None:
        output([HELM, "lint", "--strict", *CHART])
        with self.assertRaisesRegex(AssertionError, "bootstrap_servers"):
            output([HELM, "template", "weir", "helm"])
        with self.assertRaisesRegex(AssertionError, "replikas"):
            render("--set", "flow.replikas=3")

    def test_pods_outlast_the_longest_call_and_restart_on_a_change(self) -> None:
        def pod(*options: str) -> Json:
            return render(*options)["StatefulSet", "weir-flow"]["spec"]["template"]

        self.assertEqual(pod()["spec"]["terminationGracePeriodSeconds"], 330 + 60)
        self.assertEqual(pod()["metadata"], pod("--set", "flow.replicas=5")["metadata"])
        self.assertNotEqual(pod()["metadata"], pod("--set", "config.models.small.model=other")["metadata"])

    def test_an_api_server_admits_it_to_a_restricted_namespace(self) -> None:
        with api_server(self.folder) as kubectl:
            output([*kubectl, "apply", "-f", "-"], stdin=SERVICE_MONITORS)
            output([*kubectl, "wait", "--for=condition=established", "crd", "--all"])
            output([*kubectl, "label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted"])
            apply = [*kubectl, "apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "-f", "-"]
            objects = yaml.safe_dump_all(render().values())

            self.assertEqual(output(apply, stdin=objects).stdout.count("(server dry run)"), 12)
            with self.assertRaisesRegex(AssertionError, "PodSecurity"):
                output(apply, stdin=objects.replace("runAsNonRoot: true", "runAsNonRoot: false"))


@unittest.skipUnless(TOOLS and PROGRAMS, "needs $WEIR_TEST_TOOLS and $WEIR_TEST_POSTGRES")
class Containers(Check):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.folder.chmod(0o755)
        cls.weir = unpack(cls.folder)
        cls.broker = cls.enterClassContext(separate_broker(cls.folder))
        cls.database = cls.enterClassContext(postgres())
        cls.database.run("createuser", "-h", HOST, "-p", str(cls.database.port), "-U", "admin", "--superuser", "weir")
        cls.database.run("createdb", "-h", HOST, "-p", str(cls.database.port), "-U", "admin", "weir")
        (simulator,) = free_ports(1)
        cls.addresses = {
            "kafka:19092": cls.broker,
            "postgres:5432": f"{HOST}:{cls.database.port}",
            "simulator:9100": f"{HOST}:{simulator}",
            # Nothing here is Avro, so nothing asks it.
            "registry:8081": f"{HOST}:{simulator}",
            "9100": str(simulator),
        }
        cls.services = compose()["services"]
        running, _ = cls.container("simulator", cls.services["simulator"]["command"], {}, {})
        cls.enterClassContext(running).wait_for("its ready line", lambda: "is ready" in running.output())

    @classmethod
    def mount(
        cls, name: str, arguments: list[str], environment: Mapping[str, str], files: Mapping[str, str]
    ) -> tuple[list[str | Path], Path, dict[str, str], int]:
        """Gives a container's command, working folder, environment and HTTP port."""
        etc, volume = cls.folder / name / "etc", cls.folder / name / "volume"
        etc.mkdir(parents=True, exist_ok=True)
        volume.mkdir(exist_ok=True)
        (port,) = free_ports(1)
        local = cls.addresses | {"/etc/weir": str(etc), "/var/lib/weir": str(volume), "8080": str(port)}

        def here(text: str) -> str:
            return re.sub("|".join(local), lambda found: local[found[0]], text)

        for file, text in files.items():
            (etc / file).write_text(here(text))
        become = ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups", "--no-new-privs"]
        if AS_ROOT:
            shutil.chown(volume, USER, USER)
        variables = {"WEIR_LOG": "stderr", "HOME": "/nonexistent"} | {k: here(v) for k, v in environment.items()}
        return [*become * AS_ROOT, cls.weir, *map(here, arguments)], volume, variables, port

    @classmethod
    def container(
        cls, name: str, arguments: list[str], environment: Mapping[str, str], files: Mapping[str, str]
    ) -> tuple[Process, int]:
        command, volume, variables, port = cls.mount(name, arguments, environment, files)
        return Process(name, volume, command, **variables), port

    def await_ready(self, *containers: tuple[Process, int]) -> None:
        for process, _ in containers:
            self.enterContext(process)
        for process, port in containers:
            process.wait_for("its readiness probe", lambda: http_status(port, "/health/ready") == 200)

    def ask(self, port: int, request_id: str, wait: str = "60s") -> Json:
        request = {"request_id": request_id, "input": "Fine."}
        return parse(call(port, f"/v1/requests?wait={wait}", "WEIR_ADMIN_TOKEN", request))

    def test_composes_two_instances_answer_and_share_a_ledger(self) -> None:
        files = {"weir.yaml": (ROOT / "docker/weir.yaml").read_text()}
        services = {name: self.services[name] for name in ["weir-1", "weir-2"]}
        first, second = (self.container(k, v["command"], v["environment"], files) for k, v in services.items())
        self.await_ready(first, second)

        self.assert_has(self.ask(first[1], "composed"), status="success")
        second[0].wait_for("its row", lambda: "composed" in call(second[1], "/v1/executions", "WEIR_ADMIN_TOKEN"))
        self.assertIn("weir_running_calls", call(second[1], "/metrics", "WEIR_OBSERVE_TOKEN"))
        for mount in [mount for service in self.services.values() for mount in service.get("volumes", [])]:
            self.assertTrue(mount["type"] != "bind" or os.path.exists(mount["source"]), mount)

    def test_the_charts_pods_share_the_work_and_its_jobs_run(self) -> None:
        objects = render("--set", "config.kafka.topic_prefix=chart.")

        def pod(name: str, owner: Json) -> tuple[str, list[str], dict[str, str], Json]:
            (container,) = owner["spec"]["template"]["spec"]["containers"]
            environment = SECRETS | {variable["name"]: variable.get("value", name) for variable in container["env"]}
            return name, container["args"], environment, objects["ConfigMap", "weir"]["data"]

        flows = [self.container(*pod(f"weir-flow-{i}", objects["StatefulSet", "weir-flow"])) for i in range(2)]
        self.await_ready(*flows)
        self.assert_has(self.ask(flows[0][1], "early", wait="2s"), status="pending")

        tasks = [f"0_{partition}" for partition in range(4)]
        for process, _ in flows:
            state = self.folder / process.name / "volume/.weir/state/chart"
            process.wait_for("every partition, active or standby", lambda: all((state / task).exists() for task in tasks))
        admin = AdminClient({"bootstrap.servers": self.broker})
        members = admin.describe_consumer_groups(["chart"])["chart"].result().members
        self.assertEqual({member.group_instance_id for member in members}, {"weir-flow-0-1", "weir-flow-1-1"})

        with ThreadPoolExecutor() as threads:
            held = threads.submit(self.ask, flows[0][1], "held")
            flows[1][0].wait_for("its row", lambda: "held" in call(flows[1][1], "/v1/executions", "WEIR_ADMIN_TOKEN"))
            stopped = threads.submit(flows[0][0].stop)
            # The stopping pod's caller waits all this time, since there is no executor yet.
            time.sleep(3)
            self.await_ready(self.container(*pod("weir-executor-a", objects["Deployment", "weir-executor"])))
            self.assert_has(held.result(), status="success")
            self.assertEqual(stopped.result(), 0)

        self.assert_has(self.ask(flows[1][1], "early"), status="success")
        self.assertFalse((self.folder / "weir-executor-a/volume/.weir/state").exists())
        for number in range(8):
            self.assert_has(self.ask(flows[1][1], f"later-{number}"), status="success")

        for job in ["weir-nightly", "weir-golden"]:
            command, volume, variables, _ = self.mount(*pod(job, objects["CronJob", job]["spec"]["jobTemplate"]))
            output(command, volume, **variables)
        results = Kcat(self.broker).read
        flows[1][0].wait_for("the job's row", lambda: "nightly-1" in [r.value["request_id"] for r in results("chart.results")])

"""A wrong key fails 10,000 requests. It is fixed, and one replay is killed half-way and run again."""

import json
import re
from collections import Counter

from kafka import Kcat
from support import HOST, WEIR, Check, Json, Process, Reply
from support import free_ports, last_words, one_task, parse_lines, serving, stub_provider, weir

COUNT = 10_000


class Replay(Check):
    def test_each_request_succeeds_with_one_call(self) -> None:
        calls: list[str] = []

        def provider(path: str, request: Json) -> Reply:
            if not path.endswith("key=right"):
                return Reply(401, {}, '{"error": {"message": "Incorrect API key", "code": "invalid_api_key"}}')
            calls.append(last_words(request))
            return Reply.saying("done")

        (port,) = free_ports(1)
        config = one_task(self.enterContext(stub_provider(provider)))
        config["providers"]["stub"]["query"] = {"key": "${KEY:-wrong}"}
        # The stub has a thread for each call.
        config["models"]["m"]["limits"] = {"concurrency": 200}
        config |= {"kafka": {"embedded_port": port}, "http": {"port": 0}}
        ids = [f"r{number}" for number in range(COUNT)]

        with serving(self.folder, config):
            rows = "".join(json.dumps({"request_id": each, "input": each}) + "\n" for each in ids)
            weir(self.folder, "submit", "-", "--wait", stdin=rows.encode(), status=1)
            (group,) = parse_lines(weir(self.folder, "dlq", "list", "--json").stdout)
            self.assert_has(group, failure_reason="auth", count=COUNT)

        with serving(self.folder, config, KEY="right") as server:
            with Process("replay", self.folder, [WEIR, "dlq", "replay", "--reason", "auth", "--rate", "600"]) as first:
                first.wait_for("half of them", lambda: re.search(r"^[5-9],\d+/10,000", first.output(), re.MULTILINE))
                first.kill()
            second = weir(self.folder, "dlq", "replay", "--reason", "auth").stderr.decode()
            self.assertRegex(second, r"Replayed [1-5],\d+ entries")
            third = weir(self.folder, "dlq", "replay", "--all").stderr.decode()
            self.assertIn("replayed already", third)

            server.wait_for("every call", lambda: len(calls) >= COUNT)
            weir(self.folder, "results", "--limit", str(2 * COUNT))
            results = [record.value for record in Kcat(f"{HOST}:{port}").read("weir.results")]

        failed = {result["request_id"]: result["execution_id"] for result in results if result["status"] == "failed"}
        replayed = {result["request_id"]: result["replay_of"] for result in results if result["status"] == "success"}
        self.assertEqual(Counter(result["status"] for result in results), {"failed": COUNT, "success": COUNT})
        self.assertTrue(replayed == failed, "each success names the failure that it replays")
        self.assertTrue(sorted(calls) == sorted(ids), f"{len(calls)} calls for {len(set(calls))} requests")

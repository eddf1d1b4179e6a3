"""Replays the recorded provider replies and model outputs through one `weir run`."""

import json
import re
import unittest
from collections.abc import Callable
from functools import partialmethod

from support import LOG_NOISE, SHARED, Check, Json, Reply, Run, parse_lines, stub_provider, weir_run

FOLDER = SHARED / "cases"
# A recorded reply may ask for minutes of waiting, and `max_wait` ends that. A deadline could cut off the first call.
IMPATIENT = {"retry": {"max_attempts": 2, "base_delay": "10ms", "max_rate_limited": 1}, "max_wait": "1s"}


def load(kind: str, file: str) -> dict[str, Json]:
    if not FOLDER.is_dir():
        return {}
    return {f"{kind}-{case['id']}": case for case in parse_lines((FOLDER / file).read_bytes())}


REPLIES = load("reply", "provider-failures.jsonl")
OUTPUTS = load("output", "model-outputs.jsonl")


def replay(path: str, _: Json) -> Reply:
    name = path.split("/")[1]
    if name in OUTPUTS:
        return Reply.saying(OUTPUTS[name]["text"])
    return Reply(REPLIES[name]["status"], REPLIES[name]["headers"], REPLIES[name]["body"])


def config(url: str) -> Json:
    """A provider, a model and a task for each case, so that no circuit or quota is shared."""
    providers, models, tasks = {}, {}, {}
    for name, case in (REPLIES | OUTPUTS).items():
        providers[name] = {"dialect": case.get("dialect", "openai"), "base_url": f"{url}/{name}"}
        models[name] = {"provider": name}
        tasks[name] = {"models": [name], **IMPATIENT} | ({"schema": case["schema"]} if name in OUTPUTS else {})
    return {"providers": providers, "models": models, "tasks": tasks}


def request(name: str, case: Json) -> Json:
    # A call to a tool that was not offered is invalid, so offer each one that the reply names.
    named = sorted(set(re.findall(r'"name"\s*:\s*"([\w-]{1,64})"', case.get("body", ""))))
    tools = [{"type": "function", "function": {"name": tool, "parameters": {"type": "object"}}} for tool in named]
    return {"request_id": name, "task_type": name, "input": "Go on."} | ({"tools": tools} if tools else {})


def exact(value: object) -> str:
    """Python's own equality takes 1.50 for 1.5 and true for 1."""
    return json.dumps(value, sort_keys=True, default=repr)


@unittest.skipUnless(FOLDER.is_dir(), "there is no ../shared/cases")
class Cases(Check):
    done: Run

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        url = cls.enterClassContext(stub_provider(replay))
        requests = [request(name, case) for name, case in (REPLIES | OUTPUTS).items()]
        cls.done = weir_run(cls.folder, config(url), requests)

    def test_both_files_hold_cases(self) -> None:
        self.assertTrue(REPLIES and OUTPUTS)

    def test_failed_rows_give_status_1_and_no_log_noise(self) -> None:
        self.assertEqual(self.done.status, 1, self.done.stderr)
        self.assertNotRegex(self.done.stderr, LOG_NOISE)

    def check_reply(self, name: str) -> None:
        case, result = REPLIES[name], self.done.results[name]
        self.assert_has(result["attempts"][0], outcome=case["expect"], http_status=case["status"])
        if case["expect"] == "success":
            self.assert_has(result, status="success")
            self.assertTrue(result.get("raw_output") or result.get("tool_calls"), result)
        else:
            self.assert_withheld(result)

    def check_output(self, name: str) -> None:
        case, result = OUTPUTS[name], self.done.results[name]
        first = result["attempts"][0]["outcome"]
        if case["expect"] == "accept":
            self.assertEqual((first, result["status"], len(result["attempts"])), ("success", "success", 1), result)
            self.assertEqual(exact(result["parsed_output"]), exact(case["value"]))
        else:
            self.assertIn(first, ("invalid_json", "invalid_output"), result)
            self.assert_withheld(result)

    def assert_withheld(self, result: Json) -> None:
        self.assertIn(result["status"], ("triage", "failed"), result)
        self.assert_has(result, parsed_output=None, raw_output=None)
        self.assertFalse(result.get("tool_calls"), result)


def add_tests(cases: dict[str, Json], check: Callable[[Cases, str], None]) -> None:
    for name in cases:
        setattr(Cases, f"test_{name}", partialmethod(check, name))


add_tests(REPLIES, Cases.check_reply)
add_tests(OUTPUTS, Cases.check_output)

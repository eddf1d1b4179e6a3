"""`weir run` against llama.cpp's server. Its model's weights are random, and its protocol is real."""

import secrets
import unittest
from decimal import Decimal

from support import HOST, LOG_NOISE, SHARED, Check, Json, Process, Run, free_ports, http_status, outcomes, weir_run

SERVER = SHARED / "tools" / "real-llm"
# The first start installs the server.
INSTALL_PATIENCE_S = 420
KEYS = {"RIGHT_KEY": f"sk-{secrets.token_hex(20)}", "WRONG_KEY": f"sk-{secrets.token_hex(20)}"}
SCHEMA = {
    "type": "object",
    "properties": {"word": {"type": "string", "maxLength": 40}, "sure": {"type": "boolean"}},
    "required": ["word", "sure"],
    "additionalProperties": False,
}
TASKS: dict[str, Json] = {
    "success": {},
    "truncation": {"max_output_tokens": 2},
    "overflow": {},
    "wrong-key": {},
    "rule": {"rules": [{"check": "size(output.word) > 40", "message": "the word is too short"}]},
}
# The model counts about one token a byte, and has room for 4096.
INPUTS = dict.fromkeys(TASKS, "Name a word.") | {"overflow": "many words " * 1000}


def config(port: int) -> Json:
    model = {"model": "tiny", "price": {"input": 1, "output": 2}, "params": {"temperature": 0}}
    return {
        "providers": {key: {"base_url": f"http://{HOST}:{port}/v1", "api_key": f"${{{key}}}"} for key in KEYS},
        # A model for each task, so that no circuit is shared.
        "models": {name: {"provider": "WRONG_KEY" if name == "wrong-key" else "RIGHT_KEY", **model} for name in TASKS},
        "tasks": {name: {"models": [name], "schema": SCHEMA, **task} for name, task in TASKS.items()},
    }


@unittest.skipUnless(SERVER.is_file(), "there is no ../shared/tools/real-llm")
class Llama(Check):
    done: Run

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        [port] = free_ports(1)
        with Process("llama", cls.folder, ["bash", SERVER, str(port)], LLAMA_API_KEY=KEYS["RIGHT_KEY"]) as server:
            server.wait_for("its health", lambda: http_status(port, "/health") == 200, INSTALL_PATIENCE_S)
            requests = [{"request_id": name, "task_type": name, "input": text} for name, text in INPUTS.items()]
            # A fuller log gives a key more chances to leak.
            cls.done = weir_run(cls.folder, config(port), requests, WEIR_LOG_LEVEL="debug", **KEYS)

    def test_an_answer_fits_the_schema_and_is_paid_by_its_usage(self) -> None:
        result = self.done.results["success"]
        self.assertEqual(outcomes(result), [("call", "success")], result)
        self.assert_has(result, status="success", final=True, validation_status="passed")
        self.assertEqual({k: type(v) for k, v in result["parsed_output"].items()}, {"word": str, "sure": bool})
        self.assertGreater(result["tokens_in"], 0)
        self.assertGreater(result["tokens_out"], 0)
        self.assertEqual(result["cost_usd"], Decimal(result["tokens_in"] + 2 * result["tokens_out"]) / 1_000_000)

    def test_a_truncated_answer_gets_twice_the_room_and_then_triage(self) -> None:
        result = self.done.results["truncation"]
        self.assertEqual(outcomes(result), [("call", "truncated"), ("retry", "truncated")], result)
        self.assert_has(result, status="triage", failure_reason="truncated", raw_output=None, tokens_out=2 + 4)

    def test_an_overflow_is_not_retried(self) -> None:
        result = self.done.results["overflow"]
        self.assertEqual(outcomes(result), [("call", "context_overflow")], result)
        self.assert_has(result, status="failed", failure_reason="context_overflow")

    def test_a_wrong_key_is_not_retried(self) -> None:
        result = self.done.results["wrong-key"]
        self.assertEqual(outcomes(result), [("call", "auth")], result)
        self.assert_has(result, status="failed", failure_reason="auth")

    def test_no_key_is_in_the_output_the_log_or_the_data_folder(self) -> None:
        data = self.folder / ".weir"
        written = {str(file.relative_to(data)): file.read_bytes() for file in data.rglob("*") if file.is_file()}
        self.assertTrue(written["weir.log"])
        written |= {"stdout": self.done.stdout.encode(), "stderr": self.done.stderr.encode()}
        for name, key in KEYS.items():
            self.assertEqual([place for place, content in written.items() if key.encode() in content], [], name)

    def test_a_rule_that_never_holds_ends_in_triage(self) -> None:
        result = self.done.results["rule"]
        kinds = ("call", "correction", "correction")
        self.assertEqual(outcomes(result), [(kind, "rule_violation") for kind in kinds], result)
        self.assertIn("the word is too short", " ".join(result["attempts"][-1]["errors"]))
        self.assert_has(result, status="triage", final=False, parsed_output=None, raw_output=None)
        self.assertTrue(result["case_id"])

    def test_failed_rows_give_status_1_and_no_log_noise(self) -> None:
        self.assertEqual(self.done.status, 1, self.done.stderr)
        self.assertNotRegex(self.done.stderr, LOG_NOISE)

"""Agents with a scripted planner: a real MCP server, approvals, replays, sessions, and memory in real pgvector."""

import hmac
import json
import os
import time
import unittest
from pathlib import Path
from urllib.parse import urlencode

import httpx

from planner import Planner, calling, text_of, tool_results
from postgres import PROGRAMS, Postgres, postgres
from support import HOST, LOG_NOISE, PATIENCE_S, Check, Json, Process, Reply, Run
from support import free_ports, one_task, outcomes, parse_lines, serving, stub_provider, weir, weir_run

MCP_SERVER = os.environ.get("WEIR_TEST_MCP", "")
SECRET = "0123456789abcdef" * 2
CUSTOMER = "billing@example.com"


class Agents(Check):
    planner: Planner
    stub: str

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.planner = Planner()
        cls.stub = cls.enterClassContext(stub_provider(cls.planner))

    @classmethod
    def support_agent(cls) -> Json:
        """The task `t`, which may open a ticket freely and needs approval for an email."""
        text = {"type": "string"}
        email = {"type": "object", "properties": {"to": text, "text": text}, "required": ["to", "text"]}
        tools = {
            "ticket": {"parameters": {"type": "object", "properties": {"text": text}}, "approval": False},
            "email": {
                "parameters": email,
                "rules": [{"check": "arguments.to.endsWith('@example.com')", "message": "write only to customers"}],
            },
        }
        return one_task(cls.stub, tools=list(tools), memory=True) | {
            "tools": {name: tool | {"description": name, "http": f"{cls.stub}/{name}"} for name, tool in tools.items()}
        }

    def plan_email(self, name: str) -> Json:
        arguments = {"to": CUSTOMER, "text": name}
        self.planner.scripts[name] = [calling("email", **arguments)]
        return arguments

    def calls(self, tool: str, name: str) -> list[Json]:
        return [arguments for arguments in self.planner.posts[f"/{tool}"] if arguments["text"] == name]


class Served(Agents):
    config: Json
    server: Process
    http: httpx.Client

    @classmethod
    def serve(cls, config: Json) -> None:
        broker_port, port = free_ports(2)
        cls.config = config | {"kafka": {"embedded_port": broker_port}, "http": {"port": port}}
        cls.http = cls.enterClassContext(httpx.Client(base_url=f"http://{HOST}:{port}/v1", timeout=PATIENCE_S))
        cls.start()

    @classmethod
    def start(cls) -> None:
        cls.server = cls.enterClassContext(serving(cls.folder, cls.config))

    def ask(self, text: str, **fields: str) -> Json:
        request = {"task_type": "t", "input": text, **fields}
        return self.http.post("/requests?wait=60s", json=request).raise_for_status().json()

    def final(self, request_id: str) -> Json:
        return self.http.get(f"/requests/{request_id}?wait=60s").raise_for_status().json()


@unittest.skipUnless(MCP_SERVER, "WEIR_TEST_MCP names no index.js of @modelcontextprotocol/server-everything")
class Mcp(Agents):
    TRANSPORTS = ("stdio", "http")
    done: Run

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        (port,) = free_ports(1)
        command = ["node", "--require", Path(__file__).with_name("loopback.cjs"), MCP_SERVER, "streamableHttp"]
        server = cls.enterClassContext(Process("mcp", cls.folder, command, PORT=str(port)))
        server.wait_for("its port", lambda: "listening" in server.output())

        config = one_task(cls.stub) | {"tasks": {}, "tools": {}}
        config["mcp_servers"] = {
            "stdio": {"command": ["node", MCP_SERVER, "stdio"]},
            "http": {"url": f"http://{HOST}:{port}/mcp"},
        }
        requests = []
        for via in cls.TRANSPORTS:
            echo, add = f"{via}_echo", f"{via}_sum"
            config["tasks"][via] = {"models": ["m"], "tools": [echo, add]}
            for name, tool in ((echo, "echo"), (add, "get-sum")):
                config["tools"][name] = {"mcp": {"server": via, "tool": tool}, "side_effects": False}
            scripts = {
                f"{via}-works": [calling(echo, message="Grüße"), calling(add, a=2, b=40)],
                f"{via}-mistyped": [calling(add, a="two", b=3), calling(add, a=2, b=3)],
                f"{via}-unlisted": [calling("get-env")],
            }
            cls.planner.scripts |= scripts
            requests += [{"request_id": name, "task_type": via, "input": name} for name in scripts]
        cls.done = weir_run(cls.folder, config, requests)

    def test_only_listed_tools_are_offered_with_the_servers_schemas(self) -> None:
        for via in self.TRANSPORTS:
            offered = {tool["function"]["name"]: tool["function"] for tool in self.first_prompt(via)["tools"]}
            self.assertCountEqual(offered, [f"{via}_echo", f"{via}_sum"])
            self.assertIn("sum of two numbers", offered[f"{via}_sum"]["description"])
            self.assertEqual(offered[f"{via}_sum"]["parameters"]["required"], ["a", "b"])

    def test_results_reach_the_planner(self) -> None:
        for via in self.TRANSPORTS:
            self.assert_has(self.done.results[f"{via}-works"], status="success")
            echoed, added = tool_results(self.planner.prompts[f"{via}-works"][-1])
            self.assertIn("Echo: Grüße", str(echoed["data"]))
            self.assertIn("is 42", str(added["data"]))

    def test_bad_arguments_are_corrected_before_any_call(self) -> None:
        for via in self.TRANSPORTS:
            result = self.done.results[f"{via}-mistyped"]
            (refusal,) = tool_results(self.planner.prompts[f"{via}-mistyped"][1])
            self.assertIn("number", refusal["error"]["message"])
            self.assert_has(result, status="success")
            self.assertEqual([action["arguments"] for action in result["actions"]], [{"a": 2, "b": 3}])

    def test_a_tool_of_the_server_that_is_not_listed_is_not_called(self) -> None:
        for via in self.TRANSPORTS:
            result = self.done.results[f"{via}-unlisted"]
            self.assertEqual(outcomes(result), [("call", "invalid_tool_call"), ("correction", "success")])
            self.assertEqual(result["actions"], [])

    def test_neither_the_server_nor_a_log_reaches_the_terminal(self) -> None:
        self.assertNotRegex(self.done.stderr, LOG_NOISE)
        self.assertNotIn("STDIO", self.done.stderr)

    def test_check_finds_each_tool_and_names_one_that_is_missing(self) -> None:
        said = weir(self.folder, "check", "--connect").stderr.decode()
        for via in self.TRANSPORTS:
            self.assertIn(f"tool {via}_sum: ok", said)
        (self.folder / "typo.yaml").write_text((self.folder / "weir.yaml").read_text().replace("get-sum", "get-summ"))
        self.assertIn("get-summ", weir(self.folder, "check", "--connect", "-c", "typo.yaml", status=2).stderr.decode())

    def first_prompt(self, via: str) -> Json:
        return self.planner.prompts[f"{via}-works"][0]


class Running(Served):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        notify = {"slack": f"{cls.stub}/slack", "slack_signing_secret": SECRET, "every": "1s"}
        cls.serve(cls.support_agent() | {"notify": notify})

    def pause(self, name: str) -> tuple[str, Json]:
        """Gives the case, and the arguments that it waits with."""
        arguments = self.plan_email(name)
        pending = self.ask(name, request_id=name)
        self.assert_has(pending, status="triage", failure_reason="approval_required")
        self.assertEqual(self.calls("email", name), [])
        return pending["case_id"], arguments

    def assert_sent_once(self, name: str, arguments: Json, by: str) -> None:
        result = self.final(name)
        self.assert_has(result, status="success", final=True)
        self.assertEqual(self.calls("email", name), [arguments])
        (action,) = result["actions"]
        self.assert_has(action, tool="email", arguments=arguments, status="ok")
        self.assertIn(by, action["approved_by"])

    def test_the_command_approves_a_call_that_waited_through_a_kill(self) -> None:
        case, arguments = self.pause("killed")
        self.server.kill()
        self.start()
        weir(self.folder, "triage", "approve", case, "--by", "on-call")
        self.assert_sent_once("killed", arguments, "on-call")
        self.assertEqual(len(self.planner.prompts["killed"]), 2)

    def test_edited_arguments_run_only_if_they_pass_the_checks(self) -> None:
        case, arguments = self.pause("edited")
        approve = ("triage", "approve", case, "--by", "on-call", "--arguments")
        for bad, why in ((arguments | {"to": "Example Freight"}, "write only to customers"), ({"to": CUSTOMER}, "text")):
            self.assertIn(why, weir(self.folder, *approve, json.dumps(bad), status=2).stderr.decode())
        edited = arguments | {"to": "office@example.com"}
        weir(self.folder, *approve, json.dumps(edited))
        self.assert_sent_once("edited", edited, "on-call")

    def test_http_shows_the_call_and_approves_an_edit(self) -> None:
        case, arguments = self.pause("http")
        self.assert_has(self.http.get(f"/triage/{case}").json()["proposed_call"], tool="email", arguments=arguments)
        edited = arguments | {"to": "office@example.com"}
        self.http.post(f"/triage/{case}/approve", json={"arguments": edited, "by": "on-call"}).raise_for_status()
        self.assert_sent_once("http", edited, "on-call")

    def test_only_a_fresh_signed_click_approves_and_only_once(self) -> None:
        case, _ = self.pause("slack")
        shown, buttons = self.slack_offer(case)
        self.assertEqual(self.click(buttons["Approve"], secret="another"), 401)
        self.assertEqual(self.click(buttons["Approve"], age_s=400), 401)
        self.assertEqual(self.http.get(f"/triage/{case}").status_code, 200)

        self.assertEqual(self.click(buttons["Approve"]), 200)
        self.assert_sent_once("slack", shown, "on-call")
        self.assertEqual(self.click(buttons["Approve"]), 200)
        self.assert_sent_once("slack", shown, "on-call")

    def test_a_click_on_reject_tells_the_planner(self) -> None:
        case, _ = self.pause("refused")
        self.assertEqual(self.click(self.slack_offer(case)[1]["Reject"]), 200)
        self.assert_has(self.final("refused"), status="success")
        (told,) = tool_results(self.planner.prompts["refused"][-1])
        self.assertEqual((told["ok"], self.calls("email", "refused")), (False, []))

    def slack_offer(self, case: str) -> tuple[Json, dict[str, Json]]:
        """The arguments that the channel was shown, and the buttons under them by their labels."""

        def offers() -> list[tuple[Json, Json]]:
            blocks = [block for message in self.planner.posts["/slack"] for block in message["blocks"]]
            pairs = zip(blocks, blocks[1:])
            return [(text, row) for text, row in pairs if "elements" in row and row["elements"][0]["value"] == case]

        self.server.wait_for("its message to Slack", offers)
        text, row = offers()[0]
        buttons = {button["text"]["text"]: button for button in row["elements"]}
        return json.loads(text["text"]["text"].splitlines()[-1]), buttons

    def click(self, button: Json, secret: str = SECRET, age_s: int = 0) -> int:
        payload = {"type": "block_actions", "user": {"id": "U1", "username": "on-call"}, "actions": [button]}
        body, sent_at = urlencode({"payload": json.dumps(payload)}), str(int(time.time()) - age_s)
        signature = hmac.digest(secret.encode(), f"v0:{sent_at}:{body}".encode(), "sha256").hex()
        headers = {
            "content-type": "application/x-www-form-urlencoded",
            "x-slack-request-timestamp": sent_at,
            "x-slack-signature": f"v0={signature}",
        }
        return self.http.post("/slack/actions", content=body, headers=headers).status_code

    def test_a_replay_goes_on_after_the_tools_that_finished(self) -> None:
        broken = Reply(400, {}, '{"error": {"message": "Unsupported parameter", "type": "invalid_request_error"}}')
        self.planner.scripts["replayed"] = [calling("ticket", text="replayed"), broken]
        failed = self.ask("replayed", request_id="replayed")
        self.assert_has(failed, status="failed")
        self.assertEqual(len(failed["actions"]), 1)

        weir(self.folder, "dlq", "replay", "--all")
        self.server.wait_for("the replay", lambda: self.final("replayed").get("replay_of"))
        self.assert_has(
            self.final("replayed"), status="success", replay_of=failed["execution_id"], actions=failed["actions"]
        )
        self.assertEqual(len(self.calls("ticket", "replayed")), 1)
        (kept,) = tool_results(self.planner.prompts["replayed"][-1])
        self.assert_has(kept, ok=True, data={"took": {"text": "replayed"}})

    def test_a_session_keeps_its_order_over_http(self) -> None:
        requests = self.conversation("over-http")
        for request in requests:
            self.http.post("/requests", json=request).raise_for_status()
        self.assert_in_order(requests)

    def test_a_session_keeps_its_order_through_submit(self) -> None:
        requests = self.conversation("submitted")
        weir(self.folder, "submit", "-", stdin="\n".join(map(json.dumps, requests)).encode())
        self.assert_in_order(requests)

    def conversation(self, session: str) -> list[Json]:
        names = [f"{session}-{number}" for number in range(9)]
        # The first has to back off, so the others would overtake it if they could.
        self.planner.scripts[names[0]] = [Reply(500, {}, "{}")]
        return [{"request_id": name, "session_id": session, "input": name} for name in names]

    def assert_in_order(self, requests: list[Json]) -> None:
        names = [request["input"] for request in requests]
        for number, name in enumerate(names):
            self.assert_has(self.final(name), status="success")
            turns = [text for earlier in names[:number][-6:] for text in (earlier, f"Re: {earlier}")]
            self.assertEqual([text_of(turn) for turn in self.planner.prompts[name][-1]["messages"]], [*turns, name])


class NotRunning(Agents):
    def test_an_approval_carries_a_row_of_run_to_its_end(self) -> None:
        arguments = self.plan_email("row")
        config, requests = self.support_agent(), [{"request_id": "row", "session_id": "s", "input": "row"}]
        first = weir_run(self.folder, config, requests)
        self.assert_has(first.results["row"], status="triage", failure_reason="approval_required")
        self.assertEqual((first.status, self.calls("email", "row")), (1, []))

        (final,) = parse_lines(weir(self.folder, "triage", "approve", first.results["row"]["case_id"]).stdout)
        self.assert_has(final, status="success", final=True, raw_output="Re: row")

        again = weir_run(self.folder, config, requests)
        self.assertEqual((again.status, again.results["row"]), (0, final))
        self.assertEqual((self.calls("email", "row"), len(self.planner.prompts["row"])), ([arguments], 2))


@unittest.skipUnless(PROGRAMS, "WEIR_TEST_POSTGRES names no folder of PostgreSQL programs with pgvector")
class Memory(Served):
    database: Postgres

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.database = cls.enterClassContext(postgres())
        config = one_task(cls.stub, memory={"model": "scribe"})
        config["models"] |= {"scribe": {}, "embedder": {}}
        config["tasks"]["faq"] = {"models": ["m"], "cache": {"ttl": "15m", "semantic": True}}
        cls.serve(config | {"vectors": cls.database.settings() | {"model": "embedder"}})

    def teach(self, fact: str, **owner: str) -> None:
        before = self.database.count("weir_facts")
        self.assert_has(self.ask(f"Note that {fact}", **owner), status="success")
        self.server.wait_for("the fact's row", lambda: self.database.count("weir_facts") > before)

    def knows(self, fact: str, **owner: str) -> bool:
        """Whether the fact is in the prompt of a question with the same words."""
        question = fact.upper() + "?"
        self.assert_has(self.ask(question, **owner), status="success", flags=[], cached=False)
        return fact in json.dumps(self.planner.prompts[question][-1])

    def test_check_reaches_the_database_and_the_embeddings(self) -> None:
        said = weir(self.folder, "check", "--connect").stderr.decode()
        self.assertIn("vectors: ok", said)
        self.assertIn("model embedder: ok", said)

    def test_a_fact_reaches_its_users_next_session_and_nobody_elses(self) -> None:
        fact = "we pay by bank transfer"
        self.teach(fact, tenant_id="acme", user_id="payer", session_id="pay-1")
        self.assertTrue(self.knows(fact, tenant_id="acme", user_id="payer", session_id="pay-2"))
        self.assertFalse(self.knows(fact, tenant_id="acme", user_id="other", session_id="pay-3"))
        self.assertFalse(self.knows(fact, tenant_id="rival", user_id="payer", session_id="pay-1"))
        self.assertFalse(self.knows(fact, tenant_id="acme", session_id="pay-4"))

    def test_a_similar_question_is_a_hit_for_its_user_alone(self) -> None:
        first, similar = "How do I reset my password?", "My password: how do I reset?"
        self.ask(first, task_type="faq", tenant_id="acme", user_id="asker")
        self.server.wait_for("the answer's row", lambda: self.database.count("weir_answers"))
        hit = self.ask(similar, task_type="faq", tenant_id="acme", user_id="asker")
        self.assert_has(hit, cached=True, flags=["similar_question"], raw_output=f"Re: {first}")
        self.assertEqual(self.planner.prompts[similar], [])
        for tenant, user, text in (("acme", "other", similar), ("rival", "asker", similar), ("acme", "asker", "Why?")):
            miss = self.ask(text, task_type="faq", tenant_id=tenant, user_id=user)
            self.assert_has(miss, cached=False, raw_output=f"Re: {text}")

    def test_the_command_forgets_one_users_facts_and_turns(self) -> None:
        fact = "our warehouse is in the north"
        leaver, stayer = ({"tenant_id": "acme", "user_id": user, "session_id": user} for user in ("leaver", "stayer"))
        self.teach(fact, **leaver)
        self.teach(fact, **stayer)
        said = weir(self.folder, "forget", "--tenant", "acme", "--user", "leaver").stderr.decode()
        self.assertIn("Forgotten. Vectors deleted: 1.", said)
        self.assertFalse(self.knows(fact, **leaver))
        self.assertTrue(self.knows(fact, **stayer | {"session_id": "stayer-2"}))

    def test_http_forgets_one_session_and_its_facts(self) -> None:
        dropped, kept = "our office closes on fridays", "invoices go to the second floor"
        owner = {"tenant_id": "acme", "user_id": "tidy"}
        self.teach(dropped, session_id="dropped", **owner)
        self.teach(kept, session_id="kept", **owner)
        done = self.http.post("/forget", json={"tenant_id": "acme", "session_id": "dropped"})
        self.assertEqual((done.status_code, done.json()), (200, {"applied": True, "vectors_deleted": 1}))
        self.assertFalse(self.knows(dropped, session_id="dropped", **owner))
        self.assertTrue(self.knows(kept, session_id="dropped", **owner))

    def test_without_the_database_requests_succeed_and_facts_wait(self) -> None:
        fact, owner = "deliveries need a forklift", {"tenant_id": "acme", "user_id": "patient"}
        before = self.database.count("weir_facts")
        self.database.stop()
        try:
            result = self.ask(f"Note that {fact}", session_id="outage", **owner)
            self.assert_has(result, status="success", flags=["memory_unavailable"])
            chore = f"/requests/facts-{result['execution_id']}/story?tenant_id=acme"
            self.server.wait_for("a write that fails", lambda: "retry_scheduled" in self.http.get(chore).text, 30)
        finally:
            self.database.start()
        self.server.wait_for("the fact's row", lambda: self.database.count("weir_facts") > before)
        self.assertTrue(self.knows(fact, session_id="afterwards", **owner))

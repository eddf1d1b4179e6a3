"""`weir eval` on the examples' golden cases, on broken copies of them, and on cases that triage exports."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

from support import ROOT, Check, Json, Reply, last_words, one_task, parse, parse_lines, stub_provider, weir
from support import weir_run, write_config

# The scripted models answer at once, so their times tell only how busy this machine is.
GATE = ("eval", "golden.jsonl", "--simulate", "--baseline", "baseline.json", "--latency-slack", "30000", "--json")


def regressions(card: Json) -> set[tuple[str, str]]:
    return {(regression["kind"], regression["subject"]) for regression in card["regressions"]}


class Eval(Check):
    """Each eval starts a broker and then mostly waits out backoffs, so they all run side by side."""

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        pool = cls.enterClassContext(ThreadPoolExecutor(3))
        cls.exported = pool.submit(cls.export_and_run)
        cls.examples = [pool.submit(cls.example, name) for name in ("invoices", "support-agent")]
        cls.broken = pool.submit(
            cls.changed, "invoices", ["plain invoice", "personal data: card number"], "{15}[0-9]", "{99}[0-9]"
        )
        cls.dearer = pool.submit(cls.changed, "invoices", ["discount line"], "output: 10.00", "output: 20.00")

    @classmethod
    def example(cls, name: str) -> Json:
        return parse(weir(ROOT / "examples" / name, *GATE).stdout.decode())

    @classmethod
    def changed(cls, example: str, names: list[str], old: str, new: str) -> tuple[Json, Path]:
        folder = Path(shutil.copytree(ROOT / "examples" / example, cls.folder / names[0]))
        config, golden = folder / "weir.yaml", folder / "golden.jsonl"
        config.write_text(config.read_text().replace(old, new))
        golden.write_text("\n".join(line for line in golden.read_text().splitlines() if parse(line)["name"] in names))
        return parse(weir(folder, *GATE, "--junit", "out/eval.xml", status=1).stdout.decode()), folder

    @classmethod
    def export_and_run(cls) -> tuple[list[Json], Json, list[str]]:
        """A person mends an answer, the model learns it, and the exported case runs beside two that try a tool."""
        folder = cls.folder / "export"
        folder.mkdir()
        paths: list[str] = []
        total = ["200"]

        def answer(path: str, request: Json) -> Reply:
            paths.append(path)
            if not path.endswith("completions"):
                return Reply(200, {}, '"real"')
            if "tools" not in request:
                return Reply.saying('{"total": %s}' % total[0])
            if request["messages"][-1]["role"] == "tool":
                return Reply.saying(last_words(request))
            call = {"id": "1", "type": "function", "function": {"name": last_words(request), "arguments": "{}"}}
            return Reply.of("tool_calls", tool_calls=[call])

        with stub_provider(answer) as url:
            config = one_task(url, requires_json=True, review_when="output.total > 100")
            case = weir_run(folder, config, [{"request_id": "r", "input": "a bill"}]).results["r"]["case_id"]
            weir(folder, "triage", "approve", case, "--output", '{"total": 250.00}')
            exported = weir(folder, "triage", "export").stdout
            total[0] = "250"

            config["kafka"] = {"bootstrap_servers": "${A_VARIABLE_THAT_IS_NOT_SET}"}
            config["notify"] = {"webhook": f"{url}/notify"}
            config["tools"] = {
                "pay": {"description": "Pays.", "http": f"{url}/pay"},
                "look": {"description": "Looks.", "http": f"{url}/look", "side_effects": False, "cache": {"ttl": "1h"}},
            }
            config["tasks"]["agent"] = {
                "models": "m",
                "tools": ["pay", "look"],
                "on_result": f"{url}/result",
                "cache": {"ttl": "1h"},
            }
            write_config(folder, config)
            more = [
                {"name": name, "task_type": "agent", "input": tool, "expect": {"tools": tool, "contains": said}}
                for name, tool, said in [("pay", "pay", "done"), ("look", "look", "real"), ("again", "look", "real")]
            ]
            (folder / "golden.jsonl").write_bytes(exported + "\n".join(map(json.dumps, more)).encode())
            card = parse(weir(folder, "eval", "golden.jsonl", "--json", "--concurrency", "1").stdout.decode())
        return parse_lines(exported), card, [path for path in paths if not path.endswith("completions")]

    def test_the_examples_pass_all_thirty_cases(self) -> None:
        cards = [example.result() for example in self.examples]
        self.assertEqual([(card["passed"], card["failed"]) for card in cards], [(17, 0), (13, 0)])
        self.assertEqual([list(card["steps"]) for card in cards], [["answer", "critic"], ["planner", "tool"]])

    def test_a_broken_rule_is_a_regression(self) -> None:
        card, folder = self.broken.result()
        self.assertEqual(regressions(card), {("case", "personal data: card number")})
        failures = ElementTree.parse(folder / "out/eval.xml").findall(".//failure")
        self.assertEqual([failure.text for failure in failures], ['the answer contains "4111"'])

    def test_a_higher_cost_is_a_regression_though_every_case_passes(self) -> None:
        card, _ = self.dearer.result()
        self.assertEqual((card["failed"], regressions(card)), (0, {("cost", "cost")}))

    def test_an_exported_case_expects_the_edited_output_and_runs_as_it_is(self) -> None:
        exported, card, _ = self.exported.result()
        self.assertEqual(
            [(case["input"], case["expect"]["output"]) for case in exported], [("a bill", {"total": Decimal("250.00")})]
        )
        self.assert_has(card["cases"][0], name=exported[0]["name"], verdict="passed", status="triage")

    def test_only_the_read_only_tool_is_called_and_nothing_is_cached(self) -> None:
        _, card, paths = self.exported.result()
        self.assertEqual((card["passed"], paths), (4, ["/look", "/look"]))

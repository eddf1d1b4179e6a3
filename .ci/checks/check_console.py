"""An operator's night in a real browser: find a failure, mend a case, approve a call, replay the dead letters."""

import json
import shutil

import httpx
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.ui import WebDriverWait

from support import HOST, PATIENCE_S, Check, Json, Reply, free_ports, parse, serving, stub_provider

ADMIN, TENANT = "admin-token-0123456789", "tenant-token-0123456789"
MARKUP = "<img src=x onerror=\"document.title='run'\"><b>bold</b>"
# More digits than a double holds.
ACCOUNT = 12345678901234567891


class Console(Check):
    key_works = False
    paid: list[Json] = []

    @classmethod
    def provider(cls, path: str, request: Json) -> Reply:
        if path == "/pay":
            cls.paid.append(request)
            return Reply(200, {}, "{}")
        said = next(turn["content"] for turn in request["messages"] if turn["role"] == "user")
        if "tools" in request and request["messages"][-1]["role"] != "tool":
            function = {"name": "pay", "arguments": json.dumps({"account": ACCOUNT})}
            return Reply.of("tool_calls", tool_calls=[{"id": "c", "type": "function", "function": function}])
        if said.startswith("locked") and not cls.key_works:
            return Reply(401, {}, json.dumps({"error": {"message": f"Incorrect API key {MARKUP}"}}))
        return Reply.saying(json.dumps({"total": -1 if said.startswith("odd") else 5, "note": MARKUP}))

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        stub = cls.enterClassContext(stub_provider(cls.provider))
        (port,) = free_ports(1)
        tokens = [{"token": ADMIN, "role": "admin"}, {"token": TENANT, "role": "review", "tenant": "other"}]
        rules = [{"check": "output.total >= 0", "message": "total must not be negative"}]
        config = {
            "kafka": {"embedded_port": 0},
            "http": {"port": port, "tokens": tokens},
            "providers": {"stub": {"base_url": stub}},
            "models": {"m": {"price": {"input": 1, "output": 1}}},
            "tools": {"pay": {"description": "Pays.", "http": f"{stub}/pay"}},
            "tasks": {"t": {"models": "m", "rules": rules}, "agent": {"models": "m", "tools": ["pay"]}},
        }
        cls.enterClassContext(serving(cls.folder, config))
        cls.url = f"http://{HOST}:{port}"
        headers = {"authorization": f"Bearer {ADMIN}"}
        cls.http = cls.enterClassContext(httpx.Client(base_url=f"{cls.url}/v1", headers=headers, timeout=PATIENCE_S))
        for name in ("fine", "odd-1", "odd-2", "locked-1", "locked-2", "locked-3", "refund"):
            task = "agent" if name == "refund" else "t"
            request = {"request_id": name, "task_type": task, "input": f"{name} {MARKUP}"}
            cls.http.post("/requests?wait=60s", json=request).raise_for_status()
        cls.http.get("/report").raise_for_status()

        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium") or ""
        for argument in ("--headless", "--no-sandbox", "--disable-background-networking", "--window-size=1440,900"):
            options.add_argument(argument)
        service = webdriver.ChromeService(shutil.which("chromedriver"))
        cls.browser = cls.enterClassContext(webdriver.Chrome(options, service))

    def setUp(self) -> None:
        self.sign_in(ADMIN)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.find_elements(By.CSS_SELECTOR, "main img, main pre b, main code b"), [])
        self.assertTrue(self.browser.title.endswith("Weir"))
        self.assertEqual([line for line in self.browser.get_log("browser") if line["source"] != "network"], [])
        loaded = self.browser.execute_script("return performance.getEntriesByType('resource').map(each => each.name)")
        self.assertEqual([address for address in loaded if not address.startswith(self.url)], [])

    def sign_in(self, token: str) -> None:
        self.browser.get(f"{self.url}/health/live")
        self.browser.execute_script("sessionStorage.clear()")
        self.browser.get(self.url)
        self.find("dialog input").send_keys(token, Keys.ENTER)
        self.find("h1")

    def find(self, selector: str, text: str = "", click: bool = False) -> WebElement:
        def look(browser: webdriver.Chrome) -> WebElement | None:
            found = next((each for each in browser.find_elements(By.CSS_SELECTOR, selector) if text in each.text), None)
            if found and click:
                found.click()
            return found

        wait = WebDriverWait(self.browser, 30, 0.1, [StaleElementReferenceException])
        return wait.until(look, f"There is no {selector} with {text!r}")

    def press(self, *keys: str) -> None:
        self.browser.switch_to.active_element.send_keys(*keys)

    def result(self, request_id: str) -> Json:
        return parse(self.http.get(f"/requests/{request_id}?wait=60s").raise_for_status().text)

    def test_a_failure_is_found_and_its_group_replayed(self) -> None:
        self.find(".problem", "3 dead letters: auth")
        self.find("nav a", "Requests", click=True)
        self.find("input[type=search]").send_keys("locked-2", Keys.ENTER)
        WebDriverWait(self.browser, 30).until(lambda page: len(page.find_elements(By.CSS_SELECTOR, "tbody tr")) == 1)
        self.find("tbody a", "locked-2", click=True)
        self.assertIn(MARKUP, self.find(".timeline .error", "Incorrect API key").text)

        Console.key_works = True
        self.find("a.button", "Dead letters", click=True)
        self.find("tbody tr", "auth").find_element(By.TAG_NAME, "button").click()
        self.find("dialog", "Replay 3 dead letters?")
        self.find("dialog button", "Replay", click=True)
        self.find(".toast", "Replayed 3 dead letters")
        WebDriverWait(self.browser, 30).until(lambda page: "auth" not in page.find_element(By.TAG_NAME, "main").text)
        self.assertEqual([self.result(f"locked-{number}")["status"] for number in (1, 2, 3)], ["success"] * 3)

    def test_a_case_is_mended_and_another_rejected_from_the_keyboard(self) -> None:
        self.find("nav a", "Triage", click=True)
        self.find(".pane", "total must not be negative")
        self.find(".pane pre", f"odd-1 {MARKUP}")
        self.press("a")
        self.find("[role=alert]", "does not pass the checks")

        self.press("j", "k", "e")
        self.press(Keys.CONTROL, "a")
        self.press('{"total": 12.50}')
        self.press(Keys.CONTROL, Keys.ENTER)
        self.find(".case h2", "odd-2")
        self.press("r")
        self.find("dialog input").send_keys("not an invoice", Keys.ENTER)
        self.find(".empty", "No open cases")

        self.assertEqual(str(self.result("odd-1")["parsed_output"]["total"]), "12.50")
        self.assert_has(self.result("odd-2"), failure_reason="rejected")

    def test_the_digits_that_are_shown_for_approval_are_those_that_run(self) -> None:
        self.find("nav a", "Approvals", click=True)
        self.assertIn(str(ACCOUNT), self.find("textarea").get_property("value"))
        self.find("button", "Approve", click=True)
        self.find(".empty", "Nothing to approve")

        self.assert_has(self.result("refund"), status="success")
        self.assertEqual(self.paid, [{"account": ACCOUNT}])

    def test_the_report_points_out_a_poor_task_and_a_circuit_can_be_switched(self) -> None:
        self.find("nav a", "Report", click=True)
        self.find(".problem", "The first attempt of t passes")
        self.find("td", "total must not be negative")

        self.find("nav a", "Overview", click=True)
        self.find(".callee button", "Open circuit", click=True)
        self.find("dialog button", "Open circuit", click=True)
        self.find(".problem button", "Close circuit", click=True)
        self.find("dialog button", "Close circuit", click=True)
        self.find(".toast", "The circuit of m is closed")

    def test_a_tenants_reviewer_sees_nothing_of_others(self) -> None:
        self.sign_in(TENANT)
        pages = [link.text for link in self.browser.find_elements(By.CSS_SELECTOR, "nav a")]
        self.assertEqual(pages, ["Requests", "Triage", "Approvals"])
        self.find(".empty", "No requests")

        headers = {"authorization": f"Bearer {TENANT}"}
        paths = ("/overview", "/report", f"/executions/{self.result('fine')['execution_id']}")
        self.assertEqual([self.http.get(path, headers=headers).status_code for path in paths], [403, 403, 404])

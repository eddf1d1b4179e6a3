"""OpenAI's own SDK, with only its base URL changed."""

import json

import httpx
import openai
from openapi_spec_validator import validate
from pydantic import BaseModel

from support import HOST, Check, Json, Reply, free_ports, one_task, serving, stub_provider

WEATHER = {
    "type": "function",
    "function": {
        "name": "weather",
        "strict": True,
        "parameters": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
    },
}


class Invoice(BaseModel):
    vendor: str
    total: float


def user(text: str) -> list[Json]:
    return [{"role": "user", "content": text}]


class OpenAiSdk(Check):
    calls: list[Json]

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.calls = []
        (port,) = free_ports(1)
        config = one_task(cls.enterClassContext(stub_provider(cls.model)))
        config["tasks"]["reviewed"] = {"models": ["m"], "review_when": "true"}
        config |= {"kafka": {"embedded_port": 0}, "http": {"port": port, "tokens": [{"token": "k", "role": "submit"}]}}
        cls.enterClassContext(serving(cls.folder, config))
        cls.url = f"http://{HOST}:{port}"
        cls.sent = []
        hooks = {"request": [cls.sent.append]}
        http = openai.DefaultHttpxClient(event_hooks=hooks)
        cls.sdk = cls.enterClassContext(openai.OpenAI(base_url=cls.url + "/v1", api_key="k", http_client=http))

    @classmethod
    def model(cls, _: str, request: Json) -> Reply:
        cls.calls.append(request)
        turns = [turn for turn in request["messages"] if turn["role"] != "system"]
        if turns[-1]["role"] == "tool":
            return Reply.saying("It is " + turns[-1]["content"])
        if "tools" in request:
            call = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": '{"city": "Oslo"}'}}
            return Reply.of("tool_calls", content=None, tool_calls=[call])
        if "response_format" in request:
            # The first answer misses the schema, and the corrected one comes in a fence.
            return Reply.saying('{"vendor": 7}' if len(turns) == 1 else '```json\n{"vendor": "Mill", "total": 12.50}\n```')
        if turns[0]["content"] == "forbidden":
            return Reply(401, {}, '{"error": {"message": "Incorrect API key", "code": "invalid_api_key"}}')
        return Reply.saying("You said: " + turns[0]["content"])

    def test_plain(self) -> None:
        completion = self.sdk.chat.completions.create(model="t", messages=user("héj\n\ndata: x"), temperature=0.2)
        self.assertEqual(completion.choices[0].message.content, "You said: héj\n\ndata: x")
        self.assertEqual((completion.choices[0].finish_reason, completion.usage.total_tokens), ("stop", 10))

    def test_structured_is_corrected_before_the_caller_sees_it(self) -> None:
        completion = self.sdk.chat.completions.parse(model="t", messages=user("an invoice"), response_format=Invoice)
        self.assertEqual(completion.choices[0].message.parsed, Invoice(vendor="Mill", total=12.5))

    def test_tool_round_trip(self) -> None:
        asked = user("Is it cold?")
        first = self.sdk.chat.completions.create(model="t", messages=asked, tools=[WEATHER]).choices[0]
        call = first.message.tool_calls[0]
        self.assertEqual((first.finish_reason, json.loads(call.function.arguments)), ("tool_calls", {"city": "Oslo"}))
        turns = [*asked, first.message, {"role": "tool", "tool_call_id": call.id, "content": "4 degrees"}]
        second = self.sdk.chat.completions.create(model="t", messages=turns, tools=[WEATHER])
        self.assertEqual(second.choices[0].message.content, "It is 4 degrees")

    def test_streamed(self) -> None:
        usage = {"include_usage": True}
        chunks = list(self.sdk.chat.completions.create(model="t", messages=user("a\n\nb"), stream=True, stream_options=usage))
        text = "".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices)
        self.assertEqual((text, chunks[-1].usage.total_tokens), ("You said: a\n\nb", 10))

    def test_streamed_tool_call(self) -> None:
        with self.sdk.chat.completions.stream(model="t", messages=user("Rain?"), tools=[WEATHER]) as stream:
            call = stream.get_final_completion().choices[0].message.tool_calls[0]
        self.assertEqual(call.function.parsed_arguments, {"city": "Oslo"})

    def test_an_idempotency_key_pays_once(self) -> None:
        def ask(text: str) -> object:
            return self.sdk.chat.completions.create(model="t", messages=user(text), extra_headers={"Idempotency-Key": "i"})

        self.assertEqual(ask("once").id, ask("once").id)
        self.assertEqual(sum(call["messages"] == user("once") for call in self.calls), 1)
        self.assert_not_repeated(openai.ConflictError, lambda: ask("other"))

    def test_review_gives_its_case_and_is_not_repeated(self) -> None:
        error = self.assert_not_repeated(
            openai.BadRequestError, lambda: self.sdk.chat.completions.create(model="reviewed", messages=user("x"))
        )
        self.assertEqual(error.code, "review_required")
        self.assertRegex(error.body["case_id"], r"^[-0-9a-f]+\.\d+$")

    def test_errors_have_the_sdks_types(self) -> None:
        create = self.sdk.chat.completions.create
        self.assert_not_repeated(openai.NotFoundError, lambda: create(model="gpt-4o", messages=user("x")))
        self.assert_not_repeated(openai.BadRequestError, lambda: create(model="t", messages=user("x"), n=2))
        self.assert_not_repeated(openai.InternalServerError, lambda: create(model="t", messages=user("forbidden")))
        self.assert_not_repeated(openai.AuthenticationError, self.sdk.with_options(api_key="wrong").models.list)

    def test_tasks_are_models(self) -> None:
        self.assertEqual([model.id for model in self.sdk.models.list()], ["t", "reviewed"])

    def test_the_openapi_document_is_valid(self) -> None:
        validate(httpx.get(self.url + "/openapi.json").json())

    def assert_not_repeated(self, kind: type, call: object) -> openai.APIStatusError:
        before = len(self.sent)
        with self.assertRaises(kind) as caught:
            call()
        self.assertEqual(len(self.sent), before + 1)
        return caught.exception

"""A scripted planner with tools, a fact finder and embeddings, all behind one `stub_provider`."""

import json
import re
import zlib
from collections import defaultdict

from support import Json, Reply

DIMENSIONS = 256


def calling(tool: str, **arguments: object) -> Json:
    return {"name": tool, "arguments": json.dumps(arguments)}


def json_reply(body: object) -> Reply:
    return Reply(200, {"content-type": "application/json"}, json.dumps(body))


def text_of(message: Json) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(part["text"] for part in content)


def tool_results(prompt: Json) -> list[Json]:
    return [json.loads(text_of(message)) for message in prompt["messages"] if message["role"] == "tool"]


def embed(text: str) -> list[int]:
    """Texts with the same words are alike, whatever their order and case."""
    vector = [0] * DIMENSIONS
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % DIMENSIONS] += 1
    return vector


class Planner:
    """Knows a request by its input. Once its script has run out, it answers `Re: INPUT`."""

    def __init__(self) -> None:
        self.scripts: dict[str, list[Json | Reply]] = {}
        self.prompts: dict[str, list[Json]] = defaultdict(list)
        self.posts: dict[str, list[Json]] = defaultdict(list)

    def __call__(self, path: str, body: Json) -> Reply:
        if path.endswith("/embeddings"):
            texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
            data = [{"index": index, "embedding": embed(text)} for index, text in enumerate(texts)]
            return json_reply({"data": data, "usage": {"prompt_tokens": len(texts)}})
        if not path.endswith("/chat/completions"):
            self.posts[path].append(body)
            return json_reply({"took": body})
        said = [text_of(message) for message in body["messages"] if message["role"] == "user"][-1]
        if body["model"] == "scribe":
            return Reply.saying(json.dumps({"facts": sorted(set(re.findall(r"Note that ([\w ]+)", said)))}))
        return self.plan(said.splitlines()[-1], body)

    def plan(self, request: str, prompt: Json) -> Reply:
        self.prompts[request].append(prompt)
        script = self.scripts.get(request)
        step = script.pop(0) if script else Reply.saying(f"Re: {request}")
        if isinstance(step, Reply):
            return step
        call = {"id": f"call_{len(self.prompts[request])}", "type": "function", "function": step}
        return Reply.of("tool_calls", content=None, tool_calls=[call])

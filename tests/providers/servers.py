"""Loopback servers that enforce what each provider documents."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from langchain_anthropic import ChatAnthropic
from langchain_ollama import ChatOllama
from langchain_openai import ChatOpenAI


class Refusal(Exception):
    def __init__(self, message, status=400, code="invalid_request_error"):
        self.status, self.error = status, {"message": message, "type": code, "code": code}


class Provider(ThreadingHTTPServer):
    """Each answer in `script` is a text, a tool call as (name, arguments), or a Refusal. The last repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.cuts_off = ["Noted."], [], False
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def next_answer(self):
        answer = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        if isinstance(answer, Refusal):
            raise answer
        return answer

    def error_body(self, error):
        return {"type": "error", "error": error}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        try:
            status, body = 200, self.server.answer(request)
        except Refusal as refusal:
            status, body = refusal.status, self.server.error_body(refusal.error)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


def schemas_in(value):
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from schemas_in(inner)


class Anthropic(Provider):
    """A thinking block is bound to its prefix. The cache is written at four breakpoints at most."""

    def __init__(self):
        super().__init__()
        self.cache, self.read_shares = set(), []

    def client(self, **options):
        return ChatAnthropic(
            model="claude-sonnet-5-5", base_url=self.url, api_key="k", max_retries=0, **options
        )

    def answer(self, request):
        if request.get("tool_choice", {}).get("type") in ("any", "tool"):
            raise Refusal("tool_choice: this model cannot be forced to use a tool")
        prefix, prefixes, marked = "", [], []
        for role, block in self._blocks(request):
            if block.get("type") == "thinking" and block["signature"] != _digest(prefix):
                raise Refusal("A thinking block's prefix has changed.")
            prefix += json.dumps(
                [role, {k: v for k, v in block.items() if k != "cache_control"}], sort_keys=True
            )
            prefixes.append(prefix)
            marked += [prefix] * ("cache_control" in block)
        if len(marked := marked + [prefix] * ("cache_control" in request)) > 4:
            raise Refusal("A maximum of 4 blocks with cache_control may be provided.")
        self.read_shares.append(max(map(len, self.cache.intersection(prefixes)), default=0) / len(prefix))
        self.cache.update(marked)
        said = self.next_answer()
        block = {"type": "text", "text": said}
        if isinstance(said, tuple):
            block = {
                "type": "tool_use",
                "id": f"toolu_{len(self.requests)}",
                "name": said[0],
                "input": said[1],
            }
        return {
            **{
                "id": f"msg_{len(self.requests)}",
                "type": "message",
                "role": "assistant",
                "model": request["model"],
            },
            "content": [{"type": "thinking", "thinking": "Hm.", "signature": _digest(prefix)}, block],
            "stop_reason": "max_tokens"
            if self.cuts_off
            else "tool_use"
            if isinstance(said, tuple)
            else "end_turn",
            "usage": {"input_tokens": 900, "output_tokens": 300},
        }

    def _blocks(self, request):
        yield from (("tool", tool) for tool in request.get("tools", ()))
        for message in [{"role": "system", "content": request.get("system", [])}, *request["messages"]]:
            content = message["content"]
            for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
                yield message["role"], block


def _digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


class OpenAI(Provider):
    """With the limits of compatible servers: llama.cpp's grammars, and templates that want roles in turn."""

    has_json_schema = True

    def client(self, **options):
        return ChatOpenAI(model="local", base_url=f"{self.url}/v1", api_key="k", max_retries=0, **options)

    def answer(self, request):
        if "response_format" in request and not self.has_json_schema:
            raise Refusal("This response_format type is unavailable now")
        roles = " ".join(message["role"] for message in request["messages"])
        if "user user" in roles or " system" in roles:
            raise Refusal("Conversation roles must alternate")
        for tool in request.get("tools", ()):
            for schema in schemas_in(tool["function"]["parameters"]):
                if not schema.get("pattern", "^").startswith("^"):
                    raise Refusal("Pattern must start with '^' and end with '$'")
                if schema.get("type") == "object" and not schema.get("properties"):
                    raise Refusal("An object must list its properties")
        said = self.next_answer()
        message = {"role": "assistant", "content": said}
        if isinstance(said, tuple):
            function = {"name": said[0], "arguments": json.dumps(said[1])}
            call = {"id": f"call_{len(self.requests)}", "type": "function", "function": function}
            message = {"role": "assistant", "content": None, "tool_calls": [call]}
        return {
            **{"id": f"c{len(self.requests)}", "object": "chat.completion", "created": 0, "model": "local"},
            "choices": [
                {"index": 0, "message": message, "finish_reason": "length" if self.cuts_off else "stop"}
            ],
            "usage": {"prompt_tokens": 900, "completion_tokens": 300, "total_tokens": 1200},
        }


class Ollama(Provider):
    """It cuts a prompt to its window without a word."""

    was_cut = False

    def client(self, **options):
        return ChatOllama(model="qwen3", base_url=self.url, client_kwargs={"trust_env": False}, **options)

    def error_body(self, error):
        return {"error": error["message"]}

    def answer(self, request):
        window = request.get("options", {}).get("num_ctx") or 4096
        self.was_cut |= len(json.dumps([request["messages"], request.get("tools")])) / 4 > window
        said = self.next_answer()
        message = {"role": "assistant", "content": said}
        if isinstance(said, tuple):
            message |= {"content": "", "tool_calls": [{"function": {"name": said[0], "arguments": said[1]}}]}
        return {
            **{
                "model": "qwen3",
                "message": message,
                "done": True,
                "prompt_eval_count": 900,
                "eval_count": 300,
            },
            "done_reason": "length" if self.cuts_off else "stop",
        }

"""A scripted model behind OpenAI's two wire formats, on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKENS_IN, TOKENS_OUT = 1200, 34
TOKENS_CACHED, TOKENS_REASONING = 1000, 20
HANG = object()


@dataclass
class Refusal:
    status: int
    message: str = "No."
    code: str | None = None
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    status: int
    text: str
    content_type: str = "application/json"


@dataclass
class CutShort:
    reason: str
    text: str = "I will now"


def hand_over(results):
    """Solve crm TASK-002 from what the tools said. A move is a text, or a list of (tool, arguments)."""
    pages = [result for result in results if "results" in result]
    if not pages:
        return [("list_users", {})]
    users = {user["name"]: user["id"] for user in pages[0]["results"]}
    if len(pages) == 1:
        return [("list_opportunities", {"ownerId": users["Tomas Bergstrom"], "status": "open"})]
    if results[-1] is pages[-1]:
        deals, heir = pages[1]["results"], users["Priya Nair"]
        return [("reassign_opportunity", {"opportunityId": deal["id"], "newOwnerId": heir}) for deal in deals]
    return "Priya has the open deals now."


class ModelServer(ThreadingHTTPServer):
    """Makes the `first` moves, one a request, and then those of `policy`."""

    request_queue_size = 1024

    def __init__(self, first, policy):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.first, self.policy = list(first), policy
        self.requests, self.keys, self.closing = [], set(), threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"


@contextmanager
def model_server(*first, policy=hand_over):
    with ModelServer(first, policy) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.keys.add(self.headers.get("Authorization", "").removeprefix("Bearer "))
        move = server.first.pop(0) if server.first else server.policy(_results(request))
        if move is HANG:
            server.closing.wait()
        elif isinstance(move, Refusal):
            self._send(move.status, {"error": {"message": move.message, "code": move.code}}, move.headers)
        elif isinstance(move, Raw):
            self._send(move.status, move.text, {"Content-Type": move.content_type})
        elif isinstance(move, CutShort):
            body = _completion(move.text, [])
            body["choices"][0]["finish_reason"] = move.reason
            self._send(200, {"id": "cut", "model": request["model"], **body}, {})
        else:
            text, calls = (move, []) if isinstance(move, str) else (None, move)
            calls = [
                (f"call_{len(server.requests)}_{n}", {"name": tool, "arguments": _encoded(arguments)})
                for n, (tool, arguments) in enumerate(calls)
            ]
            body = (_response if self.path.endswith("/responses") else _completion)(text, calls)
            body = {"id": f"reply_{len(server.requests)}", "model": request["model"], **body}
            if request.get("stream") and "choices" in body:
                self._send(200, _streamed(body), {"Content-Type": "text/event-stream"})
            else:
                self._send(200, body, {})

    def _send(self, status, body, headers):
        data = _encoded(body).encode()
        with suppress(ConnectionError):  # a client that has timed out
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


def _encoded(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _results(request):
    outputs = [item["content"] for item in request.get("messages", []) if item["role"] == "tool"]
    outputs += [item["output"] for item in request.get("input", []) if item.get("type") == "function_call_output"]
    return [json.loads(output if isinstance(output, str) else output[0]["text"]) for output in outputs]


def _completion(text, calls):
    message = {"role": "assistant", "content": text}
    if calls:
        message["tool_calls"] = [{"id": name, "type": "function", "function": call} for name, call in calls]
    usage = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT}
    usage["prompt_tokens_details"] = {"cached_tokens": TOKENS_CACHED}
    usage["completion_tokens_details"] = {"reasoning_tokens": TOKENS_REASONING}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    return {"object": "chat.completion", "created": 1, "choices": [choice], "usage": usage}


def _streamed(completion):
    """The whole reply as one chunk."""
    [choice] = completion["choices"]
    delta = choice.pop("message")
    for index, call in enumerate(delta.get("tool_calls", [])):
        call["index"] = index
    chunk = completion | {"object": "chat.completion.chunk", "choices": [choice | {"delta": delta}]}
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"


def _response(text, calls):
    output = [{"type": "function_call", "id": f"fc_{name}", "call_id": name, **call} for name, call in calls]
    if text:
        content = [{"type": "output_text", "text": text, "annotations": []}]
        output.append({"type": "message", "id": "msg", "role": "assistant", "status": "completed", "content": content})
    usage = {
        "input_tokens": TOKENS_IN,
        "output_tokens": TOKENS_OUT,
        "total_tokens": TOKENS_IN + TOKENS_OUT,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    return {"object": "response", "created_at": 1, "status": "completed", "output": output, "usage": usage}

"""A scripted model on loopback, behind the streams that Claude Code and Codex read."""

import json
import threading
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.model_server import TOKENS_CACHED, TOKENS_IN, TOKENS_OUT, Refusal

RENEWED = "renewed-refresh-token"


@dataclass
class Script:
    """Codex's models call tools from JavaScript."""

    code: str


@dataclass
class Slow:
    """A move that is made only after a while."""

    seconds: float
    move: object


def chatgpt_tokens(expires, refresh_token):
    """Made up, and signed by nobody."""
    account = {"chatgpt_account_id": "account", "chatgpt_plan_type": "plus", "chatgpt_user_id": "user"}
    parts = ({"alg": "none"}, {"exp": expires, "https://api.openai.com/auth": account}, "unsigned")
    token = ".".join(urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts)
    return {"id_token": token, "access_token": token, "refresh_token": refresh_token, "account_id": "account"}


class ScriptedModel(ThreadingHTTPServer):
    """Makes one of its `moves` for each request: a text, a `Refusal`, or a call as (server, tool, arguments).

    The last move is repeated. Any may be `Slow`, and for Codex one may also be a `Script`.
    """

    def __init__(self, moves):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.moves, self.requests, self.keys = list(moves), [], set()
        self.url = f"http://127.0.0.1:{self.server_port}"

    @property
    def received(self):
        return json.dumps(self.requests, ensure_ascii=False)


@contextmanager
def scripted_model(*moves):
    with ScriptedModel(moves) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        is_catalog = self.path.startswith("/v1/models")
        self._send(200 if is_catalog else 404, '{"models": []}', {"Content-Type": "application/json"})

    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/token":
            return self._send(200, json.dumps(chatgpt_tokens(2**32, RENEWED)), {"Content-Type": "application/json"})
        events = {"/v1/messages": _message, "/v1/responses": _response}.get(self.path.partition("?")[0])
        if not events:
            return self.send_error(404)
        server.requests.append(request := json.loads(body))
        server.keys.add(self.headers.get("x-api-key") or self.headers.get("Authorization", "").removeprefix("Bearer "))
        move = server.moves.pop(0) if server.moves[1:] else server.moves[0]
        if isinstance(move, Slow):
            time.sleep(move.seconds)
            move = move.move
        if isinstance(move, Refusal):
            error = {"type": "error", "error": {"type": move.code, "code": move.code, "message": move.message}}
            return self._send(move.status, json.dumps(error), {"Content-Type": "application/json", **move.headers})
        stream = events(move, f"call_{len(server.requests)}", request)
        text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in stream)
        return self._send(200, text, {"Content-Type": "text/event-stream"})

    def _send(self, status, text, headers):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Length": len(text.encode()), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _message(move, name, request):
    if isinstance(move, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": move}
    else:
        server, tool, arguments = move
        block = {"type": "tool_use", "id": name, "name": f"mcp__{server}__{tool}", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    usage = {"input_tokens": TOKENS_IN - TOKENS_CACHED, "cache_read_input_tokens": TOKENS_CACHED, "output_tokens": 1}
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": request["model"], "content": []}
    stop = {"stop_reason": "end_turn" if isinstance(move, str) else "tool_use"}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": TOKENS_OUT}},
        {"type": "message_stop"},
    ]


def _response(move, name, request):
    if isinstance(move, tuple):
        server, tool, arguments = move
        move = Script(f"text(await tools.mcp__{server.replace('-', '_')}__{tool}({json.dumps(arguments)}))")
    if isinstance(move, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": move}]}
    else:
        item = {"type": "custom_tool_call", "call_id": name, "name": "exec", "input": move.code}
    usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT}
    usage["input_tokens_details"] = {"cached_tokens": TOKENS_CACHED}
    return [
        {"type": "response.created", "response": {"id": f"resp_{name}"}},
        {"type": "response.output_item.done", "item": item | {"id": f"item_{name}"}},
        {"type": "response.completed", "response": {"id": f"resp_{name}", "usage": usage}},
    ]

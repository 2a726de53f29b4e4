"""A server on this machine that answers every chat request at once."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FINDING = "the load is carried by masonry"
REPLIES = {  # by words of the prompt; with these, the candidates of `compose` pass through every stage
    b"You are the planner": f"LEAD: 1\nSPAN: {FINDING}\nANSWER: masonry\nOBSERVATIONS: Thick walls.\nPRINCIPLE: Mass.",
    b"You are the writer": "QUESTION: Judging by Image 1, which material holds up the floors?",
    b"You are an auditor": "REASON: It is sound.\nVERDICT: pass",
    b"You are the checker": "ANSWER: masonry",
    b"": "ANSWER: yes\nREASON: It is quick.",
}
PROMPT_BYTES = 5000  # it follows the images


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1  # the reply leaves in one piece

    def do_POST(self) -> None:
        prompt = self.rfile.read(int(self.headers["Content-Length"]))[-PROMPT_BYTES:]
        message = {"role": "assistant", "content": next(text for words, text in REPLIES.items() if words in prompt)}
        reply = json.dumps({"model": "instant", "choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def instant_server() -> Iterator[str]:
    """Yield its base URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()

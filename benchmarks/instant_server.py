"""A server on this machine that answers every chat request at once."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TEXT = "QUESTION: What do the drawings give for the marked part?\nVERDICT: pass\nANSWER: yes\nREASON: It is quick."
MESSAGE = {"role": "assistant", "content": TEXT}  # it serves each role of `compose` too
REPLY = json.dumps({"model": "instant", "choices": [{"message": MESSAGE, "finish_reason": "stop"}]}).encode()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1  # the reply leaves in one piece

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(REPLY)))
        self.end_headers()
        self.wfile.write(REPLY)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def instant_server() -> Iterator[str]:
    """Yield its base URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()

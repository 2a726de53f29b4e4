"""Jobs that a helper process can import."""

import os
import time


def wait_for(path):
    deadline = time.monotonic() + 120
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    return os.getpid()


def leave(path, home, elsewhere="return"):
    """Leave a file that names this process. In any process but `home`, then do as told."""
    path.with_suffix(".new").write_text(str(os.getpid()))
    path.with_suffix(".new").replace(path)
    if os.getpid() != home:
        {"return": int, "crash": os.abort, "raise": lambda: 1 / 0, "hang": lambda: time.sleep(600)}[elsewhere]()
    return os.getpid()


def fail_after(path):
    wait_for(path)
    raise ValueError("at fault")

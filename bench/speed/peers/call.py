"""Makes a call as calls/main.ts does, and prints the same: FOLDER CALL_AS_JSON MOST_TIMES [OPTION]"""

import json
import os
import re
import sys
import time
from contextlib import contextmanager

FOLDER, CALL, MOST_TIMES, *OPTIONS = sys.argv[1:]
# After so many seconds a call is not made again.
PATIENCE = 0.5

os.chdir(FOLDER)
_times = []


@contextmanager
def clock():
    """Times the library's call. What follows it is what the command does besides."""
    start = time.perf_counter()
    yield
    _times.append(time.perf_counter() - start)


def answer(functions):
    name, *arguments = json.loads(CALL)
    if name == "onStore":
        name, *arguments = arguments
    function = functions[re.sub("(?=[A-Z])", "_", name).lower()]
    start = time.perf_counter()
    given = function(*arguments)
    first_end = time.perf_counter()
    for _ in range(1, int(MOST_TIMES)):
        if time.perf_counter() - start < PATIENCE:
            function(*arguments)
    called = {"times": _times, "repeating": time.perf_counter() - first_end}
    print(json.dumps(called if given is None else {**called, "answer": float(given)}))

"""Checks that an installed waygrid serves every file of its page, and answers it."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

STATIC = Path(__file__).parents[1] / "src" / "waygrid" / "playground" / "static"

command = [sys.executable, "-m", "waygrid", "play", "--port", "0", "--no-browser"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
    try:
        assert process.stdout is not None
        address = re.findall(r"http\S+", process.stdout.readline())[0]
        fetch = build_opener(ProxyHandler({})).open
        for file in STATIC.iterdir():
            assert fetch(address + file.name).read() == file.read_bytes(), file.name
        assert b"meadow" in fetch(address + "api/first", b"").read()
    finally:
        process.terminate()

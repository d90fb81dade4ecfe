"""Sends a server 2,000 requests from 16 clients, checks every answer, and follows the server's memory.

Usage: python3 tests/bench/server_load.py path/to/lorikeet-cli [OPTION OF serve]...

A right answer has the bytes that `apply` writes. Some requests are wrong on purpose, and some clients hang up.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

CLIENTS = 16
ROUNDS = 10
REQUESTS = 2000
SAMPLE = Path(__file__).parents[2] / "assets/sample/dandelions.jpg"


@dataclass
class Case:
    query: str
    body: bytes
    status: int = 200
    answer: bytes = b""


def apply(source: Path, target: Path, *steps: str) -> bytes:
    filters = [f"--filter={step}" for step in steps]
    subprocess.run(
        [sys.argv[1], "apply", source, "-o", target, "--overwrite", *filters], check=True, capture_output=True
    )
    return target.read_bytes()


def make_cases(folder: Path) -> list[Case]:
    cases = []
    for width, steps in (
        (900, ["hue"]),
        (640, ["blur:sigma=2", "vibrance"]),
        (400, ["rotate:degrees=9"]),
        (64, ["upscale"]),
    ):
        for extension in ("jpg", "png", "webp"):
            photo = folder / f"in.{extension}"
            body = apply(SAMPLE, photo, f"resize:width={width}")
            query = urlencode({"step": steps, "format": "jpg"}, doseq=True)
            cases.append(Case(query, body, answer=apply(photo, folder / "out.jpg", *steps)))
    body = cases[0].body
    return [*cases, Case("step=heu", body, 422), Case("", body[: len(body) // 2], 422), Case("", b"text", 415)]


def ask(address: str, token: str, case: Case, hangs_up: bool) -> str:
    connection = HTTPConnection(address, timeout=120)
    connection.request("POST", f"/v1/apply?{case.query}", case.body, {"Authorization": f"Bearer {token}"})
    if hangs_up:
        connection.close()
        return "hung up"
    response = connection.getresponse()
    answer = response.read()
    if response.status in (429, 503):
        assert json.loads(answer)["error"]
        time.sleep(int(response.headers["Retry-After"]))
    else:
        assert response.status == case.status, answer
        assert answer == case.answer if case.status == 200 else json.loads(answer)["error"], case.query
    return str(response.status)


def resident_mib(process: int) -> int:
    return int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[0]) // 1024


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        cases = make_cases(Path(folder))
    command = ["env", "-u", "LORIKEET_TOKEN", sys.argv[1], "serve", "--port", "0", "--json", *sys.argv[2:]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            started = json.loads(server.stdout.readline())
            address, token = started["url"].removeprefix("http://"), started["token"]
            choices = random.Random(1)
            outcomes: Counter[str] = Counter()
            memory = []
            start = time.perf_counter()
            with ThreadPoolExecutor(CLIENTS) as pool:
                for _ in range(ROUNDS):
                    plan = [(choices.choice(cases), choices.random() < 0.03) for _ in range(REQUESTS // ROUNDS)]
                    outcomes.update(pool.map(lambda planned: ask(address, token, *planned), plan))
                    memory.append(resident_mib(server.pid))
            print(f"{REQUESTS} requests in {time.perf_counter() - start:.0f} s: {dict(sorted(outcomes.items()))}")
            print(f"MiB resident after each {REQUESTS // ROUNDS}:", *memory)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()

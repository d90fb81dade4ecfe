"""Validates the OpenAPI file, and filters a photo from /docs in headless Chromium. .ci/server runs it.

Usage: python3 tests/server/in_browser.py path/to/lorikeet-cli [SCREENSHOT]
"""

import base64
import hashlib
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

from openapi_spec_validator import validate
from playwright.sync_api import sync_playwright
from swagger_ui_bundle import swagger_ui_path

PHOTO = Path(__file__).parents[2] / "assets/sample/dandelions.jpg"


@contextmanager
def server(*options: str) -> Iterator[dict[str, str]]:
    command = ["env", "-u", "LORIKEET_TOKEN", sys.argv[1], "serve", "--port", "0", "--json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            yield json.loads(process.stdout.readline())
        finally:
            process.terminate()


def check_pinned_hashes(url: str) -> None:
    """The package holds the version that the page pins."""
    pinned = re.findall(r'/([\w.-]+)" integrity="sha384-([^"]+)"', urlopen(f"{url}/docs").read().decode())
    assert len(pinned) == 2
    for name, digest in pinned:
        assert base64.b64decode(digest) == hashlib.sha384(Path(swagger_ui_path, name).read_bytes()).digest(), name


def filter_in_browser(url: str, token: str) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{url}/docs")
        page.get_by_role("button", name="Authorize", exact=True).click()
        page.locator(".auth-container input").fill(token)
        page.locator(".auth-btn-wrapper .authorize").click()
        page.locator(".btn-done").click()
        apply = page.locator("#operations-default-apply")
        apply.locator(".opblock-summary-path").click()
        apply.get_by_text("Try it out").click()
        apply.get_by_text("Add string item").click()
        apply.locator("[data-param-name=step] input").fill("resize:width=300")
        apply.locator("input[type=file]").set_input_files(PHOTO)
        apply.get_by_text("Execute").click()
        result = apply.locator(".live-responses-table img")
        assert result.evaluate("async image => (await image.decode(), image.naturalWidth)") == 300
        if len(sys.argv) > 2:
            page.screenshot(path=sys.argv[2], full_page=True)


if __name__ == "__main__":
    with server() as plain:
        validate(json.load(urlopen(f"{plain['url']}/openapi.json")))
        check_pinned_hashes(plain["url"])
    with server("--swagger-ui", str(swagger_ui_path)) as local:
        filter_in_browser(local["url"], local["token"])
    print("The OpenAPI file is valid, and /docs filtered a photo.")

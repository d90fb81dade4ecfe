"""Checks that a report shows in Chromium with no network, and that a file's name stays text. .ci/report runs it.

Usage: python3 tests/timing/report_in_chromium.py path/to/lorikeet-cli
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

PHOTO = Path(__file__).parents[2] / "assets/sample/dandelions.jpg"
NAME = "<img src=x>.jpg"
# The report allows no script, so a page around it does the looking.
PAGE = """<iframe src="report.html" width="1000" onload="
    const report = this.contentDocument;
    document.title = encodeURIComponent(JSON.stringify({
        text: report.body.innerText,
        raw: report.querySelector('pre').textContent,
        fetching: report.querySelectorAll('[src], [href], script').length,
        charts: [...report.querySelectorAll('svg[role=img]')].map(chart => chart.getBBox().width),
    }))"></iframe>"""


def main(folder: Path) -> None:
    shutil.copy(PHOTO, folder / NAME)
    options = ["--size", "600x400", "-f", "blur", "--report", str(folder / "report.html"), "--json"]
    printed = json.loads(subprocess.check_output([sys.argv[1], "bench", folder / NAME, *options]))
    (folder / "page.html").write_text(PAGE)
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
    options = ["--headless", "--no-sandbox", "--allow-file-access-from-files", f"--user-data-dir={folder}", *offline]
    command = ["chromium", *options, "--dump-dom", (folder / "page.html").as_uri()]
    title = re.findall("<title>(.*)</title>", subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True))
    shown = json.loads(unquote(title[0]))
    assert NAME in shown["text"]
    assert shown["fetching"] == 0
    assert json.loads(shown["raw"]) == printed
    assert len(shown["charts"]) >= 4 and min(shown["charts"]) > 300
    print(f"Chromium shows the report's {len(shown['charts'])} charts, and {NAME} as text.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

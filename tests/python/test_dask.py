"""app/python/examples/dask_folder.py, on a cluster of this computer's own."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import distributed
import numpy as np
import pytest
from PIL import Image
from support import SOURCE, photo

import lorikeet

EXAMPLES = SOURCE / "app/python/examples"


def make_photos(folder: Path, count: int, width: int) -> dict[str, np.ndarray]:
    folder.mkdir()
    first = photo(width, width // 2)
    photos = {f"{i}.png": np.roll(first, i, axis=1) for i in range(count)}
    for name, pixels in photos.items():
        Image.fromarray(pixels).save(folder / name, compress_level=0)
    return photos


def test_killing_a_worker_loses_no_file(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.syspath_prepend(EXAMPLES)
    import dask_folder

    photos, out = make_photos(tmp_path / "in", 40, 800), tmp_path / "out"
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.Client(**options) as client, ThreadPoolExecutor() as pool:
        victim = min(client.run(os.getpid).values())
        running = pool.submit(dask_folder.run_folder, client, tmp_path / "in", out, lorikeet.Recipe("invert"))
        # It dies with a file open.
        while not (len(list(out.glob("*.png"))) >= 4 and holds_file_in(victim, out)):
            assert not running.done(), running.result()
            time.sleep(0.001)
        os.kill(victim, signal.SIGKILL)
        results = running.result(120)
    assert len(results) == len(photos)
    assert {result.status for result in results} <= {"ok", "skipped"}
    assert {file.name for file in out.iterdir()} == photos.keys()
    for name, pixels in photos.items():
        np.testing.assert_array_equal(Image.open(out / name), 255 - pixels)


def holds_file_in(process: int, folder: Path) -> bool:
    try:
        return any(link.readlink().is_relative_to(folder) for link in Path(f"/proc/{process}/fd").iterdir())
    except FileNotFoundError:
        return False


def test_the_example_runs_as_a_program_and_reports_a_damaged_file(tmp_path: Path) -> None:
    photos = make_photos(tmp_path / "in", 3, 40)
    (tmp_path / "in/cut.png").write_bytes((tmp_path / "in/0.png").read_bytes()[:900])
    command = [sys.executable, "-B", EXAMPLES / "dask_folder.py", "in", "out", "flip", "--workers", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert sorted(line.split()[0] for line in done.stdout.splitlines()) == ["failed", "ok", "ok", "ok"], done.stderr
    assert done.returncode == 1
    np.testing.assert_array_equal(Image.open(tmp_path / "out/2.png"), photos["2.png"][:, ::-1])

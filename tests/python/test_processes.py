"""Threads, signals, forks and the exit. What hangs here fails at the limit of python()."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import SAMPLE, photo, public_file, python

import lorikeet

# `endless` would take many minutes.
PRELUDE = """
        import os, signal, sys, threading, time, warnings, numpy as np, lorikeet
        warnings.simplefilter("ignore", DeprecationWarning)  # Of a fork beside threads.
        small, large = np.zeros((300, 300, 3), np.uint8), np.zeros((3000, 4000, 3), np.uint8)
        endless = ["bilateral:radius=30"] * 150
        def interrupt_soon():
            signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job starts without it.
            threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        def in_child(work):
            if (child := os.fork()) == 0:
                signal.alarm(60)
                work()
                sys.exit()
            assert os.waitpid(child, 0)[1] == 0
        def message_of(work):
            try:
                work()
            except lorikeet.Error as error:
                return str(error)
"""


def test_threads_share_an_engine(engine: lorikeet.Engine) -> None:
    recipe = lorikeet.Recipe("blur", "hue")
    jobs = [(photo(60 + i), step) for i in range(12) for step in (recipe, "median", "auto-levels", "flip")]
    jobs += [(photo(24, 16 + i), "upscale") for i in range(3)]
    expected = [engine.apply(*job) for job in jobs]
    with ThreadPoolExecutor(6) as pool:
        for made, wanted in zip(pool.map(lambda job: engine.apply(*job), jobs * 3), expected * 3, strict=True):
            np.testing.assert_array_equal(made, wanted)


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_ctrl_c_interrupts_work_that_has_released_the_gil(device: str) -> None:
    # The timer's thread could not send it if the GIL were held.
    python(
        PRELUDE
        + """
        engine = lorikeet.Engine(sys.argv[1])
        interrupt_soon()
        try:
            engine.apply(large, *endless)
            sys.exit("it ran to its end")
        except KeyboardInterrupt:
            assert engine.apply(small, "invert").min() == 255
        """,
        device,
    )


def test_ctrl_c_interrupts_a_batch_and_leaves_no_file(tmp_path: Path) -> None:
    python(
        PRELUDE
        + """
        interrupt_soon()
        try:
            lorikeet.Engine("cpu").batch(sys.argv[1], sys.argv[2], *endless)
            sys.exit("it ran to its end")
        except KeyboardInterrupt:
            pass
        """,
        SAMPLE,
        tmp_path,
    )
    assert not list(tmp_path.iterdir())


def test_a_handler_that_does_not_raise_lets_the_work_go_on() -> None:
    python(
        PRELUDE
        + """
        seen = []
        signal.signal(signal.SIGALRM, lambda *_: seen.append(1))
        signal.setitimer(signal.ITIMER_REAL, 0.005, 0.005)
        assert lorikeet.Engine("cpu").apply(large[:500], "bilateral:radius=10", "invert").min() == 255
        signal.setitimer(signal.ITIMER_REAL, 0)
        assert seen
        """
    )


def test_the_program_ends_while_daemon_threads_work() -> None:
    python(
        PRELUDE
        + """
        engine = lorikeet.Engine("cpu")
        def work(*job):
            while True:
                engine.apply(*job)
        for job in (large, *endless), (small, "hue"):
            threading.Thread(target=work, args=job, daemon=True).start()
        time.sleep(0.5)
        """
    )


def test_a_forked_child_works_on_the_cpu(tmp_path: Path) -> None:
    python(
        PRELUDE
        + """
        engine, recipe = lorikeet.Engine("cpu"), lorikeet.Recipe("blur", "invert")
        def work():
            assert engine.apply(large, recipe).min() == 255
            assert engine.apply(small[:64, :64], "denoise:sigma=10").shape == (64, 64, 3)
            for kind in "jpg", "png", "tif", "avif", "jxl":
                file = f"{sys.argv[1]}/{os.getpid()}.{kind}"
                engine.write(file, small, overwrite=True)
                assert engine.read(file).pixels.shape == small.shape
        work()
        made = engine.apply(large, recipe)
        in_child(lambda: (work(), in_child(work), made.fill(0)))
        assert made.min() == 255
        work()
        """,
        tmp_path,
    )


def test_a_child_reads_what_its_parent_has_read_or_says_why_not() -> None:
    folder = public_file("formats") or pytest.skip("LORIKEET_TEST_DATA is not set")
    python(
        PRELUDE
        + """
        warnings.simplefilter("ignore")
        engine = lorikeet.Engine("cpu")
        def read_all():
            return {file: message_of(lambda: engine.read(file)) for file in sys.argv[1:]}
        in_parent = read_all()
        def work():
            for file, message in read_all().items():
                assert "'spawn'" in message if file.endswith(".webp") else message == in_parent[file], (file, message)
        in_child(work)
        """,
        *(file for file in folder.rglob("*.*") if file.stat().st_size < 100_000),
    )


def test_a_child_has_the_gpu_unless_its_parent_has_loaded_vulkan() -> None:
    python(
        PRELUDE
        + """
        in_child(lambda: lorikeet.Engine("gpu").apply(small, "invert"))
        gpu = lorikeet.Engine("gpu")
        made, kept = gpu.apply(small, "invert"), gpu.upload(small)
        lorikeet.apply(small, "text:text=a")
        def work():
            assert made.min() == 255
            assert "'spawn'" in message_of(lambda: gpu.apply(small, "invert"))
            assert "'spawn'" in message_of(lambda: lorikeet.Engine(0))
            assert "before a fork" in message_of(kept.download)
            with warnings.catch_warnings(record=True) as caught:
                assert lorikeet.Engine().apply(small, "invert").min() == 255
                assert lorikeet.apply(small, "invert").min() == 255
            assert "the CPU is used" in str(caught[0].message)
            assert "'spawn'" in message_of(lambda: lorikeet.apply(small, "text:text=b"))
            assert "'spawn'" in message_of(lambda: lorikeet.apply(small, "kernel:file=" + sys.argv[1]))
        in_child(work)
        assert np.asarray(gpu.apply(kept, "invert")).min() == 255
        """,
        SAMPLE.parents[1] / "kernels/hue.glsl",
    )


def test_a_child_that_was_forked_during_work_says_so() -> None:
    python(
        PRELUDE
        + """
        engine = lorikeet.Engine("cpu")
        threading.Thread(target=engine.apply, args=(large, *endless), daemon=True).start()
        time.sleep(0.5)
        def work():
            assert "forked while another thread" in message_of(lambda: engine.apply(small, "invert"))
        in_child(work)
        """
    )

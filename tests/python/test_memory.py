"""Each runs in a new process, whose memory says something."""

import pytest
from support import python


@pytest.mark.parametrize("channels", [1, 3, 4])
def test_a_contiguous_array_is_not_copied(channels: int) -> None:
    growth = python(
        """
        import resource, sys, numpy as np, lorikeet
        engine = lorikeet.Engine("cpu", threads=2)
        source, out = np.full((2, 6000, 8000, int(sys.argv[1])), 255, np.uint8)
        steps = "hue", "blur:sigma=1", "sharpen", "median", "flip"
        for step in steps:
            engine.apply(source[:400], step, out=out[:400])
        peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        before = peak()
        for step in steps:
            engine.apply(source, step, out=out)
        print((peak() - before) / source.nbytes)
        """,
        channels,
    )
    assert float(growth) < 0.1


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_ten_thousand_calls_leak_nothing(device: str) -> None:
    python(
        """
        import contextlib, ctypes, gc, os, sys, numpy as np, lorikeet
        os.environ.pop("LORIKEET_VALIDATE", None)
        class Usage(ctypes.Structure):
            _fields_ = [(f"field{i}", ctypes.c_size_t) for i in range(10)]
        mallinfo = ctypes.CDLL(None).mallinfo2
        mallinfo.restype = Usage
        engine, recipe = lorikeet.Engine(sys.argv[1]), lorikeet.Recipe("hue")
        pixels = np.zeros((16, 16, 3), np.uint8)
        out, photo = pixels.copy(), lorikeet.Photo(pixels)

        def calls(count):
            for i in range(count // 5):
                engine.apply(pixels, f"hue:degrees={1 + i / 100}")
                engine.apply(pixels[::-1], recipe, out=out)
                engine.apply(photo, recipe)
                engine.upload(pixels, recipe)
                with contextlib.suppress(lorikeet.UsageError):
                    engine.apply(pixels, "resize:scale=2", out=out)

        def held():
            gc.collect()
            usage = mallinfo()
            counts = [sys.getrefcount(each) for each in (pixels, out, photo, recipe, engine)]
            counts += [len(os.listdir(f"/proc/self/{kind}")) for kind in ("fd", "task")]
            return usage.field4 + usage.field7, sys.getallocatedblocks(), counts

        calls(1000)
        bytes_before, blocks_before, counts_before = held()
        calls(10_000)
        bytes_after, blocks_after, counts_after = held()
        # The least that malloc gives is 32 bytes, which one kind of call would lose 2,000 times.
        assert bytes_after - bytes_before < 32_000, bytes_after - bytes_before
        assert blocks_after - blocks_before < 200, blocks_after - blocks_before
        assert counts_after == counts_before
        """,
        device,
    )

"""The wheel works beside packages that bring the same libraries, whether it is imported before them or after."""

import importlib
import subprocess
import sys
import tempfile
from pathlib import Path

NEIGHBOURS = ["pyvips", "cv2", "PIL.Image", "torch"]
SAMPLE = Path(__file__).parents[2] / "assets/sample/dandelions.jpg"


def work_together(order: list[str], folder: Path) -> None:
    modules = {name: importlib.import_module(name) for name in order}
    lorikeet, pyvips, cv2, pillow, torch = (modules[name] for name in ["lorikeet", *NEIGHBOURS])
    pixels = lorikeet.apply(lorikeet.read(SAMPLE), "resize:width=300", "text:text=Lorikeet", "upscale").pixels
    for kind in "png", "tif", "webp":
        ours, theirs = str(folder / f"ours.{kind}"), str(folder / f"theirs.{kind}")
        lorikeet.write(ours, pixels, quality=100)
        assert (cv2.imread(ours)[:, :, ::-1] == pixels).all()
        assert pillow.open(ours).tobytes() == pixels.tobytes()
        pyvips.Image.new_from_file(ours).write_to_file(theirs + "[lossless]" * (kind == "webp"))
        assert (lorikeet.read(theirs).pixels == pixels).all()

    planes = torch.from_numpy(pixels).permute(2, 0, 1).contiguous()
    out = torch.empty_like(planes)
    lorikeet.apply(planes.permute(1, 2, 0), "invert", out=out.permute(1, 2, 0))
    assert torch.equal(out, 255 - planes)
    assert (lorikeet.Engine("gpu").apply(pillow.fromarray(pixels), "invert") == 255 - pixels).all()


if __name__ == "__main__":
    if sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            work_together(sys.argv[1:], Path(scratch))
    else:
        for names in ["lorikeet", *NEIGHBOURS], [*NEIGHBOURS, "lorikeet"]:
            subprocess.run([sys.executable, __file__, *names], check=True)

"""The real window, from the hand's move to the painted frame."""

import re

from performance.page import Row
from performance.setup import Setup

WORKS = {
    "Exposure of mask 1": "A slider, with five masked groups and 500 strokes",
    "brush": "The brush, with the same",
    "a click on an object": "A click on an object",
    "loading the model": "Before the first click: loading the model and encoding the photo",
}


def measure(setup: Setup) -> list[Row]:
    setup.run("cli", "models", "--download", "sam2.1-tiny")
    outputs = {
        "GPU": setup.run("masks-bench", "gpu", "brief"),
        "2 cores": setup.run("masks-bench", "cpu", "brief", cores=2),
    }
    return [
        Row(work, {on: float(re.findall(f"{line}.*? ([0-9.]+) ms", output)[0]) for on, output in outputs.items()})
        for line, work in WORKS.items()
    ]

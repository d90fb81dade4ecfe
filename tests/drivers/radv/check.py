"""Reads what RADV says of each pipeline, for three AMD GPUs. .ci/radv runs it.

Usage: python3 tests/drivers/radv/check.py path/to/lorikeet-compile-pipelines CACHE
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

# navi31 is gfx1100.
FAMILIES = ("navi31", "navi21", "polaris10")


@dataclass
class Pipeline:
    name: str
    registers: int
    spilled: int
    matrix_instructions: int


def compile_for(family: str, arguments: list[str], debug: str) -> list[Pipeline]:
    # Not CACHE itself, or one GPU's matrix shaders would be handed to the next.
    own_cache = f"{sys.argv[2]}-{family}"
    variables = {"RADV_FORCE_FAMILY": family, "RADV_DEBUG": f"nocache,{debug}", "XDG_CACHE_HOME": own_cache}
    run = subprocess.run([sys.argv[1], *arguments], env=os.environ | variables, capture_output=True, text=True)
    if run.returncode != 0:
        sys.exit(f"{family}: {run.stderr[-2000:]}")

    def number(label: str, text: str) -> int:
        return int(re.findall(rf"^{label}: (\d+)", text, re.MULTILINE)[0])

    return [
        Pipeline(text.splitlines()[0], number("VGPRs", text), number("Spilled VGPRs", text), text.count("v_wmma"))
        for text in re.split("^pipeline ", run.stderr, flags=re.MULTILINE)[1:]
    ]


def faults_of(family: str) -> list[str]:
    networks = compile_for(family, [], "shaderstats,asm" if family == "navi31" else "shaderstats")
    pipelines = networks + compile_for(family, [sys.argv[2]], "shaderstats")
    on_matrices = sum(each.matrix_instructions > 0 for each in networks)
    most = max(each.registers for each in pipelines)
    print(f"{family}: {len(pipelines)} pipelines, at most {most} registers, {on_matrices} with matrix instructions")
    faults = [f"{family}: {each.name} spills {each.spilled} registers" for each in pipelines if each.spilled]
    if family == "navi31" and not on_matrices:
        faults.append(f"{family}: no pipeline has matrix instructions")
    return faults


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = sorted({fault for faults in pool.map(faults_of, FAMILIES) for fault in faults})
    sys.exit("\n".join(found) or None)

"""Runs a folder of photos through some steps on a Dask cluster, with one engine for each worker.

Usage: dask_folder.py INPUT OUTPUT STEP... [--scheduler ADDRESS | --workers N]

Every worker must see both folders, and the steps' files, under the same paths. If a worker dies, Dask gives its photos
to another. A file appears complete or not at all, so a second run does only what is left.
"""

import argparse
import sys
from pathlib import Path

import distributed

import lorikeet


class Engines(distributed.WorkerPlugin):
    """Gives each worker, also one that starts later, an engine and the recipe."""

    name = "lorikeet"

    def __init__(self, recipe: lorikeet.Recipe) -> None:
        self.recipe = recipe

    def setup(self, worker: distributed.Worker) -> None:
        self.engine = lorikeet.Engine(threads=worker.state.nthreads)


def convert(source: Path, target: Path) -> lorikeet.FileResult:
    own = distributed.get_worker().plugins[Engines.name]
    assert isinstance(own, Engines)
    try:
        return own.engine.batch(source, target, own.recipe, existing="skip")[0]
    except lorikeet.BatchError as error:
        return error.results[0]


def run_folder(
    client: distributed.Client, folder: Path, output: Path, recipe: lorikeet.Recipe
) -> list[lorikeet.FileResult]:
    # The outputs are named in one place, so that no two get the same name.
    try:
        plan = lorikeet.Engine("cpu").batch(folder.absolute(), output.absolute(), recipe, existing="skip", dry_run=True)
    except lorikeet.BatchError as error:
        plan = error.results
    client.register_plugin(Engines(recipe))
    futures = [client.submit(convert, each.input, each.output, pure=False) for each in plan if each.status == "ok"]
    return [each for each in plan if each.status != "ok"] + [future.result() for future in futures]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("steps", nargs="+")
    parser.add_argument("--scheduler", help="a running cluster's address")
    parser.add_argument("--workers", type=int, default=2, help="of a cluster on this computer")
    arguments = parser.parse_args()
    recipe = lorikeet.Recipe(*arguments.steps)
    local = {} if arguments.scheduler else {"n_workers": arguments.workers, "dashboard_address": None}
    with distributed.Client(arguments.scheduler, **local) as client:
        results = run_folder(client, arguments.input, arguments.output, recipe)
    for result in results:
        print(result.status, result.reason or result.output)
    return any(result.status == "failed" for result in results)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Collects the licence of each file that a portable package carries, and lists them in a README.md.

Usage: list_licences.py DESTINATION LIBRARIES FILE...

It fails on a project that licences.txt does not know, so that no library under the GPL comes along unnoticed.
"""

import json
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, order=True)
class Origin:
    project: str
    version: str
    builder: str
    texts: Path


def from_conda(file: Path, prefix: Path) -> Origin:
    records = (json.loads(record.read_text()) for record in prefix.glob("conda-meta/*.json"))
    record = next(record for record in records if f"lib/{file.name}" in record["files"])
    texts = Path(record["extracted_package_dir"]) / "info/licenses"
    return Origin(record["name"], record["version"], "conda-forge", texts)


def from_debian(file: Path) -> Origin:
    # Debian lists a file under /lib or under /usr/lib, whichever it was before the two were merged.
    owners = subprocess.check_output(["dpkg-query", "-S", f"*{str(file.resolve()).removeprefix('/usr')}"], text=True)
    package = owners.splitlines()[-1].split(":")[0]
    fields = "${source:Package} ${source:Version}"
    project, version = subprocess.check_output(["dpkg-query", "-W", "-f", fields, package], text=True).split()
    return Origin(project, version, "Debian", Path(f"/usr/share/doc/{package}/copyright").resolve())


def origin_of(file: Path, libraries: Path) -> Origin:
    if file.is_relative_to(libraries / "newer"):
        return from_conda(file, libraries / "newer")
    if file.is_relative_to(libraries / "leaner"):
        like = from_debian(next(Path("/usr/lib").glob(f"*/{file.name}")))
        changelog = next(libraries.glob(f"sources/{like.project}-*/debian/changelog"))
        version = subprocess.check_output(["dpkg-parsechangelog", "-l", changelog, "-S", "Version"], text=True).strip()
        return Origin(like.project, version, "Lorikeet, from Debian's source", like.texts)
    return from_debian(file)


def known_licences() -> dict[str, str]:
    lines = Path(__file__).with_name("licences.txt").read_text().splitlines()
    rows = (line.split(":") for line in lines if line and not line.startswith("#"))
    return {project: licence for licence, projects in rows for project in projects.split()}


def main(destination: Path, libraries: Path, files: list[Path]) -> None:
    carried: dict[Origin, set[str]] = defaultdict(set)
    for file in files:
        carried[origin_of(file, libraries)].add("the lens data" if file.suffix == ".xml" else file.name)
    licences = known_licences()
    if unknown := {origin.project for origin in carried} - licences.keys():
        sys.exit(f"installer/portable/licences.txt has no licence for: {' '.join(sorted(unknown))}")

    shutil.copytree("/usr/share/common-licenses", destination / "common-licenses")
    lines = [
        "# What this package carries\n",
        "Each project's own notice is in the folder of its name. `apt-get source PROJECT=VERSION` fetches the source",
        "of what Debian or Lorikeet built; `installer/portable/libraries` in Lorikeet's source has our options.\n",
        "| Project | Version | Licence | Built by | Files |\n|---|---|---|---|---|",
    ]
    for origin, names in sorted(carried.items()):
        folder = destination / "carried" / origin.project
        folder.mkdir(parents=True, exist_ok=True)
        if origin.texts.is_dir():
            shutil.copytree(origin.texts, folder, dirs_exist_ok=True)
        else:
            shutil.copy(origin.texts, folder)
        link = f"[{origin.project}](carried/{origin.project})"
        cells = [link, origin.version, licences[origin.project], origin.builder, ", ".join(sorted(names))]
        lines.append(f"| {' | '.join(cells)} |")
    (destination / "README.md").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), [Path(file) for file in sys.argv[3:]])

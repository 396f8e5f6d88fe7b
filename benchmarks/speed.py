"""Whole-process time and peak memory beside the peers, on two cores.

Usage: speed.py PEERS DATA [GROUP ...]

PEERS is the peers' own environment and DATA a folder with the public data sets. The groups are
classifiers, weka, start-up, others, first-run and scale; all unless some are named.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import cached_property
from pathlib import Path

from timing import ASDSCREEN, in_turn, measure

HERE = Path(__file__).parent
RELEASE = "c46a3e6"
TEN = ["--models", "lr,lda,cart,nb,knn,svm,adaboost,gbm,rf,et", "--jobs", "2"]
# Rows, kind and repeats. The script needs a minute or more for one repeat of the larger ones.
TABLES = [
    (250, "10x1", 10),
    (250, "25x4", 10),
    (2_000, "25x4", 10),
    (20_000, "10x1", 1),
    (20_000, "10x4", 1),
    (5_000, "continuous", 1),
]


class Benchmarks:
    def __init__(self, peers: Path, data: Path, scratch: Path) -> None:
        self.peers, self.data, self.scratch = peers, data, scratch
        self.python = peers / "bin/python"

    def classifiers(self) -> None:
        adult = self.data / "adult-2018.csv"
        study = [*ASDSCREEN, "study", adult, "--jobs", "2", "--out", self.scratch / "study"]
        measure(study)  # Compiles, and fills the file cache.
        script, ours, whole = in_turn(
            self.script(adult, 10), self.compare(adult, 10), study, patience=600
        )
        row("Ten classifiers, 10×10, adult-2018", script, ours)
        row("The whole default `study` of it, against that script", script, whole)
        for n_rows, kind, repeats in TABLES:
            path = self.simulated(n_rows, kind)
            times = in_turn(self.script(path, repeats), self.compare(path, repeats))
            row(f"Ten classifiers, {repeats}×10, {n_rows:,} simulated rows, {kind}", *times)

    def weka(self) -> None:
        jars = ":".join(map(str, [*self.peers.rglob("weka/lib/*.jar"), self.scratch]))
        source = HERE / "WekaExperimenter.java"
        subprocess.run(
            ["javac", "-encoding", "utf8", "-cp", jars, "-d", self.scratch, source], check=True
        )
        java = ["java", "--add-opens", "java.base/java.lang=ALL-UNNAMED", "-cp", jars, source.stem]
        for name in ("Child", "Adult"):
            path = self.data / f"Autism-{name}-Data.arff"
            ours = [*ASDSCREEN, "compare", path, "--weka", "--keep", "result", "--jobs", "2"]
            measure(ours)
            times = in_turn([*java, path, self.scratch / "results.arff"], ours)
            row(f"Radzi's six learners, 10×10, {name.lower()} ARFF", *times)

    def start_up(self) -> None:
        path = self.simulated(1_000, "demo")
        read = [self.python, "-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", path]
        commands = (["--help"], ["audit", path], ["score", path])
        pandas, usage, *others = in_turn(
            read, *([*ASDSCREEN, *words] for words in commands), n_runs=7
        )
        row("`--help`", None, usage)
        for (name, _), ours in zip(commands[1:], others, strict=True):
            row(f"`{name}` of 1,000 simulated rows, against reading them in pandas", pandas, ours)

    def others(self) -> None:
        waldren = [self.data / "waldren-aq28.xlsx", "--outcome", "ASD", "--positive", "1"]
        self.beside_release("`study` of Waldren's AQ-28", "study", *waldren)
        self.beside_release("`shorten` of it", "shorten", *waldren)
        wide = ["study", self.simulated(200, "wide"), "--jobs", "2", "--out", self.scratch / "wide"]
        before = os.times()
        ours = measure([*ASDSCREEN, *wide])
        seconds = sum(os.times()[2:4]) - sum(before[2:4])
        row(f"`study` of 200 simulated people by 2,000: {seconds:.1f} CPU s", None, ours)

    def first_run(self) -> None:
        demo = [*ASDSCREEN, "demo", "--jobs", "2", "--out", self.scratch / "demo"]
        caches = [f"{name}={self.scratch / name}" for name in ("NUMBA_CACHE_DIR", "MPLCONFIGDIR")]
        for work in ("`demo` with empty caches, as after installing", "`demo` again"):
            row(work, None, measure(["env", *caches, *demo]))

    def scale(self) -> None:
        for n_rows in (100_000, 1_000_000):
            path = self.simulated(n_rows, "demo")
            self.beside_release(f"`study` of {n_rows:,} simulated people", "study", path)

    def beside_release(self, work: str, *words: str | Path) -> None:
        with tempfile.TemporaryDirectory(dir=self.scratch) as out:
            theirs, ours = (
                [*program, *words, "--jobs", "2", "--out", Path(out, name)]
                for name, program in (("release", self.release), ("ours", ASDSCREEN))
            )
            row(f"{work}, against 0.1.0", *in_turn(theirs, ours))

    @cached_property
    def release(self) -> list[str]:
        """The command of the first release, taken from git, with its learners compiled."""
        archive = self.scratch / "release.zip"
        subprocess.run(
            ["git", "archive", "-o", archive, RELEASE, "src"], cwd=HERE.parent, check=True
        )
        shutil.unpack_archive(archive, self.scratch)
        program = ["env", f"PYTHONPATH={self.scratch / 'src'}", *ASDSCREEN]
        for name, each in (("release", program), ("ours", ASDSCREEN)):
            measure([*each, "demo", "--out", self.scratch / f"warm-{name}"])
        return program

    def script(self, path: Path, repeats: int) -> list:
        return [
            self.python,
            HERE / "plain_script.py",
            path,
            "Class",
            "YES",
            r"^[AQ]\d+$",
            str(repeats),
        ]

    def compare(self, path: Path, repeats: int) -> list:
        return [*ASDSCREEN, "compare", path, *TEN, "--repeats", str(repeats)]

    def simulated(self, n_rows: int, kind: str) -> Path:
        path = self.scratch / f"{kind}-{n_rows}.csv"
        subprocess.run([sys.executable, HERE / "simulated.py", path, str(n_rows), kind], check=True)
        return path


def row(work: str, peer: tuple[float, float] | None, ours: tuple[float, float]) -> None:
    seconds, megabytes = ours
    theirs, ratio = (f"{peer[0]:.2f}", f"{peer[0] / seconds:.1f}") if peer else ("", "")
    print(f"| {work} | {theirs} | {seconds:.2f} | {ratio} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    peers, data, *groups = sys.argv[1:]
    print("| Work | Peer, s | Ours, s | Times faster | Our peak MB |\n" + "| --- " * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        benchmarks = Benchmarks(Path(peers), Path(data), Path(folder))
        for group in groups or ("classifiers", "weka", "start-up", "others", "first-run", "scale"):
            getattr(benchmarks, group.replace("-", "_"))()

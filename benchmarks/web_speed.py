"""Each job through the page beside its command, and how quickly other pages answer meanwhile.

Usage: web_speed.py FILE...

Every round has a new server, so that nothing is reused from an earlier one.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import requests
from timing import ASDSCREEN, N_RUNS, measure

PAGES = ("", "study/", "screen/aq50", "score/")
# As often as the page's own script asks.
POLL_SECONDS = 0.15
CHOOSING_A_FILE_SECONDS = 3
PATIENCE_SECONDS = 40


def study(address: str, file: Path) -> None:
    """From the upload to the report, with no pause to read the preview."""
    run = requests.post(upload(f"{address}study/", file)).url
    while requests.get(f"{run}/progress").json()["state"] == "running":
        time.sleep(POLL_SECONDS)
    requests.get(f"{run}/report.html").raise_for_status()


def score(address: str, file: Path) -> None:
    """From the upload to the downloaded CSV."""
    download = requests.post(upload(f"{address}score/", file), {"step": "csv"})
    assert "attachment" in download.headers["Content-Disposition"]


def upload(address: str, file: Path) -> str:
    return requests.post(address, files={"file": (file.name, file.read_bytes())}).url


def through_the_page(job: Callable[[str, Path], None], file: Path) -> tuple[float, float]:
    """Give the job's seconds, and the longest wait for another page."""
    serve = [*ASDSCREEN, "serve", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(serve, **pipes) as server, ThreadPoolExecutor(1) as user:
        try:
            address = server.stdout.readline().strip()
            for page in PAGES:
                requests.get(address + page)
            time.sleep(CHOOSING_A_FILE_SECONDS)
            running, waits, pages = user.submit(timed, job, address, file), [0.0], cycle(PAGES)
            while not running.done():
                waits.append(timed(requests.get, address + next(pages)))
                time.sleep(POLL_SECONDS)
            return running.result(), max(waits)
        finally:
            server.terminate()


def timed(function: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def main(files: list[Path], scratch: Path) -> None:
    print("| Job | File | Command, s | Page, s | Ratio | Longest wait for another page, ms |")
    print("| --- " * 6 + "|")
    for job, out in ((study, "study"), (score, "scored.csv")):
        for file in files:
            command = [*ASDSCREEN, job.__name__, file, "--out", scratch / f"{file.name}-{out}"]
            first, _ = measure(command)  # Compiles, and fills the file cache.
            typed, clicked, waits = zip(
                *(
                    (measure(command)[0], *through_the_page(job, file))
                    for _ in range(1 if first > PATIENCE_SECONDS else N_RUNS)
                ),
                strict=True,
            )
            by_command, by_page = statistics.median(typed), statistics.median(clicked)
            print(
                f"| {job.__name__} | {file.name} | {by_command:.1f} | {by_page:.1f} "
                f"| {by_page / by_command:.2f} | {1000 * max(waits):.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main([*map(Path, sys.argv[1:])], Path(folder))

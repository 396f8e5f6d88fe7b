"""A study through the page beside the command, and how quickly pages answer meanwhile.

Usage: web_speed.py FILE...
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import requests
from timing import ASDSCREEN, N_RUNS, measure

PAGES = ("", "study/", "screen/aq50", "score/")
# As often as the page's own script asks.
POLL_SECONDS = 0.15


def through_the_page(address: str, file: Path, waits: list[float]) -> float:
    """Time from the upload to the report, with no pause to read the preview."""
    start = time.perf_counter()
    preview = requests.post(f"{address}study/", files={"file": (file.name, file.read_bytes())})
    run = requests.post(preview.url).url
    while requests.get(f"{run}/progress").json()["state"] == "running":
        asked = time.perf_counter()
        requests.get(address + PAGES[len(waits) % len(PAGES)]).raise_for_status()
        waits.append(time.perf_counter() - asked)
        time.sleep(POLL_SECONDS)
    requests.get(f"{run}/report.html").raise_for_status()
    return time.perf_counter() - start


def main(files: list[Path], address: str, scratch: Path) -> None:
    print("| File | Command, s | Page, s | Ratio | Median wait, ms | Longest wait, ms |")
    print("| --- " * 6 + "|")
    for file in files:
        command = [*ASDSCREEN, "study", file, "--out", scratch]
        measure(command)  # Compiles, and fills the file cache.
        waits: list[float] = []
        rounds = [
            (measure(command)[0], through_the_page(address, file, waits)) for _ in range(N_RUNS)
        ]
        typed, clicked = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"| {file.name} | {typed:.1f} | {clicked:.1f} | {clicked / typed:.2f} "
            f"| {1000 * statistics.median(waits):.0f} | {1000 * max(waits):.0f} |"
        )


if __name__ == "__main__":
    serve = [*ASDSCREEN, "serve", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(serve, **pipes) as server:
        try:
            main([*map(Path, sys.argv[1:])], server.stdout.readline().strip(), Path(folder))
        finally:
            server.terminate()

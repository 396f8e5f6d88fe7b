from asdscreen.cli import run

raise SystemExit(run())

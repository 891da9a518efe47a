"""Runs every benchmark, or those named, one process at a time, and prints a Markdown table."""

import os
import platform
import subprocess
import sys
from pathlib import Path


def main(names: list[str]) -> None:
    folder = Path(__file__).parent
    scripts = [folder / f"bench_{name}.py" for name in names] or sorted(folder.glob("bench_*.py"))
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Measure | Result | Target | Detail |\n|---|--:|---|---|", flush=True)
    failed = [s.name for s in scripts if subprocess.run([sys.executable, s]).returncode]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1:])

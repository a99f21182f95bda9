"""Print the tables in docs/speed.md: `make benchmark`, on Linux or macOS.

To run only some parts: `make benchmark PARTS="sync crowd"`.
"""

import compileall
import subprocess
import sys

PARTS = "sync", "scaling", "pairing", "pages", "crowd", "drive", "forecast"

if __name__ == "__main__":
    chosen = sys.argv[1:] or PARTS
    if not set(chosen) <= set(PARTS):
        sys.exit(f"The parts are: {', '.join(PARTS)}.")
    for package in "rules", "sheets_sync":
        compileall.compile_dir(package, quiet=1)  # pip has done the same for openpyxl
    for part in chosen:
        # A child's peak memory starts from its parent's, so no part may inherit another's.
        subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True)
        print(flush=True)

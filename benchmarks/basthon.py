"""The slowest cells of each filled-in statement in Basthon's kernel, in CPU seconds.

From the repository's root: python -m benchmarks.basthon [TP...]
"""

import sys
import tempfile
from pathlib import Path

from tests.platforms.kernels import basthon, pupils_folder
from tests.platforms.lessons import run_filled_copy
from tests.support import TP_NAMES


def main() -> None:
    for tp in sys.argv[1:] or TP_NAMES:
        with (
            tempfile.TemporaryDirectory() as scratch,
            basthon(pupils_folder(tp, Path(scratch))) as execute,
        ):
            _, runs = run_filled_copy(tp, execute)
        times = sorted(((run.seconds, cell["source"]) for cell, run in runs), reverse=True)
        print(f"{tp}: {sum(seconds for seconds, _ in times):.1f} s in all", flush=True)
        for seconds, source in times[:3]:
            print(f"  {seconds:5.1f} s  {source.splitlines()[-1][:70]}", flush=True)


if __name__ == "__main__":
    main()

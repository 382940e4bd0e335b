"""Runs `dicos`, and dies or runs out of disk at the Nth write: dying_grader.py HOW N ARGS…"""

import errno
import os
import sys
from pathlib import Path

from autograder.cli import main


def run(how, fatal, words):
    steps = 0

    def step(error):
        nonlocal steps
        steps += 1
        if fatal and steps >= fatal:
            if how == "kill":
                os._exit(9)
            raise error

    def write_bytes(path, data):
        with path.open("wb") as file:
            file.write(data[: len(data) // 2])
            file.flush()
            step(OSError(errno.ENOSPC, "No space left on device", str(path)))
            file.write(data[len(data) // 2 :])

    Path.write_bytes = write_bytes

    status = main(words)
    print(steps)
    return status


if __name__ == "__main__":
    sys.exit(run(sys.argv[1], int(sys.argv[2]), sys.argv[3:]))

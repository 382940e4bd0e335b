"""What one pupil downloads from a lesson, until Python is ready: the bytes that the server sends.

Usage: python -m benchmarks.download
Chromium is closed between the two visits, and keeps its profile.
"""

import shutil
import tempfile
from pathlib import Path
from unittest import mock

from playwright.sync_api import sync_playwright
from tornado.iostream import IOStream

from tests.distribution.site_visit import OUR_HOSTS_ONLY, STARTUP_MS, SiteNotebook, answer
from tests.lesson.classmates import lesson

VISITS = {"first": "DUPONT Léa", "second": "PETIT Paul"}


def main(folder: Path) -> None:
    sent, write = [], IOStream.write_to_fd

    def counting(stream: IOStream, data: memoryview) -> int:
        sent.append(write(stream, data))
        return sent[-1]

    with (
        mock.patch.object(IOStream, "write_to_fd", counting),
        lesson("tp2", folder / "classe") as teacher,
        sync_playwright() as playwright,
    ):
        options = {"executable_path": shutil.which("chromium"), "args": OUR_HOSTS_ONLY}
        for visit, name in VISITS.items():
            sent.clear()
            with playwright.chromium.launch_persistent_context(folder / "p", **options) as browser:
                browser.set_default_timeout(STARTUP_MS)
                page = browser.new_page()
                page.goto(teacher.pupils)
                page.get_by_label("Votre nom").fill(name)
                answer(page, "Entrer")
                answer(page, "C’est noté")
                SiteNotebook(page, {"cells": []}).wait_for_python()
            print(f"{visit} visit: {sum(sent) / 1e6:.2f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

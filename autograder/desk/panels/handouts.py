"""What to hand out for the chosen TP."""

from pathlib import Path

import ipywidgets as widgets

from autograder.authoring.generation import generate
from autograder.desk.bench import Bench
from autograder.desk.parts import box, button, html, notices, quiet, row
from autograder.distribution.archive import zipped
from autograder.distribution.destination import CORRECTION
from autograder.distribution.handouts import handouts
from autograder.tp.catalogue import own_tps

_FORMATS = [
    ("Zip, pour Capytale ou Jupyter", "zip"),
    ("PDF, à imprimer", "pdf"),
    ("Page web, à projeter", "html"),
]


class Handouts:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._format = widgets.RadioButtons(options=_FORMATS)
        statement = button("Télécharger l’énoncé", lambda: self._prepare(False), primary=True)
        correction = button("Télécharger le corrigé", lambda: self._prepare(True))
        hint = html("{}", quiet("L’énoncé ne contient ni solution ni test caché."))
        self.widget = box(
            "Ce que reçoivent les élèves", self._format, row(statement, correction), hint
        )

    def _prepare(self, correction: bool) -> None:
        bench = self._bench
        with bench.working("Préparation du document"):
            for own in own_tps(Path.cwd()):
                if own.name == bench.choice.tp and (outcome := generate(own)).changed:
                    bench.banner.say(notices(outcome.warnings))
                    bench.choice.select()
            stem = bench.choice.tp + CORRECTION * correction
            name = f"{stem}.{self._format.value}"
            files = handouts(bench.choice.folder, self._format.value, correction, only_pdf=name)
            if name in files:
                bench.banner.deliver(name, files[name])
            else:
                # A browser takes one download, and a test has a file for each version.
                wanted = {n: data for n, data in files.items() if (CORRECTION in n) == correction}
                bench.banner.deliver(f"{stem}_toutes_versions.zip", zipped(wanted))

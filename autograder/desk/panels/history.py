"""The last thing done to the class, and the way back."""

from markupsafe import Markup

from autograder.desk.bench import Bench
from autograder.desk.decisions import BACK, step_back
from autograder.desk.parts import box, button, html, row, show


class History:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._done, self._undone = html(), html()
        self._back = row(self._done, button(BACK, lambda: step_back(bench))).add_class("item")
        again = button("Rétablir", lambda: step_back(bench, forward=True))
        self._forward = row(self._undone, again).add_class("item")
        self.widget = box("Une erreur ?", self._back, self._forward)
        bench.follow(self._redraw)

    def _redraw(self) -> None:
        done, undone = self._bench.register.to_undo, self._bench.register.to_redo
        self._done.value = Markup("Dernière action : {}.").format(done and done.label)
        self._undone.value = Markup("Action annulée : {}.").format(undone and undone.label)
        show(self._back, done is not None)
        show(self._forward, undone is not None)
        show(self.widget, bool(done or undone))

"""The live lesson. It runs beside the desk's server, so reloading this page leaves it alone."""

from markupsafe import Markup

from autograder.classroom.listing import OtherClass
from autograder.desk.bench import Bench
from autograder.desk.files import save_uploads
from autograder.desk.parts import box, button, html, link, quiet, row, show
from autograder.desk.picker import ListPicker
from autograder.distribution.site.served import lesson_site_is_ready
from autograder.lesson.running import running, stop
from autograder.lesson.server import welcome_class

_INTRODUCTION = (
    "Cet ordinateur sert le TP à la salle : les élèves ouvrent une adresse, vous suivez leur "
    "travail, et leurs copies s’enregistrent ici."
)
_FIRST_TIME = " Le tout premier lancement demande Internet, et une ou deux minutes."
_UNDER_WAY = Markup(
    "<p>La séance de <b>{}</b> est en cours. À écrire au tableau :</p><p class=address>{}</p>"
)


class Live:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._state, self._link = bench, html(), html()
        self._list = ListPicker(self._redraw)
        self._enrol = button("", self._welcome, primary=True)
        self._stop = button("Arrêter la séance", self._ask_to_stop)
        actions = row(self._enrol, self._link, self._stop)
        self.widget = box("Séance en direct", self._state, self._list.widget, actions)
        bench.follow(self._redraw)

    def _redraw(self) -> None:
        classroom, tp = self._bench.choice.existing, self._bench.choice.tp
        lesson = running(classroom) if classroom else None
        self._list.expect(len(self._bench.register.roster), "sinon chacun tape son nom")
        self._enrol.description = "Enregistrer la liste" if classroom else "Créer la classe"
        self._state.value = quiet(_INTRODUCTION + _FIRST_TIME * (not lesson_site_is_ready()))
        self._link.value = ""
        if classroom and lesson:
            self._state.value = _UNDER_WAY.format(lesson.tp, lesson.pupils.removeprefix("http://"))
        if classroom and (lesson or not self._list.files):
            label = "Suivre la classe" if lesson else "Lancer la séance"
            self._link.value = link(label, "seance", classroom.root.name, tp, primary=True)
        show(self._enrol, not self._link.value)
        show(self._list.widget, not lesson)
        show(self._stop, bool(lesson))

    def _welcome(self, confirmed: bool = False) -> None:
        bench = self._bench
        with bench.working("Préparation de la classe") as scratch:
            classroom = bench.choice.classroom()
            class_list = next(iter(save_uploads(self._list.files, scratch)), None)
            try:
                welcome_class(classroom, class_list, confirmed, bench.banner)
            except OtherClass as question:
                yes = f"Donner cette liste à « {classroom.root.name} »"
                bench.banner.ask(str(question), yes, lambda: self._welcome(True), "Ne rien changer")
            else:
                bench.choice.select(classroom.root.name, bench.choice.tp)
                self._list.clear()
                bench.banner.say("La classe est prête : vous pouvez lancer la séance.")

    def _ask_to_stop(self) -> None:
        question = "Les élèves ne pourront plus enregistrer leur copie. Arrêter la séance ?"
        self._bench.banner.clear()
        self._bench.banner.ask(question, "Oui, arrêter", self._halt, "Continuer la séance")

    def _halt(self) -> None:
        with self._bench.working("Arrêt de la séance"):
            stop(self._bench.choice.classroom())
            self._bench.banner.say(
                "La séance est arrêtée. Relancez-la pour reprendre les copies, ou les corriger."
            )

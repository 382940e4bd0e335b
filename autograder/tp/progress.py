"""How a long job tells a front end where it stands."""

from autograder.tp.doubts import Remedy


class Progress:
    """Tells nobody: each front end has its subclass."""

    def stage(self, label: str, total: int | None = None) -> None:
        """With a `total`, `advance` is called that many times."""

    def advance(self) -> None:
        pass

    def warn(self, sentence: str, remedy: Remedy | None = None) -> None:
        pass

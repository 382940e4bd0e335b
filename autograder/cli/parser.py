"""argparse, speaking French."""

import argparse
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from autograder.cli.remedies import with_remedy
from autograder.tp.errors import UserError

_TRANSLATIONS = {
    r"the following arguments are required: (.*)": r"Il manque \1",
    r"unrecognized arguments: (.*)": r"Argument inconnu : \1",
    r"argument (\S+): invalid choice: '?(.*?)'? \(choose from (.*)\)": (
        r"« \2 » ne convient pas pour \1, qui accepte \3"
    ),
    r"argument (\S+): expected .*": r"Il manque une valeur après \1",
    r"argument (\S+): invalid \S+ value: '(.*)'": r"« \2 » ne convient pas pour \1",
    r"argument (\S+): ignored explicit argument .*": r"\1 ne prend pas de valeur",
    r"argument (\S+): not allowed with argument (\S+)": r"\1 et \2 ne vont pas ensemble",
    r"argument (\S+): (.*)": r"\1 : \2",
}


class _FrenchFormatter(argparse.HelpFormatter):
    def add_usage(
        self,
        usage: str | None,
        actions: Iterable[argparse.Action],
        groups: Iterable[Any],
        prefix: str | None = None,
    ) -> None:
        super().add_usage(usage, actions, groups, "Usage : " if prefix is None else prefix)

    def start_section(self, heading: str | None) -> None:
        title = "arguments" if heading == "positional arguments" else heading or ""
        super().start_section(f"{title.capitalize()} ")


class Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *unused: Any, **options: Any) -> None:
        # Slow to import, and `--help` must answer at once.
        from importlib.metadata import version

        print(f"dicos {version('dicos')}")
        parser.exit()


class FrenchParser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        options.update(add_help=False, allow_abbrev=False, formatter_class=_FrenchFormatter)
        super().__init__(**options)
        self.add_argument("-h", "--help", action="help", help="afficher cette aide")

    def run(self, words: Sequence[str] | None) -> int:
        """Calls the `run` default with the arguments. A failure ends in one sentence."""
        arguments = argparse.Namespace()
        try:
            arguments = self.parse_args(words)
            if "run" not in arguments:
                self.print_help()
                return 0
            return int(arguments.run(arguments))
        except UserError as error:
            tp, folder = (getattr(arguments, name, None) for name in ("tp", "classe"))
            print(with_remedy(str(error), error.remedy, tp, folder), file=sys.stderr)
            return 2
        except BrokenPipeError:
            # Whoever was reading has seen enough, as with `dicos … | head`.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except OSError as error:
            print(UserError.from_system(error), file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            print("Interrompu.", file=sys.stderr)
            return 130

    def error(self, message: str) -> NoReturn:
        for english, french in _TRANSLATIONS.items():
            if match := re.fullmatch(english, message, re.DOTALL):
                message = match.expand(french)
                break
        raise UserError(f"{message} (voir « {self.prog} --help »).")

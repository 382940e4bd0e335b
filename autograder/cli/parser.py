"""argparse, speaking French."""

import argparse
import os
import pkgutil
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn

from autograder.cli.remedies import with_remedy
from autograder.cli.windows import as_meant
from autograder.tp.errors import Unconfirmed, UserError

# What a value is read as, after the word that stands for it in the help.
_TYPES: dict[str, Any] = dict.fromkeys(["DOSSIER", "FICHIER", "COPIES", "SUJET"], Path)
_TYPES |= dict.fromkeys(["N", "MINUTES"], int)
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

    def value(self, name: str, placeholder: str | None, help: str, **options: Any) -> None:
        help += " (par défaut, %(default)s)" if options.get("default") else ""
        options.setdefault("type", _TYPES.get(placeholder or ""))
        self.add_argument(name, metavar=placeholder, help=help, **options)

    def values(self, name: str, placeholder: str, help: str) -> None:
        """An option that may be repeated."""
        self.value(name, placeholder, help, action="append", default=[])

    def choice(self, name: str, choices: list[str], help: str, **options: Any) -> None:
        self.value(name, None, help, choices=choices, type=_plain, **options)

    def flag(self, name: str, help: str, group: Any = None) -> None:
        (group or self).add_argument(name, action="store_true", help=help)

    def run(self, words: list[str]) -> int:
        """Calls the function that the `run` default names. A failure ends in one sentence."""
        arguments = argparse.Namespace()
        try:
            arguments = self.parse_args(as_meant(words) if sys.platform == "win32" else words)
            if "run" not in arguments:
                self.print_help()
                return 0
            return _call(arguments) or 0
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


def _plain(typed: str) -> str:
    return typed.lower().replace("è", "e")


def _call(arguments: argparse.Namespace) -> int | None:
    """A command that needs the teacher's consent is run again once they have given it."""
    from autograder.cli.terminal import Terminal

    command = pkgutil.resolve_name(arguments.run)
    terminal = Terminal(getattr(arguments, "classe", None))
    try:
        status: int | None = command(arguments, terminal)
    except Unconfirmed as question:
        if getattr(arguments, "oui", True):
            raise
        terminal.confirm(question)
        arguments.oui = True
        status = command(arguments, terminal)
    finally:
        terminal.hide_bar()
    return status

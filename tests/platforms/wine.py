"""A French Windows under wine: conda-forge's Python for Windows, and PyPI's Windows wheels."""

import inspect
import platform
import shutil
import sys
import tomllib

import pytest

from tests.platforms.installations import AWKWARD, cached, plain_environment, program, run
from tests.support import ROOT

_VERSION = "3.11"
# Programs written in Rust, such as wasmtime, need this function of Windows 10, which wine 8 lacks.
_PROCESS_PRNG = """
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return RtlGenRandom(data, (ULONG)size);
}
"""


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def prepare(wheel):
    """Installs `wheel`; returns the command that runs Python, and its environment."""
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        pytest.skip("wine is only used on Linux, on x86-64")
    wine = program("wine")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needs = project["dependencies"]
    prefix = cached("wine", inspect.getsource(_make_prefix) + _PROCESS_PRNG, _make_prefix)
    recipe = f"{_VERSION} {needs} {inspect.getsource(_make_python)}"
    home = cached("windows-python", recipe, lambda new: _make_python(new, needs))
    _install(home, "--no-deps", "--reinstall", wheel)
    return [wine, home / "python.exe"], _environment(prefix)


def _environment(prefix):
    return plain_environment() | {
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
        "LC_ALL": "C.UTF-8",
    }


def _make_prefix(prefix):
    compiler = program("x86_64-w64-mingw32-gcc")
    run("wine", "winecfg", "-v", "win10", env=_environment(prefix))
    # A real temporary folder bears its user's name.
    (prefix / "drive_c" / AWKWARD).mkdir()
    for name in ("TEMP", "TMP"):
        value = ["/v", name, "/d", f"C:\\{AWKWARD}", "/f"]
        run("wine", "reg", "add", r"HKCU\Environment", *value, env=_environment(prefix))
    library = prefix / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
    if not library.exists():
        source = prefix / "prng.c"
        source.write_text(_PROCESS_PRNG, encoding="utf-8")
        run(compiler, "-shared", "-o", library, source, "-ladvapi32")


def _make_python(home, needs):
    home.rmdir()
    options = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    run(program("micromamba"), "create", "--yes", "--prefix", home, *options, f"python={_VERSION}")
    _install(home, *needs)
    # With --target, Jupyter's templates and settings land beside the packages.
    for name in ("etc", "share"):
        shutil.copytree(home / "Lib" / "site-packages" / name, home / name, dirs_exist_ok=True)


def _install(home, *arguments):
    target = ["--target", home / "Lib" / "site-packages", "--link-mode", "copy"]
    python = ["--python-platform", "windows", "--python-version", _VERSION]
    run(program("uv"), "pip", "install", *target, *python, *arguments, cwd=home)

"""What a browser runs, without any TP: built once on a machine, then read from the cache."""

import gzip
import hashlib
import importlib.metadata
import tempfile
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock

from autograder.distribution.site import lite, retouching, runtime
from autograder.distribution.statement import files_under
from autograder.tp.storage import rename, write_bytes

_ASSETS = Path(__file__).with_name("assets")
_BUILT_FROM = (
    "jupyterlite-core",
    "jupyterlite-pyodide-kernel",
    "jupyterlab-widgets",
    "jupyterlab-language-pack-fr-FR",
)


def shell_folder() -> Path:
    """Named after all that it is built from; it exists only once it is whole."""
    modules = (__file__, lite.__file__, retouching.__file__, runtime.__file__)
    sources = [*map(Path, modules), runtime.WHEELS]
    versions = " ".join(map(importlib.metadata.version, _BUILT_FROM))
    return runtime.cache_folder() / digest(sources, versions)


def built_shell() -> Path:
    """Holds JupyterLite in `plain/`, and in `gzip/` those of its files that shrink."""
    folder = shell_folder()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as name:
                _build(Path(name) / "project", Path(name) / "shell")
                rename(Path(name) / "shell", folder)
    return folder


def _build(project: Path, shell: Path) -> None:
    packages = runtime.write_runtime(project / "static" / "pyodide")
    lite.build_lite(project, shell / "plain", packages)
    for name, path in files_under(shell / "plain").items():
        compressed = gzip.compress(path.read_bytes(), mtime=0)
        if len(compressed) < 0.9 * path.stat().st_size:
            write_bytes(shell / "gzip" / name, compressed)


def assets() -> dict[str, Path]:
    """Our own scripts, which the notebook page expects in `dicos/`."""
    return dict(sorted(files_under(_ASSETS).items()))


def digest(files: Iterable[Path], salt: str = "") -> str:
    content = b"\0".join([salt.encode(), *(path.read_bytes() for path in files)])
    return hashlib.sha256(content).hexdigest()[:10]

"""What a browser runs, without any TP: built once on a machine, then read from the cache."""

import gzip
import importlib.metadata
from pathlib import Path

from filelock import FileLock
from msgspec import msgpack

from autograder.distribution.site import lite, retouching, runtime
from autograder.distribution.site.retouching import PAGE
from autograder.distribution.statement import files_under
from autograder.tp.progress import Progress
from autograder.tp.storage import digest, write_bytes

_BUILT_FROM = (
    "jupyterlite-core",
    "jupyterlite-pyodide-kernel",
    "jupyterlab-widgets",
    "jupyterlab-language-pack-fr-FR",
)


def cached_path() -> Path:
    """Named after all that it is built from. Until it exists, a site needs the Internet."""
    sources = (lite.__file__, retouching.__file__, runtime.__file__, runtime.WHEELS)
    versions = " ".join(map(importlib.metadata.version, _BUILT_FROM)).encode()
    name = digest(versions + b"".join(Path(source).read_bytes() for source in sources))
    return runtime.cache_folder() / f"{name}.msgpack"


def built_shell(progress: Progress) -> dict[str, bytes]:
    """JupyterLite and our own scripts, by path, each file gzipped."""
    path = cached_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.is_file():
            progress.stage("Construction du site (une seule fois, avec Internet)")
            write_bytes(path, msgpack.encode(_packed(lite.build())))
    files = msgpack.decode(path.read_bytes(), type=dict[str, bytes])
    assets = files_under(Path(__file__).with_name("assets"))
    # Named after their content, so that a browser never mixes cached scripts with newer ones.
    folder = f"dicos-{digest(b''.join(assets.values()))}"
    ours = {f"{folder}/{name}": data for name, data in assets.items()}
    ours[PAGE] = gzip.decompress(files[PAGE]).replace(b'"../dicos/', f'"../{folder}/'.encode())
    return files | _packed(ours)


def _packed(files: dict[str, bytes]) -> dict[str, bytes]:
    return {name: gzip.compress(data, mtime=0) for name, data in files.items()}

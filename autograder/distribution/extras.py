"""Optional parts of Dicos, and the command that adds one to this very installation."""

import importlib.metadata
import importlib.util
import json
import re
import sys
import tomllib
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from autograder.tp.errors import UserError


def require(extra: str, *modules: str) -> None:
    if all(importlib.util.find_spec(module) for module in modules):
        return
    command = install_command(extra, importlib.metadata.distribution("dicos"))
    raise UserError(
        f"Il manque le complément « {extra} » de Dicos : installez-le avec la commande "
        f"suivante, puis recommencez.\n{command}"
    )


def install_command(extra: str, dicos: importlib.metadata.Distribution) -> str:
    """Dicos is not on PyPI: no command may ask an index for its bare name."""
    origin = json.loads(dicos.read_text("direct_url.json") or "{}")
    editable = origin.get("dir_info", {}).get("editable", False)
    with_uv = (dicos.read_text("INSTALLER") or "").strip() == "uv"
    receipt = Path(sys.prefix, "uv-receipt.toml")
    if origin and receipt.is_file():
        # uv rebuilds a tool from what it is asked for, so name the extras already there too.
        asked = tomllib.loads(receipt.read_text(encoding="utf-8"))["tool"]["requirements"][0]
        extras = ",".join(sorted({extra, *asked.get("extras", ())}))
        return f'uv tool install {"--editable " * editable}"dicos[{extras}] @ {_address(origin)}"'
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    install = f"uv pip install --python {python}" if with_uv else f"{python} -m pip install"
    if editable:
        clone = Path(url2pathname(urlsplit(origin["url"]).path))
        if with_uv and Path(sys.prefix) == clone / ".venv":
            return f'uv sync --project "{clone}" --inexact --extra {extra}'
        return f'{install} -e "{clone}[{extra}]"'
    # The wheel may be gone and the repository may have moved on: add only what the extra needs.
    marker = re.compile(rf"extra == ['\"]{re.escape(extra)}['\"]")
    needs = [line.partition(";")[0].strip() for line in dicos.requires or () if marker.search(line)]
    return " ".join([install, *(f'"{need}"' for need in needs)])


def _address(origin: dict[str, Any]) -> str:
    if repository := origin.get("vcs_info"):
        revision = repository.get("requested_revision")
        return f"{repository['vcs']}+{origin['url']}" + (f"@{revision}" if revision else "")
    return str(origin["url"])

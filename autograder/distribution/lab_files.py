"""How our JupyterLab opens a notebook."""

from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

_WIDGET = "application/vnd.jupyter.widget-view+json"


class Files(AsyncLargeFileManager):
    """Drops saved widgets, which died with their kernel, so that their French sentence shows."""

    async def get(self, *arguments: Any, **options: Any) -> Any:
        model = await super().get(*arguments, **options)  # type: ignore[no-untyped-call]
        if model["type"] == "notebook" and model["content"]:
            for cell in model["content"]["cells"]:
                for output in cell.get("outputs", ()):
                    output.get("data", {}).pop(_WIDGET, None)
        return model

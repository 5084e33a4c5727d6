"""Put the app's top-level files inside the wheel's package, so that the installed command can serve them."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AppFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            for path in ("app.py", "pages", "assets", ".streamlit/config.toml"):
                build_data["force_include"][path] = f"subspace_app/_app/{path}"

"""Drop any agent into a simulated business, and grade what it did to the world.

The names are those of `silo_mcp.public`. They load on first use, so that a command pays only for what it needs.
"""

from typing import TYPE_CHECKING

__version__ = "0.2.0"

if TYPE_CHECKING:
    from silo_mcp.public import *  # noqa: F403
else:

    def __getattr__(name):
        from importlib import import_module

        if name == "__all__" or not name.startswith("_"):
            return globals().setdefault(name, getattr(import_module("silo_mcp.public"), name))
        raise AttributeError(f"module 'silo_mcp' has no attribute '{name}'")

"""Entry point of the WebAssembly component. This module runs once, at build time."""

import builtins
import contextlib
import gc
import importlib
import sys
import time

import wit_world  # type: ignore[import-not-found]

from autograder.sandbox.guest.service import Service

# Only what is imported here exists afterwards.
_MODULES = """__future__ _strptime abc array ast base64 binascii bisect calendar cmath codecs
collections collections.abc colorsys contextlib copy csv dataclasses datetime decimal difflib
doctest enum fractions functools glob graphlib hashlib heapq html inspect io ipaddress itertools
json keyword locale logging math numbers operator os os.path pathlib pickle pprint queue random re
secrets shutil socket sqlite3 sqlite3.dump statistics string struct subprocess tempfile textwrap
time timeit traceback types typing unicodedata unittest warnings zlib encodings.ascii
encodings.cp1252 encodings.iso8859_15 encodings.latin_1 encodings.unicode_escape encodings.utf_16
encodings.utf_16_be encodings.utf_16_le encodings.utf_8_sig"""
for _name in _MODULES.split():
    with contextlib.suppress(ImportError):
        importlib.import_module(_name)

vars(builtins).update(exit=sys.exit, quit=sys.exit, display=print, help=print)
# Sleeping burns no fuel, and changes no result.
vars(time).update(sleep=lambda seconds: None)
sys.dont_write_bytecode = True
_service = Service(wit_world.exchange, guarded=False)
# The collector would otherwise touch, and so copy, every page of the snapshot.
gc.freeze()


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    started = False

    def handle(self, request: str) -> str:
        if not WitWorld.started:
            WitWorld.started = True
            sys.path[:] = ["/"]
            sys.path_importer_cache.clear()
        return _service.handle(request)

"""Compiled code as text, which the host keeps from one interpreter to the next."""

import _imp
import binascii
import marshal
from types import CodeType


def pack(code: CodeType) -> str:
    return binascii.b2a_base64(marshal.dumps(code)).decode()


def unpack(packed: str, filename: str) -> CodeType:
    code: CodeType = marshal.loads(binascii.a2b_base64(packed))
    # What `import` does for a cached file that has moved.
    _imp._fix_co_filename(code, filename)  # type: ignore[attr-defined]
    return code

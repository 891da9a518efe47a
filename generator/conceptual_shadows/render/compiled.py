"""Compiled templates in the cache folder. Compiling takes longer than wording most pages."""

import marshal
import sys
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.storage import cache_folder, digest, staged


class CompiledTemplates(jinja2.BytecodeCache):
    """Jinja's own cache on disk unpickles its files, and fails on a damaged one or a full disk."""

    def __init__(self, options: str) -> None:
        """`options` changes whenever the environment would compile a source differently."""
        self._compiler = digest(sys.version, jinja2.__version__, options)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            check, _, code = self._file(bucket).read_bytes().partition(b" ")
            if check == self._check(bucket, code):
                bucket.code = marshal.loads(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        code = marshal.dumps(bucket.code)
        with suppress(ShadowsError), staged(self._file(bucket)) as draft:
            draft.write_bytes(self._check(bucket, code) + b" " + code)

    def _file(self, bucket: Bucket) -> Path:
        return cache_folder("templates") / bucket.key

    def _check(self, bucket: Bucket, code: bytes) -> bytes:
        return digest(self._compiler, bucket.checksum, code).encode()

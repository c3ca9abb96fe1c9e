"""How templates become Python. A large site calls macros and escapes values half a million times, so each is direct."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2 import nodes
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from jinja2.compiler import CodeGenerator, Frame, MacroRef
from jinja2.utils import missing
from markupsafe import Markup, escape


def shown(value: object) -> str:
    """As `escape`, which would wrap even a text that it leaves alone."""
    if type(value) is str:
        return escape(value) if "&" in value or "<" in value or ">" in value or '"' in value or "'" in value else value
    return value if type(value) is Markup else escape(value)


def as_function(body: Callable[..., str], names: tuple[str, ...]) -> Callable[..., Markup]:
    """A macro. Its body puts a default in the place of what is missing."""
    count, wrap = len(names), str.__new__

    def macro(*given: object, **named: object) -> Markup:
        if len(given) < count:
            given += tuple([named.pop(name, missing) for name in names[len(given) :]])
        return wrap(Markup, body(*given, **named))

    return macro


class DirectCode(CodeGenerator):
    """Every value is escaped, no function is handed Jinja's context, and no macro has `varargs` or `kwargs`."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:  # noqa: N802
        self.writeline(f"from {__name__} import as_function, shown")
        super().visit_Template(node, frame)

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:  # noqa: N802
        self.visit(node.node, frame)
        self.write("(")
        for argument in (*node.args, *node.kwargs):
            self.visit(argument, frame)
            self.write(", ")
        for stars, spread in (("*", node.dyn_args), ("**", node.dyn_kwargs)):
            if spread:
                self.write(stars)
                self.visit(spread, frame)
                self.write(", ")
        self.write("caller=caller)" if forward_caller else ")")

    def macro_def(self, macro_ref: MacroRef, frame: Frame) -> None:
        names = [argument.name for argument in macro_ref.node.args] + ["caller"] * macro_ref.accesses_caller
        self.write(f"as_function(macro, {tuple(names)!r})")

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: object) -> None:
        self.write("shown(")


class Compiled(FileSystemBytecodeCache):
    """Keeps compiled templates where Python keeps compiled modules, if it may write there."""

    def __init__(self) -> None:
        # Jinja notices a changed template, but not a change in how it is compiled.
        here = Path(__file__)
        how = here.read_bytes() + here.with_name("shell.py").read_bytes() + jinja2.__version__.encode()
        super().__init__(str(here.with_name("__pycache__")), f"template-%s.{hashlib.sha256(how).hexdigest()[:12]}")

    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            with suppress(OSError):
                super().dump_bytecode(bucket)

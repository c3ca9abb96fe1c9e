"""What the tests of every format share."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from devloop.project.errors import Invalid
from devloop.text.statements import split_statements
from devloop_gateway.documents import document_command, read_document


def statements(text):
    return [(statement.form, statement.text, statement.parent) for statement in split_statements(text)]


def with_left_out(filename, content):
    command = document_command(filename, content.encode() if isinstance(content, str) else content)
    return command.text, list(command.left_out)


def refusal(filename, content, kind=Invalid):
    with pytest.raises(kind) as caught:
        read_document(filename, content)
    assert caught.value.cause.startswith(f"{filename} ")
    assert caught.value.remedy
    return str(caught.value)


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def zipped(parts):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(content, part, old, new):
    archive = ZipFile(BytesIO(content))
    parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[part]
    return zipped(parts | {part: parts[part].replace(old, new)})

"""The backup file: what is written is read, and nothing else passes for it."""

import gzip
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devloop.bus.provision import FORMAT
from devloop.project.errors import Invalid, Problem, Refused
from devloop_cli.backups.file import Entry, Opening, Reader, Writer

OPENING = Opening(FORMAT, datetime(2027, 1, 1, tzinfo=UTC), 1000, False)
SUBJECTS = ("devloop.log.c.p", "devloop.blobs.c.p.ab.0", "devloop.memory.c.p.m-1", "devloop.tokens.t-1.c")
HEADERS = {"Devloop-Type": "project.created"}
BODIES = st.binary(max_size=40) | st.sampled_from([b"\n", b'\n{"counts":{}}\n', b"[1,"])
SOME = [Entry(7, subject, HEADERS, "你好\n".encode()) for subject in SUBJECTS]

contents = st.tuples(*[st.dictionaries(st.integers(1, 1000), BODIES, max_size=3)] * len(SUBJECTS)).map(
    lambda parts: [
        Entry(seq, subject, HEADERS, bodies[seq])
        for subject, bodies in zip(SUBJECTS, parts, strict=True)
        for seq in sorted(bodies)
    ]
)


def written(entries, opening=OPENING):
    writer = Writer(file := io.BytesIO(), opening)
    for entry in entries:
        writer.add(entry)
    writer.seal()
    return file.getvalue()


def read(content):
    reader = Reader(io.BytesIO(content), "b.gz")
    return reader.opening, list(reader.entries())


@given(contents)
def test_what_was_written_is_read_back_also_if_it_was_unpacked(entries):
    assert read(content := written(entries)) == read(gzip.decompress(content)) == (OPENING, entries)


@pytest.mark.parametrize("form", [bytes, gzip.decompress])
def test_a_file_that_ends_anywhere_early_is_refused(form):
    content = form(written(SOME))
    for size in range(len(content)):
        with pytest.raises(Invalid, match="is cut short" if size > 20 else None):
            read(content[:size])


@given(contents, st.sampled_from([bytes, gzip.decompress]), st.integers(0), st.integers(0, 3), st.binary(max_size=3))
def test_no_damage_changes_what_is_read(entries, form, place, lost, put):
    content = form(written(entries))
    place %= len(content)

    try:
        found = read(content[:place] + put + content[place + lost :])
    except Problem:
        return
    assert found == (OPENING, entries)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a DevLoop backup"),
        (b"PK\x03\x04 an export", "not a DevLoop backup"),
        (gzip.compress(b"some other archive\n"), "not a DevLoop backup"),
        (written(SOME) * 2, "something follows its end"),
        (gzip.decompress(written(SOME)).replace("你".encode(), "他".encode()), "checksum"),
        (gzip.compress(b'{"devloop_backup":' + b" " * 10**6), "a line has no end"),
        (written(SOME[::-1]), "out of order"),
        (written([SOME[0]._replace(seq=1001)]), "out of order"),
        (written([SOME[0]._replace(subject="devloop.log.c.p 0")]), "not one that DevLoop stores"),
        (written([SOME[0]._replace(headers={"Nats-Rollup": "all"})]), "header"),
        (written([SOME[0]._replace(headers={"Devloop-Type": "a\r\nb"})]), "header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(Invalid, match=cause):
        read(content)


def test_a_newer_format_is_refused_whatever_else_it_has_changed():
    with pytest.raises(Refused, match=f"b.gz is in format {FORMAT + 1}.*Upgrade"):
        read(gzip.compress(b'{"devloop_backup":%d,"made_at":[]}\n\x00' % (FORMAT + 1)))

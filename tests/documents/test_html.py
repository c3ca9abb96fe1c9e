import pytest

from devloop_gateway.documents import read_document
from tests.documents.reading import statements

pytestmark = pytest.mark.usefixtures("in_process")


def read(html):
    return read_document("brief.html", html.encode())


def test_only_the_content_of_a_page_is_read():
    page = """<html><head><title>Wiki</title><style>p {}</style><script>track()</script></head><body>
        <nav><a href="/">Home</a></nav><div class="sidebar">Spaces</div><!-- draft -->
        <h1>Shop<a href="#shop">¶</a></h1><ul><li><a href="#pay">Paying</a></ul>
        <p hidden>Old</p><p style="display: none">Older</p><img src="logo.png" alt="Logo">
        <p>Users can pay <del>twice</del> once.<sup><a href="#n1">[1]</a></sup></p><footer>© Shop</footer>"""
    assert read(page) == "# Shop\n\nUsers can pay once."


def test_a_main_element_is_the_content_and_keeps_the_title():
    assert read("<header><h1>Shop</h1>Sign in</header><main>Users can pay.</main>") == "# Shop\n\nUsers can pay."


def test_words_come_through_with_no_escapes():
    page = "<p>Set <code>max_size</code> to 2 * 10<sup>6</sup> for <b>user_id</b> &lt; 5 [sic].</p>"
    assert read(page) == "Set `max_size` to 2 * 10^6 for user_id < 5 [sic]."


def test_wrapped_source_is_rejoined_in_both_languages():
    assert read("<p>Users can\n  pay.</p><p>用户可以\n  付款。</p>") == "Users can pay.\n\n用户可以付款。"


@pytest.mark.parametrize(
    "html",
    [
        "<ol start=9><li>Users can pay.<ul><li>Cards work.</li></ul></li><li>Users can leave.</li></ol>",
        "<OL start=9><LI>Users can pay.<UL><LI>Cards work.</UL><LI>Users can leave.</OL>",
        "<ol start=9><li><p>Users can pay.</p></li><ul><li>Cards work.</li></ul><li>Users can leave.</li></ol>",
    ],
)
def test_lists_keep_their_numbers_and_nesting(html):
    assert read(html) == "9. Users can pay.\n   - Cards work.\n10. Users can leave."


def test_spanning_cells_keep_the_columns_in_line():
    page = """<table><tr><th>Area<th>Wish<th>Rank
        <tr><td rowspan=2>Cart<td><p>Add a|b.<p>Remove it.<td>1<tr><td colspan=2>Empty it.</table>"""
    assert [text for _, text, _ in statements(read(page))] == [
        "Area | Wish | Rank",
        "Cart | Add a|b. Remove it. | 1",
        "Cart | Empty it. | ",
    ]


def test_a_table_that_lays_out_the_page_is_not_a_table():
    assert read("<table><tr><td><h1>Shop</h1><td><ul><li>Users can pay.</ul></table>") == "# Shop\n\n- Users can pay."


def test_code_keeps_its_lines():
    assert read("<pre>a:\n  ```b</pre>") == "````\na:\n  ```b\n````"


@pytest.mark.parametrize("declared", ["", '<meta charset="gb2312">'])
@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_chinese_page_is_read_whatever_it_declares(declared, encoding):
    assert read_document("a.htm", f"{declared}<p>用户可以登录。</p>".encode(encoding)) == "用户可以登录。"


@pytest.mark.parametrize("opening", ["<div>", "<b>", "<ul><li>", "<table><tr><td>"])
def test_deep_nesting_loses_nothing(opening):
    assert read(opening * 3_000 + "Users can pay.").endswith("Users can pay.")


def test_a_blank_first_row_does_not_make_a_header_of_the_next():
    page = "<table><tr><td><td><tr><td>1<td>Users can pay.<tr><td>2<td>Users can leave.</table>"

    assert [text for _, text, parent in statements(read(page)) if parent] == [
        "1 | Users can pay.",
        "2 | Users can leave.",
    ]

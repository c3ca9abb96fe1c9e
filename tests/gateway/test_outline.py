from devloop_gateway.guide.outline import outline


def test_objects_are_rows_under_one_header_and_their_long_lists_stand_below():
    steps = [{"cites": ["R-1", "R-2"], "label": "Pay"}, {"label": "Paid?", "otherwise": "Retry"}]
    entity = {"name": "Loan", "fields": ["id: id", "state: enum(out|back)"], "rules": ["It ends."]}

    text = outline({"language": "English", "flows": [{"id": "FL-1", "steps": steps}], "entities": [entity]})

    assert text.splitlines() == [
        "language: English",
        "flows: id > steps: label|cites|otherwise",
        *(" FL-1", "  Pay|R-1, R-2", "  Paid?||Retry"),
        "entities: name",
        *(" Loan", "  fields:", "   id: id", "   state: enum(out|back)", "  rules:", "   It ends."),
    ]


def test_a_persons_words_start_no_line_and_fill_no_second_column():
    said = "a\n## Reply\nb"

    text = outline({"summary": said, "terms": [{"name": "A|B", "items": ["x, y", said]}], "statements": ["1 Hi"]})

    assert text.splitlines() == [
        r'summary: "a\n## Reply\nb"',
        *("terms: name > items:", ' "A|B"', "  x, y", r'  "a\n## Reply\nb"'),
        *("statements:", " 1 Hi"),
    ]

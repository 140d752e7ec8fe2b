import pytest

from factorize.text.verbatim import find_pieces


def pieces(line):
    return [line[piece.start : piece.end] for piece in find_pieces(line)]


PIECES = [
    *("A/55/12", "E/CN.4/Sub.2/2000/NGO/5-7", "A/62/74-E/2007/54", "6/COP.7", "CCPR/C/SR"),
    *("A/RES/217(III)", "12(1)(b)", "Add.1", "GE.03-30541", "2019/20", "1990–1995", "10:30"),
    *("https://example.org/a_b?x=1&y=2#top", "http://example.org/a_(b)", "www.example.org/"),
    *(
        "example.org/a?b=1;c",
        "docs/api/v2",
        "84",
        "250,000",
        "1,234.5",
        "1325 (2000)",
        "$4,000",
        "US$ 3.1",
        "$A45,000",
        "联合国",
        "9/",
        "1325",
    ),
    *("AT&T", "AT&amp;T", "C++", "john.o'neil@example.org", "the-desk+un@example.org"),
    *("-250", "−3.5", "-1,200", "-$5", ".5", "+41 22 917 1234", "10:30 PM", "$4.5 million"),
    *("desk@example.org", "first.last+un@mail.example.org", "192.168.0.1", "@desk", "#12"),
    *("report.pdf", "data.tar.gz", "REPORT.PDF", "my_file", "/usr/bin", "~/a", r"C:\Users\me"),
    *("{name}", "{0:>5}", "{}", "{{ user.name }}", "${HOME}", "$HOME", "%PATH%", "{n}th"),
    *("%d", "%1$s", "%(name)s", "%.2f", "%dx%d", "%s.txt", "&amp;", "&#8212;", "`ls -l`"),
    *("<b>", "</b>", "<br/>", '<a href="x?a=1>2" hidden>', "<1>", "<!-- a note -->"),
    *("<code>print the log</code>", '<x id="1"/>', "0sym0x"),
]


@pytest.mark.parametrize("piece", PIECES)
def test_a_piece_is_found_whole_without_the_marks_around_it(piece):
    for frame in (
        "{}",
        "See {} now",
        "See ({}).",
        "See {}, and",
        'See "{}".',
        "See {}.",
        "Is it {}?",
    ):
        assert pieces(frame.format(piece)) == [piece], frame


@pytest.mark.parametrize(
    "line",
    [
        "He and/or she, HIV/AIDS, March/April, 5/day, a well-known man's U.S. visa.",
        "At 5 p.m., i.e. late, on 31 May 2005 at 10.30 a.m., 50 000 paid 20%; 5 % said so.",
        "If x < 5 and y > 10, Smith & Co. wins... Don&apos;t go (yet).",
    ],
)
def test_language_is_left_to_the_decoder(line):
    assert pieces(line) == []

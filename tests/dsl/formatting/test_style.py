import re
from textwrap import dedent

import pytest

from akpy.dsl import formatting
from akpy.dsl.formatting import format_text
from akpy.model.errors import ProjectError
from tests.shared import ROOT


def check(text, expected=None):
    expected = dedent(text if expected is None else expected).strip("\n") + "\n"
    assert format_text(dedent(text)) == expected
    assert format_text(expected) == expected


def test_the_example_of_the_manual():
    check(*re.findall(r"```text\n(.*?)```", (ROOT / "docs/formatting.md").read_text("utf-8"), re.S))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a{b=1S..2MS,c=5%,d=\u22123\xa0DB,,}", "a { b = 1 s .. 2 ms, c = 5 %, d = -3 dB }"),
        ("a{m=4 / 4,r=-1 .. 1,q=0 .. .5}", "a { m = 4/4, r = -1..1, q = 0 .. .5 }"),
        ("a{case x/y :z,t a->b{ }}", "a { case x / y: z, t a -> b {} }"),
        ("sound 3M{a=5secs,b=1.50E3hz}", "sound 3M { a = 5secs, b = 1.50E3 Hz }"),
        ('Sound  `a  #{`  "b  #}.wav"#c', 'Sound `a  #{` "b  #}.wav"  #c'),
        ("a\n\n{\n\n}", "a {}"),
        (
            "graph g{let a=-b*-1- -(c+2)/f (x :1hz) . p}",
            "graph g { let a = -b * -1 - -(c + 2) / f(x: 1 Hz).p }",
        ),
        (
            "graph g{input a:t=1,done when not(a)or b<=1}",
            "graph g { input a: t = 1, done when not (a) or b <= 1 }",
        ),
        ("graph g{f(curve(a){-1:0db log1,2:3})}", "graph g { f(curve(a) { -1: 0 dB log1, 2: 3 }) }"),
    ],
)
def test_spaces_and_units(text, expected):
    check(text, expected)


@pytest.mark.parametrize(("text", "expected"), [("", ""), (" \n\n", ""), ("\n  # a  ", "# a\n")])
def test_text_without_items(text, expected):
    assert format_text(text) == expected


def test_comments_stay_in_their_places():
    check(
        """
        a # heading
        # before the brace
        { # brace
          x = # link
          # before the value
          1, y = 2, # row
          # last

        } # end
        b { c { d # inner
        e } } # outer
        f {
        # alone
        }
        """,
        """
        a  # heading
        # before the brace
        {        # brace
            x =  # link
                # before the value
                1
            y = 2  # row
            # last
        }  # end
        b {
            c {
                d  # inner
                e  # outer
            }
        }
        f {
            # alone
        }
        """,
    )


def test_a_chosen_column_stays_and_so_does_a_comment_that_goes_on():
    check("""
        bus a           # one
                        # and more
        bus longer      # two
        # three
        """)


def test_alignment_pushes_no_comment_over_the_edge():
    check(f"bus {'a' * 90}  # short\nbus b  # a comment that would not fit over there")


def test_tables_stand_in_columns_as_they_are_drawn():
    check(
        "matrix { ||walk|`足音`|, |any|a|b| # c\n|idle||long one|\n|x|}",
        """
        matrix {
            |      | walk | `足音`   |
            | any  | a    | b        |  # c
            | idle |      | long one |
            | x    |
        }
        """,
    )


def test_a_long_line_unfolds_and_its_values_fill_lines():
    points = [f"{n}: -{n} dB" for n in range(10, 22)]
    names = [f"name_{n}" for n in range(10, 24)]
    check(
        f"random r {{ bus = b, pitch = 1 st, volume by p {{ {', '.join(points)} }}, "
        f'sound s "s.wav" {{ loop = 2 }}, {", ".join(names)} }} # note',
        f"""
        random r {{  # note
            bus = b
            pitch = 1 st
            volume by p {{
                {", ".join(points[:8])}
                {", ".join(points[8:])}
            }}
            sound s "s.wav" {{ loop = 2 }}
            {", ".join(names[:12])}
            {", ".join(names[12:])}
        }}
        """,
    )


@pytest.mark.parametrize(("length", "lines"), [(110, 1), (111, 3)])
def test_the_edge_is_column_110(length, lines):
    assert format_text(f"a {{ {'b' * (length - 6)} }}").count("\n") == lines


def test_the_breaks_and_comments_of_a_statement_stay():
    check("""
        graph g {
            let a = wave("a.wav", start: s,  # one
                         # two
                         gain: 1) *
                2
            wave(
                b,  # three
                # four
            )
            let c = curve(a) {
                0: 1, 1: 2
                2: 3
            }
        }
        """)


def test_long_statements_break_where_they_can():
    a, b, points = "a" * 48, "b" * 48, [f"{n}: {n}" for n in range(100, 115)]
    check(
        f"graph g {{ let x = f({a}, g({b}, 1)), let y = {a} + {b} * 2, "
        f"let {a} = f({b}, 1000), let c = curve(x) {{ {', '.join(points)} }}, done when {a} and f({b}) }}",
        f"""
        graph g {{
            let x = f({a},
                      g({b}, 1))
            let y = {a} +
                {b} * 2
            let {a} = f(
                {b}, 1000
            )
            let c = curve(x) {{
                {", ".join(points[:10])},
                {", ".join(points[10:])}
            }}
            done when {a} and f(
                {b}
            )
        }}
        """,
    )


def test_decomposed_letters_the_mark_and_line_ends_stay():
    text = '\ufeffsound e\u0301 "e\u0301.wav" {\r\n    bus = e\u0301  # e\u0301\r\n}\r\n'
    assert format_text(text.replace(" = ", "=")) == text


@pytest.mark.parametrize("text", ["a { b", "a = ", "graph g { let a = (1 }", "a\0", "# \ud800", "a {" * 500])
def test_what_does_not_parse_is_refused(text):
    with pytest.raises(ProjectError, match=r"^some\.ak:1:\d+: error: "):
        format_text(text, "some.ak")


@pytest.mark.parametrize("result", ["a { b = 2 }  # c", "a { b = 1 }", "a, b = 1  # c", "a {  # c", "# c"])
def test_a_result_that_differs_is_refused(monkeypatch, result):
    monkeypatch.setattr(formatting.Page, "finish", lambda page: [result])
    with pytest.raises(ProjectError, match="would change what this text means"):
        format_text("a{b=1}# c")

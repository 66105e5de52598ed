import pytest
from support.documents import read, sample

from ibid_indexer.errors import SkippedError

PROSE = "<p>A passenger may return a ticket until two hours before departure.</p>"
LINKS = "<a href=a.html>Home</a> <a href=b.html>Prices</a> <a href=c.html>Contact</a>"
SENTENCE = PROSE[3:-4]


def lines(source):
    return {n: line for n, line in enumerate(read("a.html", source).text.split("\n"), 1) if line}


def test_prose_keeps_the_line_numbers_of_the_file():
    source = sample("pandoc.html")
    text, chunked = read("a.html", source)
    assert (chunked.language, chunked.metadata.extracted) == ("webpage", False)
    for line, markup in zip(text.split("\n"), source.split("\n"), strict=True):
        assert all(word in markup for word in line.split() if word.isalpha())
    assert text.count("Dangerous goods") == 1
    assert ("Harbour handbook", "Loading", "Dangerous goods") in [chunk.scope for chunk in chunked.chunks]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_entities_and_tags_over_several_lines_shift_nothing(end):
    heading = "<h1\nid=x>Fish &amp;&#10;<b>chips</b><a href=#x>¶</a></h1>"
    source = f"{heading}<!--\n-->\n<pre>a &lt; b\n  c</pre>\n{PROSE}"
    assert lines(source.replace("\n", end)) == {2: "# Fish & chips", 4: "a < b", 5: "  c", 6: SENTENCE}


@pytest.mark.parametrize(
    "around",
    [
        "<nav>Home</nav>",
        "<script>track('<p>visit</p>')</script><style>p { color: red }</style>",
        "<header>Island Ferries</header><footer>All rights reserved</footer>",
        "<div role=navigation>Home</div>",
        "<div class='footer'>All rights reserved</div>",
        f"<div class='left-sidebar'><h3>Menu</h3>{LINKS}</div>",
        f"<div>{LINKS}</div>",
        "<head><title>Ferries</title>",
    ],
)
def test_what_surrounds_the_content_is_left_out(around):
    assert lines(f"{around}\n{PROSE}") == {2: SENTENCE}


def test_only_the_main_part_counts_where_there_is_one():
    assert lines(f"<div>We use cookies.</div>\n<main>{PROSE}</main>") == {2: SENTENCE}


@pytest.mark.parametrize("around", ["<header>{}</header>", "<div role=banner>{}</div>", "<div><div>{}</div>"])
def test_a_title_and_a_lead_before_the_main_part_stay(around):
    opening = around.format("<h1>Refunds</h1>\n<p>In short: yes.</p>")
    source = f"<header>Island Ferries</header><nav>{LINKS}</nav>\n{opening}\n<main>{PROSE}</main>"
    assert lines(source) == {2: "# Refunds", 3: "In short: yes.", 4: SENTENCE}


def test_beside_a_main_part_with_a_title_only_a_lead_stays():
    lead, cookies = "All that you need to know of tickets.", PROSE.replace("<p>", "<p id=cookie-notice>")
    source = f"<h1>Island Ferries</h1>{cookies}\n<p>{lead}</p>\n<main><h1>Refunds</h1>\n{PROSE}</main>"
    assert lines(source) == {2: lead, 3: "# Refunds", 4: SENTENCE}


def test_a_section_about_navigation_stays():
    assert lines(f"<div id=navigation><h2>Navigation</h2>\n{PROSE}</div>") == {
        1: "## Navigation",
        2: SENTENCE,
    }


def test_end_tags_may_be_left_out():
    source = f"{PROSE[:-4]}\n<ul><li>one<br>line\n<li>two</ul>\n<table><tr><td>a<td>b\n<tr><td>c<td>d</table>"
    assert list(lines(source).values()) == [SENTENCE, "- one line", "- two", "| a | b", "| c | d"]


@pytest.mark.parametrize("end", ["\n", ""])
def test_a_long_table_keeps_its_header(end):
    rows = f"<tr><td>A harbour with a long name</td>{end}<td>12 metres</td></tr>{end}" * 60
    chunks = read(
        "a.html", f"<table><tr><th>Port</th>{end}<th>Depth</th></tr>{end}{rows}</table>"
    ).chunked.chunks
    assert {chunk.context for chunk in chunks[1:]} == {"| Port | Depth"}
    assert all(chunk.text.startswith("| A harbour") for chunk in chunks[1:])


def test_a_minified_page_is_laid_out_anew():
    text, chunked = read("a.html", f"<h1>Refunds</h1>{PROSE}<h1>Storms</h1>{PROSE}")
    assert text == f"# Refunds\n\n{SENTENCE}\n\n# Storms\n\n{SENTENCE}\n"
    assert chunked.metadata.extracted


def test_a_page_has_a_title_and_links():
    source = f"<title>Refunds</title>{PROSE}\n<p>See <a href='../fares.html#a'>fares</a> for the amounts."
    about = read("docs/en/a.html", source).chunked.metadata
    assert (about.title, about.links) == ("Refunds", ("docs/fares.html",))


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.html", "{% extends 'base.html' %}" + PROSE),
        ("a.html", "<h1>{{ order.total }}</h1>" + PROSE),
        ("a.html", "<li *ngFor='let x of xs'></li>" + PROSE),
        ("a.html", "<%= total %>" + PROSE),
        ("a.html", "<div id=root></div><script src=main.js></script>"),
        ("a.html", "<form><input name=user><input type=password></form>" + PROSE),
        ("a.html", PROSE + "<script>" + "board.draw(piece);\n" * 60 + "</script>"),
        ("shop/templates/terms.html", PROSE),
        ("app/terms.component.html", PROSE),
    ],
    ids=range(9),
)
def test_templates_and_applications_keep_their_markup(path, source):
    text, chunked = read(path, source)
    assert (text, chunked.language) == (source, "html")


def test_a_page_that_quotes_a_template_is_still_a_page():
    assert lines(f"{PROSE}\n<pre>{{% if paid %}}</pre>") == {1: SENTENCE, 2: "{% if paid %}"}


def test_a_bundled_application_is_skipped():
    with pytest.raises(SkippedError, match="minified"):
        read("a.html", "<script>" + "a(b);" * 2000 + "</script>")

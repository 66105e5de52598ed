"""Notes are read as their own programs show them."""

import base64
import json
import random
import shlex

import pytest
from support.disk import write
from support.documents import read

from ibid_server.engine import Engine, attach_source

PHOTO = base64.b64encode(random.Random(1).randbytes(2_400_000)).decode()
FUELS = {"Puffin": "Marine diesel.", "Gannet": "Methanol only."}
BLOCK = "65f1c0de-1234-4abc-9def-00aa11bb22cc"
ORG = """:PROPERTIES:
:ROAM_ALIASES: "The fleet" boats
:END:
#+title: Ferries
#+FILETAGS: :sea:Work:
#+DATE: <2024-03-05 Tue>

* TODO [#A] Refit the [[https://example.org][Puffin]] [1/3]   :yard:
See [[file:../ports.org::*North][the ports]], [[Timetable]] and [[id:12ab][a node]].
#+begin_src python
# no heading
rows[[0]]
#+end_src
** Engine
*Bold* is no headline.
"""


def skipped(ws):
    return {one.path: one.reason for one in ws.engine.status().skipped}


def cited(ws, question):
    return {(one.path, one.quote) for one in ws.ask(question, generate=False).citations}


def test_org_is_cut_at_its_headlines_and_says_what_it_is():
    chunked = read("notes/fleet.org", ORG).chunked
    assert [chunk.scope for chunk in chunked.chunks] == [
        (),
        ("Refit the Puffin",),
        ("Refit the Puffin", "Engine"),
    ]
    said = chunked.metadata
    assert (said.title, said.date, said.aliases) == ("Ferries", "2024-03-05", ("The fleet", "boats"))
    assert (said.tags, said.links) == (("sea", "work", "yard"), ("Timetable", "ports.org"))


def test_a_long_org_table_keeps_its_header():
    rows = "".join(f"| Port number {number} | {number} |\n" for number in range(60))
    assert (
        read("a.org", f"|---|\n| Port | Depth |\n|---|\n{rows}").chunked.chunks[-1].context
        == "| Port | Depth |"
    )


def test_an_org_section_answers_for_its_headlines(workspace):
    logs = "".join(f"- Day {day} passed with nothing to report from the watch.\n" for day in range(30))
    ships = (f"* {ship}\n{logs}** Fuel\n{logs}\n{fuel}\n" for ship, fuel in FUELS.items())
    answer = workspace({"a.org": "".join(ships)}).ask("What fuel has the Gannet? kind:note", generate=False)
    assert [fuel in answer.text for fuel in FUELS.values()] == [False, True]


def test_logseq_s_pages_and_journals_say_what_they_are(workspace):
    page = (
        "title:: Sea/Ferries\nalias:: [[The fleet]], boats\ntags:: [[day trips]]\n\n- Sail #[[high tide]]\n"
    )
    said = read("pages/Sea___Ferries.md", page).chunked.metadata
    assert (said.title, said.aliases) == ("Sea/Ferries", ("The fleet", "boats", "Sea/Ferries"))
    assert said.tags == ("day-trips", "high-tide")
    for name in ("2024_03_05.md", "2024_03_05.org", "20240305.org"):
        assert read(f"journals/{name}", "- Sailed\n").chunked.metadata.date == "2024-03-05"
    copies = ["logseq/bak/journals/a.md", "journals/a.org~", "journals/#a.org#", "journals/a.org"]
    assert workspace(dict.fromkeys(copies, "- Sailed\n")).paths("sailed") == ["journals/a.org"]


def box(name, x, y, size=10, **more):
    return {"id": name, "x": x, "y": y, "width": size, "height": size, **more}


def test_a_canvas_is_its_cards_groups_and_arrows(workspace):
    nodes = [
        box("b", 110, 50, type="text", text="Deck:\nteak planks #refit"),
        box("g", 100, 0, 100, type="group", label="Puffin"),
        box("f", 0, 20, type="file", file="Yard.md", subpath="#Dates"),
    ]
    board = json.dumps({"nodes": nodes, "edges": [{"fromNode": "b", "toNode": "f", "label": "waits for"}]})
    text, chunked = read("Plan.canvas", board)
    assert text.split("\n\n") == [
        *("![[Yard.md#Dates]]", "# Puffin", "Deck:\nteak planks #refit"),
        *("# Connections", "- Deck: → [[Yard.md#Dates]]: waits for"),
    ]
    assert (chunked.metadata.tags, chunked.metadata.links) == (("refit",), ("Yard.md",))
    ws = workspace({"Plan.canvas": board, "New.canvas": "", "Cut.canvas": board[:50]})
    [citation] = ws.ask("teak planks kind:note", generate=False).citations
    assert ws.engine.text_of(citation.text_uri).text == text + "\n"
    assert ws.engine.tracker().locate(citation.anchor).state == "current"
    assert skipped(ws) == {"Cut.canvas": "not a valid canvas or drawing; save it again to index it"}


def test_a_drawing_is_its_labels_without_deleted_ones(workspace):
    ends = {"startBinding": {"elementId": "r1"}, "endBinding": {"elementId": "r2"}}
    elements = [
        box("t1", 0, 0, text="Bilge\npump", originalText="Bilge pump", containerId="r1"),
        box("t2", 0, 50, text="Battery", containerId="r2"),
        box("t3", 0, 20, text="draws on", containerId="a"),
        box("a", 0, 10, **ends),
        box("t4", 0, 90, text="Generator", isDeleted=True),
    ]
    files = {"1": {"dataURL": f"data:image/png;base64,{PHOTO}"}}
    ws = workspace({"a.excalidraw": json.dumps({"elements": elements, "files": files})})
    texts = [hit.text for hit in ws.search("bilge pump")]
    assert sorted(texts) == ["# Connections\n\n- Bilge pump → Battery: draws on", "Bilge pump\n\nBattery"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "picture",
    [
        f"![scan](data:image/png;base64,{PHOTO})",
        f'<img src="data:image/jpeg;base64,{base64.encodebytes(base64.b64decode(PHOTO)).decode()}">',
        f"%%\n## Drawing\n```compressed-json\n{PHOTO[:200]}\n\n{PHOTO}\n```\n%%",
    ],
    ids=["pasted", "wrapped", "drawn"],
)
def test_the_words_beside_a_large_picture_are_found_on_their_lines(workspace, picture, end):
    note = f"---\nexcalidraw-plugin: parsed\n---\n{picture}\n\nThe liferaft expires in May.\n"
    ws = workspace({"Raft.md": note.replace("\n", end)})
    citation = ws.ask("When does the liferaft expire?", generate=False).citations[-1]
    assert citation.end_line == note.count("\n")
    assert ws.engine.tracker().locate(citation.anchor).state == "current"
    assert ws.engine.status().chunks < 4


def test_a_new_limit_applies_to_what_was_read_before(workspace, monkeypatch):
    monkeypatch.setattr("ibid_indexer.sync.records.SETTLING_NS", -1)
    ws = workspace({"a.md": "Sail at six. " * 100, "b.md": "Other"})
    for limit, found in ((500, []), (5000, ["a.md"]), (600, [])):
        with Engine([ws.root], flags={"embedder": "none", "max_file_bytes": limit}) as engine:
            assert [hit.path for hit in engine.search("sail").hits] == found


@pytest.mark.parametrize("name", ["a.csv", "a.md", "a.html", "a.pdf"])
def test_a_pointer_to_large_file_storage_is_named(workspace, name):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'ab' * 32}\nsize 12\n"
    assert "git lfs pull" in skipped(workspace({name: pointer, "b.md": "Other"}))[name]


@pytest.mark.parametrize(
    ("embed", "other", "shown"),
    [
        ("![[Log#^x1]]", "Rain.\n\nSecond of May. ^x1\n\nFog. ^x12", "Second of May"),
        ("![[Log#^x1|as agreed]]", "Rain.\n\n- Second of May\n- or later\n\n^x1\n\nFog.", "Second of May"),
        (
            "![[Log#Item 2 dates]]",
            "# One\n\nRain.\n\n# Item 2: dates\n\nSecond of May.\n\n# 3\n\nFog.",
            "Second",
        ),
        (
            "![[Log]]",
            "---\nmood: Rain, rain and then more rain until late\n---\n\nSecond of May.\n\n![[Log]]",
            "Second of May",
        ),
        (
            "![[Log#^a]]",
            "![[#^b]] ^a\n\nRain, rain, and then more rain until late at night.\n\nMay 2. ^b",
            "May 2",
        ),
        (
            f"- {{{{embed (({BLOCK}))}}}}",
            f"- Rain\n- Agreed\n  id:: {BLOCK}\n\t- Second of May\n- Fog",
            "Second",
        ),
    ],
)
def test_an_embedded_block_answers_and_is_cited_where_it_is_written(workspace, embed, other, shown):
    ws = workspace({"Puffin.md": f"# Puffin\n\n## Launch\n\n{embed}\n", "log/Log.md": other})
    quoted = " ".join(
        quote for path, quote in cited(ws, "When is the launch of Puffin?") if path == "log/Log.md"
    )
    assert shown in quoted and "Rain" not in quoted and "Fog" not in quoted


@pytest.mark.parametrize("mention", ["[[Log]]", "`![[Log]]`", "![[Gone#^a]]"])
def test_a_link_or_a_quoted_embed_shows_nothing(workspace, mention):
    ws = workspace({"Puffin.md": f"# Puffin\n\n## Launch\n\n{mention}\n", "Log.md": "Second of May."})
    assert {path for path, _ in cited(ws, "When is the launch of Puffin?")} == {"Puffin.md"}


def test_a_linked_folder_is_offered_until_it_is_attached(workspace, tmp_path):
    ws = workspace({"Home.md": "Welcome aboard.\n"})
    (ws.root / "Tide tables").symlink_to(
        write(tmp_path / "my tides", {"May.md": "Slack water is at noon.\n"})
    )
    answer = ws.ask("When is slack water?", generate=False)
    assert answer.kind == "abstained"
    [offer] = answer.notices
    assert offer.startswith("Tide tables is a link") and ws.engine.status().notices == [offer]
    *command, name, place = shlex.split(offer.split("`")[1])
    assert command == ["ibid", "source", "add"]
    attach_source([ws.root], name, place, False, {})
    assert cited(ws, "When is slack water?") == {("May.md", "Slack water is at noon.")}
    assert ws.engine.status().notices == []

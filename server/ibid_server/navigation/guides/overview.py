"""How a project or a folder is laid out."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from ibid_indexer.store.snapshot import Mask
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role, file_roles
from ibid_server.corpus.symbols import chunk_at
from ibid_server.markdown import code_span, counted, joined
from ibid_server.navigation.diagrams import Sketch
from ibid_server.navigation.guides import manifests, summaries
from ibid_server.navigation.guides.guide import Entry, Guide
from ibid_server.navigation.guides.key_types import key_types
from ibid_server.navigation.guides.notes import FIRST_NOTES, about_notes
from ibid_server.navigation.guides.parts import Part, dependencies, divided, is_hidden, part_of
from ibid_server.types import Diagram

Described = Mapping[tuple[Path, str], str]
MOST_PARTS, MOST_CANDIDATES, MOST_LISTED, MOST_USES_DRAWN = 12, 20, 5, 2
NOTES_TO_A_CHUNK_OF_CODE = 20
_NOT_PROGRAMS = ("text", "yaml", "toml", "json", "ini", "html", "css", "dockerfile", "makefile", "xml")
_ASIDE = re.compile(r"(?:docs?|\.\w+)/")
_FOLDER_DOCS = (*manifests.READMES, "__init__.py", "doc.go", "lib.rs", "mod.rs", "package-info.java")
_PAGES = ("{}/index.md", "{}/index.rst", "{}/index.txt", "{}.md", "{}.rst", "{}.txt")


def overview(corpus: Corpus, rows: Mask, described: Described) -> Guide | None:
    """Of one workspace folder's files among `rows`. `described` has a model's sentence for some files."""
    snapshot, roles = corpus.snapshot, file_roles(corpus.snapshot)
    numbers = np.flatnonzero(rows[snapshot.file_starts] & (roles != Role.COMMIT)).tolist()
    numbers = [n for n in numbers if not snapshot.files[n].remote and n not in corpus.saved_answers]
    roots = Counter((not snapshot.files[n].source, snapshot.files[n].root) for n in numbers)
    if not roots:
        return None
    _, root = max(roots, key=lambda key: (key[0], roots[key]))
    whole = part_of(corpus, [n for n in numbers if snapshot.files[n].root == root])
    notes = Part(corpus, whole.path, [n for n in whole.numbers if roles[n] in (Role.NOTE, Role.CHANGELOG)])
    code = Part(corpus, whole.path, _code_of(whole, or_tests=not notes.numbers))
    if not code.numbers and not notes.numbers:
        return None
    is_code = code.size * NOTES_TO_A_CHUNK_OF_CODE > notes.size
    guide = _about_code(whole, code, described) if is_code else Guide("overview", about_notes(notes))
    purpose = _own_summary(whole, 2) or (_own_summary(_home(code), 2) if is_code else None)
    name = code_span(whole.path or root.name)
    sizes = (counted(len(code.numbers), "file") + " of code", counted(len(notes.numbers), "note"))
    held = joined([size for size in sizes if not size.startswith("0")])
    others = " Of the open folders, it is the largest." * (sum(is_own for is_own, _ in roots) > 1)
    opening = [*filter(None, [purpose]), Entry(f"{name} has {held}.{others}")]
    return replace(guide, sections={"": opening, **guide.sections})


def _code_of(whole: Part, or_tests: bool) -> list[int]:
    files, roles = whole.corpus.snapshot.files, file_roles(whole.corpus.snapshot)
    programs = [n for n in whole.numbers if files[n].language not in _NOT_PROGRAMS]
    main = [n for n in programs if roles[n] == Role.CODE and not _ASIDE.match(files[n].path, len(whole.path))]
    lesser = [n for n in programs if roles[n] in (Role.TEST, Role.EXAMPLE, Role.NOTEBOOK)]
    return main or (lesser if or_tests or 2 * len(lesser) > len(whole.numbers) else [])


def _home(code: Part) -> Part:
    """The innermost folder that holds most of the code."""
    largest = max(code.children(), key=lambda part: part.size)
    return _home(largest) if largest.is_folder and largest.size > 0.75 * code.size else code


def _about_code(whole: Part, code: Part, described: Described) -> Guide:
    parts = divided(code)
    uses = dependencies(parts[:MOST_CANDIDATES])
    users = Counter(used for _, used in uses)
    said = {part: _own_summary(part) or _page_about(part) for part in parts[:MOST_CANDIDATES]}

    def weight(part: Part) -> float:
        """A part that is documented is one that its authors want known."""
        return math.sqrt(part.size) * (2 + math.sqrt(users[part])) * (2 if said.get(part) else 1)

    ranked = sorted(parts, key=weight, reverse=True)
    main, rest = ranked[:MOST_PARTS], [code_span(part.path) for part in ranked[MOST_PARTS:]]
    about_parts, home = [_about_part(part, said.get(part), described) for part in main], _home(code)
    explained = {passage for entry in about_parts for passage in entry.passages}
    front = (one for one in (whole.file(*_FOLDER_DOCS), home.file("lib.rs", "doc.go")) if one is not None)
    pages = list(dict.fromkeys(front))
    front_page = "\n".join(line for number in pages for line in whole.corpus.snapshot.lines(number))
    sections = {
        "Entry points": list(islice(manifests.entry_points(whole, home, pages), MOST_LISTED)),
        "Main parts": [*about_parts, *([Entry(f"Smaller: {joined(rest)}.")] if rest else [])],
        "Main types": list(key_types(main, front_page, explained)),
        "Build and test": list(islice(manifests.commands(whole), MOST_LISTED)),
    }
    return Guide("overview", sections, _diagram(main, uses))


def _about_part(part: Part, said: Entry | None, described: Described) -> Entry:
    corpus, name = part.corpus, f"**{code_span(part.path)}**"
    if said:
        return replace(said, text=f"{name}: {said.text}")
    file, top = corpus.snapshot.files[part.main_files[0]], summaries.first_line(corpus, part.main_files[0])
    if sentence := described.get((file.root, file.path), "").strip():
        about = f" has {code_span(file.path)}" if part.is_folder else ""
        return Entry(f"{name}{about}: {' '.join(sentence.split())}", [top], is_by_model=True)
    if part.subject and (said := summaries.of_symbol(corpus, part.subject)):
        subject = code_span(part.subject.definition.name)
        text = summaries.introduced(subject, part.subject, said.text)
        return replace(
            said, text=f"{name} defines {text}" if text.startswith(f"{subject}:") else f"{name}: {text}"
        )
    shown = [*filter(None, [part.subject]), *sorted(part.symbols, key=is_hidden)]
    if not (best := list({one.definition.name: one for one in shown}.values())[:3]):
        return Entry(name, [top])
    names = joined([code_span(one.definition.name) for one in best])
    return Entry(f"{name} defines {names}.", [summaries.defining_line(corpus, one) for one in best])


def _own_summary(part: Part, sentences: int = 1) -> Entry | None:
    names = (*_FOLDER_DOCS, f"{part.name}.go", "index.ts", "index.js", *FIRST_NOTES)
    numbers = (part.file(name) for name in names) if part.is_folder else iter(part.numbers)
    found = (summaries.of_file(part.corpus, number, sentences) for number in numbers if number is not None)
    return next(filter(None, found), None) or _package_comment(part, sentences)


def _package_comment(part: Part, sentences: int) -> Entry | None:
    """Go has it in any one of a folder's files."""
    files = part.corpus.snapshot.files
    own = (
        n for n in part.numbers if files[n].language == "go" and "/" not in files[n].path[len(part.path) :]
    )
    found = (summaries.of_file(part.corpus, number, sentences) for number in islice(own, MOST_CANDIDATES))
    return next((one for one in found if one and one.text.startswith("Package ")), None)


def _page_about(part: Part) -> Entry | None:
    """The page of the docs that has its name, and of several the nearest to their top."""
    files, root = part.corpus.snapshot.files, part.corpus.snapshot.files[part.numbers[0]].root
    endings = [page.format(part.name) for page in _PAGES]
    pages = [
        number
        for ending in endings
        for number in part.corpus.files_named(ending)
        if files[number].root == root
        and re.fullmatch(rf"docs?/(?:\w+/)?{re.escape(ending)}", files[number].path)
    ]
    pages.sort(key=lambda number: files[number].path.removesuffix("/index.txt").count("/"))
    for number in pages:
        said = summaries.of_file(part.corpus, number)
        # Under a second heading, a paragraph is about some detail.
        if (
            said
            and len(chunk_at(part.corpus, part.corpus.row_at(number, said.passages[0].start_line)).scope) < 2
        ):
            return said
    return None


def _diagram(parts: Sequence[Part], uses: Counter[tuple[Part, Part]]) -> Diagram | None:
    """Each part's strongest uses. Of two that use each other, only the stronger direction is drawn."""
    corpus = parts[0].corpus
    sketch, users = Sketch(corpus), Counter(used for _, used in uses)
    home = part_of(corpus, [number for part in parts for number in part.numbers]).path

    def node(part: Part) -> int:
        front = part.file(*_FOLDER_DOCS) if part.is_folder else None
        number = part.main_files[0] if front is None else front
        place = summaries.first_line(corpus, number).span
        return sketch.node(part.path.removeprefix(home), int(corpus.snapshot.file_starts[number]), place)

    def strength(pair: tuple[Part, Part]) -> float:
        """That a part uses the small helpers which all use says little."""
        return uses[pair] * pair[1].size / users[pair[1]]

    pairs = [(one, other) for one in parts for other in parts if uses[one, other] >= (uses[other, one] or 1)]
    pairs.sort(key=strength, reverse=True)
    drawn = [pair for user in parts for pair in [one for one in pairs if one[0] is user][:MOST_USES_DRAWN]]
    for left_out in (part for part in parts if not any(part in pair for pair in drawn)):
        drawn += [pair for pair in pairs if left_out in pair][:1]
    for user, used in drawn:
        sketch.join(node(user), node(used), "use")
    return sketch.diagram() if sketch.edges else None

"""The types that a newcomer should know first."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from ibid_server.corpus import graph
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.symbols import Symbol, symbols_named
from ibid_server.markdown import code_span, joined
from ibid_server.navigation.guides import summaries
from ibid_server.navigation.guides.guide import Entry
from ibid_server.navigation.guides.parts import Part, is_hidden

MOST_TYPES, MOST_OF_A_PART, MOST_NAMED = 8, 2, 40
WORTH_OF_BEING_NAMED = 3
_TYPE_IN_PROSE = re.compile(r"(?<=[`:.])[A-Z][a-z]\w+(?=[`:(])")


def key_types(parts: Sequence[Part], front_page: str, explained: Collection[Passage]) -> Iterator[Entry]:
    """One whose sentence is among the lines `explained` already is only named."""
    corpus, sentences = parts[0].corpus, set[str]()
    best = {one: summaries.of_symbol(corpus, one) for one in _ranked(parts, front_page)[:MOST_TYPES]}
    if above := [one for one, said in best.items() if said and said.passages[0] in explained]:
        names = joined([code_span(one.definition.name) for one in above])
        yield Entry(f"{names}, as above.", [summaries.defining_line(corpus, one) for one in above])
    for one, said in best.items():
        name, line = f"**{code_span(one.definition.name)}**", summaries.defining_line(corpus, one)
        if not said:
            yield Entry(name, [line])
        elif one not in above and said.text not in sentences:
            yield Entry(summaries.introduced(name, one, said.text), [line, *said.passages])
        sentences.add(said.text if said else "")


def _ranked(parts: Sequence[Part], front_page: str) -> list[Symbol]:
    """Those that the project's front page names count for more, in whichever file they are."""
    names = list(dict.fromkeys(_TYPE_IN_PROSE.findall(front_page)))[:MOST_NAMED]
    corpus, scores = parts[0].corpus, dict[Symbol, float]()
    named = [one for name in names for one in symbols_named(corpus, name)]
    for part in parts:
        own = [one for one in named if one.file.path.startswith(part.path) and not one.definition.scope]
        weights = part.symbols | {one: part.weight(one) * WORTH_OF_BEING_NAMED for one in own}
        types = [one for one in weights if graph.is_container(one) and not is_hidden(one)]
        types.sort(key=lambda one: -weights[one])
        scores |= {one: weights[one] for one in islice(types, MOST_OF_A_PART)}
    best: dict[str, Symbol] = {}
    for one in sorted(scores, key=lambda one: -scores[one]):
        best.setdefault(one.definition.name, one)
    return list(best.values())

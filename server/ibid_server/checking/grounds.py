"""The three things that can support a sentence: the program, a quotation, and a judge."""

import re
from collections.abc import Iterable, Sequence

from ibid_server.checking.facts import Fact
from ibid_server.checking.program import Reading
from ibid_server.checking.prose import Premise
from ibid_server.checking.quotation import is_quotation
from ibid_server.checking.regions import Finding, Region
from ibid_server.checking.sentence import Kind, Sentence, Token, terms_of
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.decisions import retirement
from ibid_server.cross_encoders.judge import Judge
from ibid_server.markdown import code_span

MOST_CITED, BEARING_LINES, LINES_CONSIDERED = 6, 3, 60
# The thresholds are set by benchmarks/claims.py. By code, the judge only weighs what the program leaves over.
LEAST_WORDS_JUDGED, MOST_WORDS_EXCUSED, LEAST_SHARE_JUDGED = 4, 3, 0.5
MOST_PLAIN_WORDS = 4
LEAST_CHANCE, LEAST_BY_A_COMMENT, LEAST_WITHOUT_NAMES = 0.8, 0.96, 0.6
"""The chance of entailment that is enough."""
_OPENING = re.compile(
    r"(?:(?:according to|based on|as (?:stated|shown|noted) in) [^,]{1,60}"
    r"|for (?:example|instance)|\w+ly|yes|no|however), ",
    re.IGNORECASE,
)


def by_code(sentence: Sentence, reading: Reading, judge: Judge) -> Finding:
    lines = tuple(map(Region.of, reading.statements))
    for doubt, match in reading.doubts:
        place = Region.of(match.site.statement)
        return _unverified(place, doubt.reason, sentence, lines)
    unexplained = reading.unexplained
    # Many everyday words can be put together in any sense, and a judge does not notice which.
    if any(len(_plain_words(fact)) > MOST_PLAIN_WORDS for fact in reading.matches):
        return _unverified(lines[0], _lack(unexplained), sentence, lines)
    if not unexplained and _is_in_the_code(reading):
        return Finding(
            "supported", f"The code at {lines[0].label} shows this.", lines[:MOST_CITED], "program"
        )
    is_judged = _is_specific(sentence) and len(unexplained) <= MOST_WORDS_EXCUSED
    if is_judged and judge(reading.text, _bare(sentence)) >= LEAST_CHANCE:
        return Finding("supported", f"A judge finds this in {lines[0].label}.", lines[:MOST_CITED], "judge")
    return _unverified(lines[0], _lack(unexplained), sentence, lines)


def by_prose(corpus: Corpus, sentence: Sentence, premise: Premise, judge: Judge | None) -> Finding:
    lines = tuple(dict.fromkeys(piece.lines for piece in premise.pieces))
    retired = retirement(corpus, premise.file.file)
    place = lines[0].label + f", which is {retired}" * bool(retired)
    for token in (token for token in premise.missing if token.is_exact):
        return _unverified(lines[0], f"does not have {code_span(token.text)}", sentence, lines)
    if is_quotation(sentence, premise.pieces[0]):
        return Finding("supported", f"This is said in {place}.", lines[:1], "quotation")
    on_names = LEAST_CHANCE if premise.file.is_prose else LEAST_BY_A_COMMENT
    least = on_names if sentence.names else LEAST_WITHOUT_NAMES
    if (
        judge
        and _is_specific(sentence)
        and premise.share >= LEAST_SHARE_JUDGED
        and judge(premise.text, _bare(sentence)) >= least
    ):
        return Finding("supported", f"A judge finds this in {place}.", lines, "judge")
    return _unverified(lines[0], _lack(premise.missing), sentence, lines)


def _plain_words(fact: Fact) -> list[Token]:
    return [token for token in fact.said if not token.is_exact]


def _is_in_the_code(reading: Reading) -> bool:
    """It names something, and none of its words stands only in a comment."""
    exact = (token for fact in reading.matches for token in fact.content if token.is_exact)
    return any(token.kind is not Kind.PROPER for token in exact) and all(
        token.is_in(match.site.shown)
        for fact, match in reading.matches.items()
        for token in _plain_words(fact)
    )


def _is_specific(sentence: Sentence) -> bool:
    """A few everyday words, such as "the session is saved", are true of some lines of any project."""
    return bool(sentence.names) or len(sentence.content) >= LEAST_WORDS_JUDGED


def _bare(sentence: Sentence) -> str:
    opening = _OPENING.match(sentence.text)
    return sentence.text[opening.end() if opening else 0 :]


def _unverified(place: Region, lack: str, sentence: Sentence, others: Iterable[Region]) -> Finding:
    """With the line of the place that bears most on the sentence, and one or two that add to it."""
    left, chosen = set(sentence.content), list[Region]()
    for among in ([place], *[[place, *others]] * (BEARING_LINES - 1)):
        lines = (
            Region(one.file, n, n) for one in among for n in range(one.start, one.end + 1)[:LINES_CONSIDERED]
        )
        best = max(lines, key=lambda line: len(_held(left, line)))
        if not chosen or _held(left, best):
            chosen.append(best)
            left -= _held(left, best)
    return Finding("unverified", f"{place.label} comes closest, but {lack}.", _joined(chosen))


def _joined(lines: list[Region]) -> tuple[Region, ...]:
    """Neighbours are read as one."""
    joined: list[Region] = []
    for line in lines:
        for place, other in enumerate(joined):
            if other.file is line.file and line.start in (other.start - 1, other.end + 1):
                joined[place] = Region(line.file, min(line.start, other.start), max(line.end, other.end))
                break
        else:
            joined.append(line)
    return tuple(joined)


def _held(tokens: set[Token], line: Region) -> set[Token]:
    return {token for token in tokens if token.is_in(terms_of(line.lines[0]))}


def _lack(missing: Sequence[Token]) -> str:
    words = ", ".join(f'"{token.text}"' for token in missing[:4])
    return f"says nothing of {words}" if words else "does not say the same"

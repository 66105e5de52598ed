"""Recognises a question that the index can answer exactly, by its wording or else by its meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from ibid_indexer.chunking.languages import GRAMMARS, language_of
from ibid_indexer.embedding import Embedder, Matrix
from ibid_indexer.terms import terms
from ibid_server.corpus.catalog import remembered
from ibid_server.corpus.uses import Usage
from ibid_server.errors import IbidError
from ibid_server.evidence.exact import heirs, listings, members, relations, values
from ibid_server.evidence.exact.facts import Fact, definitions_of, listed
from ibid_server.evidence.exact.relations import Among
from ibid_server.query.parsing import Name, Query
from ibid_server.query.words import content_terms
from ibid_server.ranking.search import View


class Asked(Enum):
    CALLERS = auto()
    RAISERS = auto()
    WRITERS = auto()
    READERS = auto()
    HEIRS = auto()
    USERS = auto()
    MEMBERS = auto()
    VALUE = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Exact:
    facts: list[Fact]
    is_whole_answer: bool
    """If the question may ask for more than these, they are only evidence."""


_KIND = "(?:function|method|class|type|struct|enum|trait|interface|exception|error|constant|variable|field)"


def _relation(verbs: str, participles: str, nouns: str = "(?!)") -> str:
    """As in "who calls @", "where is @ called" and "callers of @". `@` stands for the name."""
    return (
        rf"\b(?:who|what|which|where|everything|anything|code|many)\b(?:(?! (?:i|you) )[^@])*?\b(?:{verbs})"
        rf"(?: (?:to|from|the|an?|{_KIND}))* @"
        rf"|\b(?:where|everywhere|anywhere|places?)\b[^@]*@(?: {_KIND})? "
        rf"(?:is |are |gets? |ever |being )?(?:{participles})\b"
        rf"|\b(?:{nouns}) (?:of|for|to) (?:the )?(?:{_KIND} )?@|@(?:'s)? (?:{nouns})\W*$"
    )


_PARTS = "members|methods|fields|variants|values|keys|entries|attributes"
_WORDINGS = {
    Asked.CALLERS: _relation(
        "calls?|invokes?|instantiates?", "called|invoked|instantiated", "callers?|call ?sites?"
    ),
    Asked.RAISERS: _relation("raises?|throws?", "raised|thrown"),
    Asked.WRITERS: _relation(
        "sets?|writes?|assigns?|modif(?:y|ies)|mutates?|changes?",
        "set|written|assigned|modified|mutated|changed",
    ),
    Asked.READERS: _relation("reads?", "read"),
    Asked.HEIRS: _relation(
        "extends?|implements?|overrides?|subclass(?:es)?|inherits?|derives?",
        "overridden|subclassed",
        "subclasses|subtypes|implementations|implement[eo]rs|overrides|descendants",
    ),
    Asked.USERS: _relation(
        "uses?|references?|depends? on", "used|referenced", "usages?|uses(?= )|users|references"
    ),
    Asked.MEMBERS: rf"(?:{_PARTS}) (?:(?:are )?(?:of|in|on)) (?:the )?(?:{_KIND} )?@"
    rf"|(?:{_PARTS}) does (?:the )?@(?: {_KIND})? (?:have|contain|define)"
    rf"|@(?:'s)? (?:{_PARTS})\W*$|what(?:'s| is) in @",
    Asked.VALUE: rf"(?:value|default) (?:of|for) (?:the )?(?:{_KIND} |parameter )?@"
    r"|@(?:'s)? (?:default|value)|^\W*what(?:'s| is) (?:the )?(?:default )?@(?: set to| by default)?\W*$",
}
_PATTERNS = {asked: re.compile(wording, re.IGNORECASE) for asked, wording in _WORDINGS.items()}
_EXAMPLES = {
    Asked.CALLERS: "who calls X|find the callers of X|from where is X invoked|which functions run X",
    Asked.RAISERS: "who raises X|where can X be thrown|where does the exception X come from",
    Asked.WRITERS: "who assigns X|where does X get its value|what code updates X|find the writes to X",
    Asked.READERS: "who reads X|what code looks at X|where is X consulted",
    Asked.HEIRS: "what inherits from X|children of X|types derived from X|concrete versions of X",
    Asked.USERS: "who uses X|find all references to X|what relies on X|is X used anywhere|consumers of X",
    Asked.MEMBERS: "list the members of X|what options does the enum X have|which fields does X contain",
    Asked.OTHER: "what does X do|how does X work|explain X|why is X slow|how do I use X|what does X return"
    "|where is X defined|what does X call|what happens when X fails|when is X raised|what does X inherit from"
    "|what does X raise|what is the default of X|is X thread safe|example of X|what arguments does X take",
}
_MEANT = [asked for asked, examples in _EXAMPLES.items() for _ in examples.split("|")]
LEAST_LIKENESS, LEAST_LEAD = 0.7, 0.04
MOST_QUESTION_CHARS = 300
# Words that ask for nothing beyond the list or the value.
_IDLE = frozenset(
    terms(
        """all every everything everywhere anything anywhere place places code function method class type
        struct enum trait interface exception error constant variable field member variant key entry
        attribute table setting option parameter argument list find give need know get ever directly
        indirectly direct inside outside library package project repo codebase source file files test
        tests here there actually exactly other than besides excluding including default value set
        call caller site invoke instantiate raise throw thrown write written assign modify mutate
        change read extend implement implementation implementer implementor override overridden
        subclass subtype inherit derive descendant use usage user reference depend contain define many"""
    )
)
_USAGES = {
    Asked.CALLERS: Usage.CALL,
    Asked.RAISERS: Usage.RAISE,
    Asked.WRITERS: Usage.WRITE,
    Asked.READERS: Usage.READ,
}
_READ_FOR_NAMES = {*GRAMMARS, "markdown"} - {"css", "html", "json", "sql", "toml", "yaml"}
_DASHED = re.compile(r"(?<![\w-])-{0,2}[^\W\d]\w*+(?:-\w++)+")
_MARK = re.compile(r"\b(todo|to-do|fixme|xxx|hack)(?:'?s)?\b", re.IGNORECASE)
_FOLDER = re.compile(
    r"\b(?:in|inside|under|of|does) (?:the )?(?:(?:folder|directory) )?"
    r"""[`"@]?(?:\./)?(?P<path>[\w.@/-]*[\w/])[`"]?"""
    r"(?: (?:folder|directory|dir|package))?(?: (?:contain|hold|have))?\W*$",
    re.IGNORECASE,
)
_TAG = re.compile(
    r"""(?:\btagged (?:with |as )?[`"#]*|\btag [`"#]*|(?<!\S)#)(?P<tag>\w[\w/-]*)""", re.IGNORECASE
)
_LISTING = frozenset(
    terms(
        """all every list find give get many code codebase project repo workspace file comment open left
        remaining still folder directory dir contain content hold note page tag tagged"""
    )
)
# Words that ask for an explanation, a condition or the opposite.
_ASKS_MORE = re.compile(
    r"\b(?:why|how(?! many)|when|if|whether|should|would|before|after|while|during|not|never|no|without"
    r"|explain|describe)\b|n't\b|\b(?:with|for|as)\W*$",
    re.IGNORECASE,
)
_ASKS_AGAIN = re.compile(r"\?|\b(?:what|which|who|where|show|list|tell)\b", re.IGNORECASE)
# An embedder hardly tells "what does X use" from "what uses X".
_DOES_ITSELF = re.compile(
    r"\b(?:does|do|did|can|will) (?:the )?@ (?!get|be|come|have|contain)", re.IGNORECASE
)
_BUT_TESTS = re.compile(r"\b(?:outside|besides|excluding|other than|not|non)\b[\w -]{0,12}\btests?\b", re.I)
_WITH_TESTS = re.compile(r"\b(?:including|and|with|also) (?:in )?(?:the )?tests\b|\btests too\b", re.I)
# A plain word is more likely meant as a name in these than in "where are cookies set?".
_OF_PLAIN_WORDS = (Asked.CALLERS, Asked.HEIRS, Asked.MEMBERS, Asked.VALUE)
_EXAMPLE_TERMS = {asked: _IDLE | frozenset(terms(examples)) for asked, examples in _EXAMPLES.items()}


def exact_answer(view: View, query: Query) -> Exact | None:
    if len(query.text) > MOST_QUESTION_CHARS:
        return None
    facts = list(_listed(view, query))
    exact = Exact(facts, not _ASKS_MORE.search(query.text)) if facts else _about_a_name(view, query)
    if exact and exact.is_whole_answer and not query.period:
        # A skipped file that is neither code nor a note changes no such answer.
        unread = [one.path for one in view.unread() if language_of(one.path) in _READ_FOR_NAMES]
        caveats = [f"The index skipped {listed(unread, 3)}."] if unread else []
        if any(part.segment.files[0].remote for part in view.corpus.snapshot.parts if len(part.segment)):
            caveats.append("Of a remote source, only the files that best match the question were read.")
        caveats += [] if view.complete else ["Not everything is indexed yet."]
        exact.facts[-1] = replace(exact.facts[-1], caveats=[*exact.facts[-1].caveats, *caveats])
    return exact


def _listed(view: View, query: Query) -> Iterator[Fact]:
    def is_all(found: re.Match[str]) -> bool:
        return _LISTING.issuperset(content_terms(found.re.sub(" ", query.text)))

    if query.period and query.asks_only_when:
        yield from listings.of_period(view, query.period)
    elif (mark := _MARK.search(query.text)) and is_all(mark):
        wanted = (one.upper().replace("-", "") for one in _MARK.findall(query.text))
        yield from listings.marks(view, list(dict.fromkeys(wanted)))
    elif (tag := _TAG.search(query.text)) and is_all(tag) and len(_TAG.findall(query.text)) == 1:
        yield from listings.tagged(view, tag["tag"])
    elif (folder := _FOLDER.search(query.text)) and is_all(folder):
        yield from listings.folder(view, folder["path"].strip("/") + "/")


def _about_a_name(view: View, query: Query) -> Exact | None:
    names = _subjects(view, query)
    for name in names[:2]:
        owner = next((other.text for other in names if other is not name), "")
        spelled = rf"[`@]*(?:\w+(?:\.|::|->|#))*\$?(?<!\w){re.escape(name.text)}(?!\w)(?:\(\))?`*"
        sentences = re.split(r"(?<=[.?!])\s+", re.sub(spelled, "@", query.text))
        for sentence in sentences:
            if sentence.count("@") != 1:
                continue
            asked, is_whole = _asked(view, sentence, owner)
            if facts := list(_facts(view, asked, name, owner, sentence.lower())):
                others = " ".join(other for other in sentences if other is not sentence)
                is_all = not (_ASKS_MORE.search(others) or _ASKS_AGAIN.search(others)) and len(names) <= 2
                is_name = _is_meant_as_name(view, name, asked, sentence)
                return Exact(facts, is_whole and is_all and is_name)
    return None


def _subjects(view: View, query: Query) -> list[Name]:
    """The names that the question is about: those written as code, or else its one telling word."""
    for word in _DASHED.findall(query.text):
        is_all = all(name.text in word for name in query.names if name.certainty == 1)
        if is_all and definitions_of(view.corpus, dashed := Name(word, 1)):
            return [dashed]
    owners = {name.qualifier for name in query.names}
    names = [_as_defined(view, name, query.text) for name in query.names if name.text not in owners]
    if sure := [name for name in names if name.certainty == 1]:
        return sure
    called = [Name(word, 0.7) for word in sorted(query.called)]
    if defined := [name for name in called if definitions_of(view.corpus, name)]:
        return defined
    telling = [name for name in names if not _IDLE.issuperset(terms(name.text))]
    capitalised = [name for name in names if name.certainty > 0.5 and not name.text.islower()]
    return capitalised[:2] or (telling if len(telling) == 1 else [])


def _as_defined(view: View, name: Name, text: str) -> Name:
    """With the sign that belongs to it, as in `$el` and `empty?`."""
    for spelled in (f"${name.text}", f"{name.text}?", f"{name.text}!"):
        if spelled in text and definitions_of(view.corpus, signed := replace(name, text=spelled)):
            is_question_mark = spelled.endswith("?") and definitions_of(view.corpus, name)
            return name if is_question_mark and f"{spelled}`" not in text else signed
    # PHP defines a property without its sign, and a parameter is written only with it.
    if f"${name.text}" in text:
        return replace(name, text=f"${name.text}", certainty=1)
    return name


def _is_meant_as_name(view: View, name: Name, asked: Asked, sentence: str) -> bool:
    if name.certainty == 1:
        return True
    is_defined = bool(definitions_of(view.corpus, name))
    if name.certainty > 0.5:
        return is_defined
    if asked is Asked.VALUE:
        return bool(re.search(r"(?:value|default) (?:of|for) @", sentence))
    is_of_code = asked in _OF_PLAIN_WORDS or sentence.lower().startswith("who ")
    return is_defined and is_of_code and not re.search(r"\b(?:the|an?) @", sentence)


def _asked(view: View, sentence: str, owner: str) -> tuple[Asked, bool]:
    """And whether that is all that it asks."""
    sentence = _WITH_TESTS.sub("", _BUT_TESTS.sub("", sentence))
    is_plain = not _ASKS_MORE.search(sentence)
    for asked, pattern in _PATTERNS.items():
        if pattern.search(sentence):
            if asked is Asked.VALUE and owner:
                sentence, count = re.subn(rf"(?:in|of|for) (?:the )?`?{re.escape(owner)}", "", sentence)
                owner = "" if count else owner
            if asked is Asked.HEIRS:  # In "which codecs implement X?", the noun only says what an X is.
                sentence = re.sub(r"(?i)^\W*(?:which|what) \w+s\b", "", sentence)
            return asked, is_plain and not owner and _IDLE.issuperset(content_terms(sentence))
    rest = set(content_terms(sentence)) - _IDLE
    if view.vectors is None or len(rest) > 2 or not is_plain:
        return Asked.OTHER, False
    try:
        cosines = _examples(view.vectors.embedder) @ view.vectors.of(sentence.replace("@", "X"))
        likeness = view.vectors.likeness(cosines)
    except IbidError:  # The search says that the embedder failed.
        return Asked.OTHER, False
    other = max(likeness[place] for place, meant in enumerate(_MEANT) if meant is Asked.OTHER)
    if likeness.max() < max(LEAST_LIKENESS, other + LEAST_LEAD):
        return Asked.OTHER, False
    # "Who deletes X" is much like "who assigns X", so a word that no example has leaves doubt.
    asked = _MEANT[int(likeness.argmax())]
    return asked, not owner and rest <= _EXAMPLE_TERMS[asked] and not _DOES_ITSELF.search(sentence)


@remembered
def _examples(embedder: Embedder) -> Matrix:
    examples = "|".join(_EXAMPLES.values()).split("|")
    return np.array([embedder.embed_query(example) for example in examples])


def _facts(view: View, asked: Asked, name: Name, owner: str, sentence: str) -> Iterator[Fact]:
    if asked is Asked.VALUE:
        yield from values.values(view, name, owner)
    elif asked is Asked.MEMBERS:
        yield from members.members(view, name, _kind_of_member(sentence))
    elif asked is Asked.HEIRS:
        yield from heirs.heirs(view, name, directly="direct" in sentence and "indirect" not in sentence)
    elif asked is not Asked.OTHER and "indirect" not in sentence:
        yield from relations.users(view, name, _USAGES.get(asked), _among(sentence))


def _kind_of_member(sentence: str) -> str:
    has_methods, has_fields = "method" in sentence, "field" in sentence or "attribute" in sentence
    if has_methods == has_fields:
        return ""
    return "method" if has_methods else "field"


def _among(sentence: str) -> Among:
    if _WITH_TESTS.search(sentence):
        return Among.ALL
    is_of_tests = re.search(r"\btests?\b", sentence) and not _BUT_TESTS.search(sentence)
    return Among.TESTS if is_of_tests else Among.MAIN_CODE

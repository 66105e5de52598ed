"""The little that ibid knows of English, and of how English speaks about code."""

import re
from functools import lru_cache

from ibid_indexer.terms import word_terms
from ibid_server.query.words import STOP_WORDS


def stem(word: str) -> str:
    return "".join(word_terms(word)[-1:])


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


def _inflected(text: str) -> frozenset[str]:
    """Stems would not do here: "response" has the stem of "responsible"."""
    roots = (
        root for word in text.split() for root in (word, word.removesuffix("e"), word.removesuffix("y") + "i")
    )
    return frozenset(root + ending for root in roots for ending in ("s", "es", "ed", "ing")) | _words(text)


NEGATIONS = _words("not no never cannot neither nor without nothing unable")
ABSENCES = _words(
    "none null nil nullptr undefined false empty missing absent unset except off disabled outside lacks"
)
"""With the negations, the words that turn a condition round."""
CONDITIONS = _words("if when whenever unless while whether until once")
HEDGES = _words(
    """would could might may should suppose say imagine example instance e.g previously formerly was were
    added had old earlier until removed renamed deprecated planned will try"""
)
"""A sentence with one of these may be about something other than the code as it is."""
UNIVERSALS = _words("always whatever regardless even whichever every")
TURNING = _words(
    """first second third last reverse reversed either again twice only two three four five six seven eight
    nine ten except exactly superclass prefers precedence overrides wins win replace replaces
    alone unchanged left right"""
)
ABOVE = _inflected("more greater above over exceed larger longer higher beyond least reach pass past")
BELOW = _words("less fewer below under smaller shorter lower negative most")
ARTICLES = _words("a an the")
KINDS = _words(
    """function method class struct trait decorator property parameter argument attribute field option
    setting constant variable flag"""
)
MEASURES = _stems("millisecond ms second minute hour day week month year bit byte kb mb gb")
COUNTS = dict(zip("two three four five six seven eight nine ten".split(), range(2, 11), strict=True))  # noqa: SIM905

_GRAMMAR = STOP_WORDS | _words(
    """all another other others same own more most many several various certain one ones just even still
    here above below following like well however therefore thus additionally finally specifically instead
    rather over under across along around per etc e g ie eg may might must shall now yes every else against
    among based according since whereas otherwise although thereby whenever once ll re ve d further
    directly"""
)
# Words that point at code, or join its parts, and say nothing that its lines could fail to bear out.
_FRAMING = _inflected(
    """function method class struct trait macro object instance variable parameter argument field attribute
    property member module file code snippet line statement block implementation definition constructor type
    value name comment docstring excerpt documentation pointer reference operation functionality logic part
    use define declare provide give specify take accept pass contain include have make do perform allow let
    call represent indicate mean work need involve purpose responsible way example able ability see seen
    shown show mention locate evident demonstrate state explain note correspond respective particular
    specific appropriate actual simply given like various different current certain desire condition
    turn turns hold holds keep pick answer treat supply put leave go come say tell try run apply become start
    support know list plain own whose anything attribute option setting flag element item entry
    made taken done specifically respectively actually currently"""
)
_SYNONYMS = """
    raise throw thrown panic|error exception err fail failure|return yield|result output|input param
    check verify validate assert test ensure expect confirm if|compare equal eq cmp match
    create new make construct build instantiate initialize init generate|iterate loop for each while iter
    get retrieve fetch obtain access read extract lookup find|set assign store save update put
    add append push insert register|remove delete del pop erase clear discard drop|handle process
    convert transform cast parse|inherit extend subclass derive base|implement impl override
    start begin launch|stop end finish terminate exit abort|size length len count number num
    string str text|integer int|boolean bool true false|dictionary dict map|list array vector vec slice
    directory dir folder|message msg|context ctx|maximum max limit|minimum min|environment env|mutable mut
    application app|request req|response resp|index idx|buffer buf|configuration config conf cfg
    authentication auth|specification spec|character char|information info|public pub|library lib
    run execute invoke exec|print log display|catch except handle|constant const final|try attempt
    improve enhance better boost|reduce minimize lower decrease|help assist|choose select pick|quick fast
    big large|need require must|benefit advantage|multiple several many|enable allow|recommend suggest
    determine decide check|exception raise throw
    look search find get|start startswith|end endswith|write dump output
"""
_OPPOSITES = """
    before/after true/false first/last minimum/maximum min/max enable/disable add/remove upper/lower
    uppercase/lowercase open/close start/stop start/end beginning/end push/pop read/write get/set
    encode/decode input/output increase/decrease increase/reduce ascending/descending required/optional
    public/private more/less higher/lower faster/slower larger/smaller longer/shorter include/exclude
    allow/deny allow/prevent accept/reject success/failure valid/invalid synchronous/asynchronous
    absolute/relative left/right sensitive/insensitive serialize/deserialize encrypt/decrypt client/server
    create/delete keep/discard keep/drop prefix/suffix leading/trailing mutable/immutable secure/insecure
    safe/unsafe always/never all/only inside/outside import/export send/receive lock/unlock ignore/raise
    oldest/newest append/prepend binary/text greater/less keep/remove kept/remove above/below
"""
_SYNONYM_GROUPS = [_stems(group) for line in _SYNONYMS.splitlines() for group in line.split("|")]
_OPPOSITE_PAIRS = [_stems(pair.replace("/", " ")) for pair in _OPPOSITES.split()]
SHORTEST_ABBREVIATION = 5
_CONTRASTIVE = re.compile(
    r"(?:small|larg|long|short|high|low|old|new|earli|lat|few|great)(?:er|est)|\w+most|un\w+[dt]|\w+bytes|ignores?"
)


def is_content(word: str) -> bool:
    lower = word.lower()
    return lower not in _GRAMMAR and lower not in NEGATIONS and lower not in _FRAMING


def is_contrastive(word: str) -> bool:
    """Another word in its place would as likely be said: "smaller", "oldest", "unsent", "megabytes"."""
    return bool(_CONTRASTIVE.fullmatch(word)) or word in ABSENCES


def is_grammar(word: str) -> bool:
    return word.lower() in _GRAMMAR


@lru_cache(maxsize=1 << 14)
def forms(word: str) -> frozenset[str]:
    """The terms that can stand for a word: its stem, its synonyms and the ways code shortens it."""
    term = stem(word)
    short = (term[:length] for length in range(SHORTEST_ABBREVIATION, len(term) - 1))
    return frozenset({term, *short}.union(*(group for group in _SYNONYM_GROUPS if term in group)))


def opposites(word: str) -> frozenset[str]:
    term = stem(word)
    return frozenset(other for pair in _OPPOSITE_PAIRS if term in pair for other in pair - {term})

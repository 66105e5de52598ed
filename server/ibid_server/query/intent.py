"""What a question asks for, as far as its wording shows."""

import re
from enum import Flag, auto

from ibid_indexer.terms import terms
from ibid_server.query.words import content_terms


class Intent(Flag):
    NONE = 0
    OVERVIEW = auto()
    """As in "what does this project do?", which has no word that the answer would hold."""
    THIS_FILE = auto()
    RECENT_CHANGES = auto()
    REASON = auto()
    HISTORY = auto()
    """How some lines came to be. "Why is this here?" asks for that, and "why does this fail?" does not."""
    PAST = auto()
    FLOW = auto()
    VALUE = auto()
    LIST = auto()
    HOW_TO = auto()
    # How a symbol is related to others.
    USERS = auto()
    CALLEES = auto()
    WAY_BETWEEN = auto()
    HEIRS = auto()
    BASES = auto()
    # A kind of file other than the main code.
    EXAMPLES = auto()
    TESTS = auto()
    DATA = auto()
    NOTES = auto()
    NOTEBOOKS = auto()
    COMMITS = auto()
    GENERATED = auto()
    CHANGELOG = auto()


_CHANGES = (
    "added|removed|dropped|deleted|introduced|changed|replaced|renamed|moved|switched|reverted|fixed|raised"
    "|lowered|increased|reduced|made|wrote|chose|decided"
)
PAST_TENSE = (
    r"\b(?:was|were|had|did|(?:has|have) been|(?<!is )(?<!are )used to|formerly|previously|originally"
    rf"|(?:the|this|that|a) commit|commit [0-9a-f]{{7,}}"
    rf"|(?<!is )(?<!are )(?<!be )(?<!the )(?<!\ba )(?:{_CHANGES}))\b"
)
_NEWS = (
    r"\b(recent|latest|newest|last( few)?) (changes|commits?)\b|^\W*what (has )?changed\W*$"
    r"|\b(what|who)\b.{0,80}\b(changed|been done|worked on)\b.{0,80}\b(recently|lately)\b"
)
_WORDINGS = {
    Intent.THIS_FILE: r"\b(this|the (current|open|active)) (file|module|script|page|note|document)\b",
    Intent.RECENT_CHANGES: _NEWS,
    Intent.REASON: (
        r"\b(why|warum|wieso|weshalb|pourquoi|how come|rationale"
        r"|motivat(ion|ed)|justif(ies|ication)|trade-?offs?|(what|who) (led|made) us"
        r"|(we|i|was|were|who) decided|(the|which|what|any) decisions?|reasons? (for|behind|to|that|we)"
        r"|reasoning (for|behind)|(the|our|my) reasoning"
        r"|did (we|i) (choose|pick|decide|reject|consider|drop|switch))\b"
    ),
    Intent.HISTORY: (
        r"\b(history|story) (of|behind)\b"
        r"|\b(who|when (was|were|did)|(which|what) commit)\b.*\b(wrote|written|add|chang|introduc)"
    ),
    Intent.PAST: rf"\b(why|when|who|commits?|history|happened)\b|{PAST_TENSE}",
    Intent.FLOW: (
        r"\b(what happens(?! if\b)|(work|data|control)? ?flows?|life ?cycle"
        r"|call (chain|graph|path|stack|tree)|pipeline"
        r"|step by step|(which|what)( are the)? steps|walk (me )?through|end to end"
        r"|diagram|in (what|which) (order|sequence)"
        r"|what order (do|does|are)|in order(?=[,?.]|$)|the (order|sequence) in which"
        r"|(does|do) \S+ (call|invoke)"
        r"|(path|way|route|get|gets|go|goes) from\b.+\bto)\b"
        r"|^\W*trace\b|\bhow\b.+\b(reach(es)?|ends? up|travels?|propagate[sd]?|dispatched|routed|processed)\b"
    ),
    Intent.VALUE: (
        r"\b(defaults?|limit|max(imum)?|min(imum)?|value|timeout|standardwert|wie viele|défaut|combien"
        r"|how (many|long|much|big|large|often|old|deep))\b"
    ),
    Intent.LIST: (
        r"^\W*(list|enumerate)\b|\b(all the|what are)\b"
        r"|\b(which|what)( \S+){0,3}? \w+[^\Wsiu]s (are|can|do|does|get|count)\b"
    ),
    Intent.HOW_TO: r"\bhow (do|can|should|would) (i|we|you)\b|\bhow to\b|\b(can i|is there an? (\S+ )?way)\b",
    Intent.USERS: (
        r"\b(who|what( \w+)?|which( \w+){1,2}) (calls?|uses?|invokes?|raises?|throws?|triggers?)\b"
        r"|\b(callers?|call sites|usages?|uses|users) of\b|\b(where|when)\b.*\b(is|are|gets?) \S+( \w+)? "
        r"(used|called|invoked|raised|thrown|created|instantiated)\b"
    ),
    Intent.CALLEES: (
        r"\b(does|do) \S+( \w+)? (call|invoke|delegate|rely on|depend on)\b|\bcall(ed by|ees|s made)\b"
        r"|\bwhat happens (when|in|inside|during)\b"
    ),
    Intent.WAY_BETWEEN: r"\bbetween\b.+\band\b|\bfrom\b.+\bto\b|\b(reach|lead|get|end up|result)\w* ",
    Intent.HEIRS: (
        r"\b(subclass\w*|implementations?|implementors?) of\b|\b(who|what( \w+)?|which( \w+){1,2}) "
        r"(extends?|implements?|subclass(es)?|inherits?|derives?)\b"
    ),
    Intent.BASES: r"\b(base class|parent class|superclass|inherit|derive|extend)",
    Intent.EXAMPLES: r"\b(examples?|samples?|demos?|benchmarks?)\b",
    Intent.TESTS: (
        r"\b(tested|(which|what|the|unit|any) tests|tests? (for|of|that|cover\w*|case|class"
        r"|function|method))\b|\btest_|(?-i:\bTest[A-Z]|[a-z]Tests?\b)"
    ),
    Intent.DATA: r"\b(licen[cs]e\w*|authors?|html|css|stylesheet|csv|tsv|spreadsheet)\b|\.(json|xml)\b",
    Intent.NOTES: (
        r"\b(how (do|can|should|would) (i|we|you)|how to|(should|can|do|did) (i|we)|our|docs|documentation"
        r"|notes?|readme|pdf|guide|tutorial|decid\w+|decision|policy|recommend\w*|install\w*)\b"
    ),
    Intent.NOTEBOOKS: r"\b(notebooks?|jupyter|cells?)\b|\.ipynb\b",
    Intent.COMMITS: (
        rf"{_NEWS}|\b((which|what) commits?|git (log|history|blame)"
        r"|commit (message|[0-9a-f]{7,})"
        r"|what (has )?changed|when (was|were|did)|who (wrote|added|changed|removed|introduced|fixed|made))\b"
        r"|^(?=\S*\d)[0-9a-f]{7,64}$"
    ),
    Intent.GENERATED: r"\b(generated (code|files?)|vendored|translations?)\b",
    Intent.CHANGELOG: (
        r"\b(change ?log|release notes?|(what|which) (version|release)|what (has )?changed|what's new)\b"
        r"|\b(version |v)\d+\.\d|\bwhen (was|were|did|will)\b"
    ),
}
_PATTERNS = {intent: re.compile(wording, re.IGNORECASE) for intent, wording in _WORDINGS.items()}
_TROUBLE = re.compile(
    r"\b(fail(s|ing)?|crash(es|ing)?|hang(s|ing)?|slow|wrong|broken|errors?|bug|not work(ing)?)\b",
    re.IGNORECASE,
)
_WHOLES = "project repo repository codebase workspace library app application package program tool"
# "The repository" and "Repository" may well be a class.
_THE_WHOLE = re.compile(
    rf"\b([Tt]his|[Oo]ur|[Mm]y) ({_WHOLES.replace(' ', '|')})\b"
    r"|\bthe (project|repo|codebase)\b|\b[Oo]verview\b"
)
_OVERVIEW_TERMS = frozenset(
    terms(f"{_WHOLES} overview code purpose work summary summarize summarise give brief short main all used")
)
# What is asked stands at one end of a long text, and some of these patterns are quadratic.
CHARS_AT_EACH_END = 500


def intent_of(text: str) -> Intent:
    is_long = len(text) > 2 * CHARS_AT_EACH_END
    ends = f"{text[:CHARS_AT_EACH_END]}\n{text[-CHARS_AT_EACH_END:]}" if is_long else text
    found = Intent(sum(intent.value for intent, pattern in _PATTERNS.items() if pattern.search(ends)))
    if Intent.REASON in found and not _TROUBLE.search(text):
        found |= Intent.HISTORY
    if _THE_WHOLE.search(ends) and _OVERVIEW_TERMS.issuperset(content_terms(text)):
        found |= Intent.OVERVIEW
    return found

"""Reads a reviewer's questions: what a change to something would break, and what some changes touch."""

import re

MOST_QUESTION_CHARS = 300
_EDIT = r"(?:change|modify|edit|rename|remove|delete|touch|move|refactor)"
_EDITING = r"(?:changing|modifying|editing|renaming|removing|deleting|moving|a change to)"
_OF_IMPACT = (
    r"what(?:'s| else| could| would| will| might| is| gets)* (?:breaks?|(?:be )?affected)"
    rf" (?:if|when) (?:i|we|you) {_EDIT} (.+)",
    rf"(?:what(?:'s| is| would be) )?(?:the )?(?:impact|blast radius) of (?:{_EDITING} )?(.+)",
    rf"what (?:does|would|will) {_EDITING} (.+) (?:affect|break|touch)",
    rf"is it safe to {_EDIT} (.+)",
)
_CHANGES = r"(?:(?:my|the|these|our) (?:local )?changes|(?:this|my) (?P<branch>branch)|the working tree)"
_SINCE = r"(?: (?:since|against|in(?= \S+\.\.)) (?P<range>.+?))?"
_OF_CHANGES = (
    rf"what (?:do|does|did|will|would) {_CHANGES}{_SINCE} (?:affect|break|touch|change)",
    rf"(?:review|summari[sz]e|explain|(?:what(?:'s| is) )?the impact of) {_CHANGES}{_SINCE}",
    rf"(?:which|what) (?:docs|notes) (?:are|went) (?:now )?(?:untrue|stale|out of date|outdated){_SINCE}",
    r"what (?:have|did) i changed?",
)
BRANCH = "branch"
"""The range from where the current branch left the main one."""


def impact_subject(text: str) -> str | None:
    """As written, without the words around a name. It is empty for "this"."""
    if (found := _match(_OF_IMPACT, text)) is None:
        return None
    subject = re.sub(
        r"(?i)^(?:the|this|these|that|it)\b ?| ?\b(?:function|method|class|constant|file|lines?|code)$",
        "",
        found[1],
    )
    return None if " " in subject else subject.strip("`")


def changes_range(text: str) -> str | None:
    """It is empty for the working tree."""
    if (found := _match(_OF_CHANGES, text)) is None:
        return None
    parts = found.groupdict("")
    return parts.get("range", "").strip("`") or (BRANCH if parts.get("branch") else "")


def _match(forms: tuple[str, ...], text: str) -> re.Match[str] | None:
    words = " ".join(text[:MOST_QUESTION_CHARS].split()).rstrip("?.! ")
    return next(filter(None, (re.fullmatch(form, words, re.IGNORECASE) for form in forms)), None)

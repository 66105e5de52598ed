"""Tells a question's words apart: those with content, those of code, and those that are pasted in."""

import re
from functools import cache

import stop_words

from ibid_indexer.terms import word_terms, words

STOP_WORDS = frozenset(
    """
    a about after again also am an and any are as at be because been being between both but by can could
    did do does doing done during each either for from had has have having he her here him his how i if
    in into is it its itself me my of on onto or our out please s she should so some such t than that
    the their them then there these they this those through to too up us very via was we were what whats
    when where whether which while who whom whose why will with within would you your explain describe
    tell show
    """.split()  # noqa: SIM905
)
# How a language asks about code, beyond its published stop words. None of these is an English word.
_ASKING_WORDS = {
    "german": """warum wieso weshalb wofür wozu womit wodurch woher wohin wann wer wem wen welche welcher
        welches macht tut gibt gibt's passiert geschieht funktioniert funktionieren arbeitet bedeutet heißt
        lautet dient steht stehen liegt liegen befindet finde findet erkläre erklär erklären zeige zeig
        beschreibe bitte genau eigentlich definiert festgelegt implementiert verwendet benutzt genutzt
        behandelt ruft rufen aufgerufen zurück zurückgegeben liefert gesetzt setze funktion methode klasse
        datei wert standardwert standardmäßig viele lange groß hoch wurde wurden darf sollen""",
    "french": """pourquoi quoi qui quel quelle quels quelles combien où lorsque sert servent fonctionne
        fonctionnent marche signifie veut passe trouve trouvent explique expliquer expliquez montre décris
        défini définie définis définies implémenté implémentée utilise utilisé utilisée utilisés utiliser
        appelle appelé appelée renvoie retourne gère géré gérée gérés gérées fonction méthode classe fichier
        défaut vaut peut puis faut existe""",
}
_CODE_SHAPED = re.compile(r"_|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_ENCLOSED = (
    r"(?s:```.*?(?:```|\Z))|`[^`\n]+`",
    r"\"[^\"\n]*\"|“[^“”\n]*”|(?<!\w)'[^'\n]*'(?!\w)",
    r"\([^()]*\)|\{[^{}]*\}|\[[^][]*\]",
)
_PASTED_LINES = (
    r"^(?:\t| {2}|>).*",
    r"^.{0,200}?(?:(?:Error|Exception|Warning|\berror|\bwarning|\bpanic|\bfatal):|\b(?:ERROR|WARN|INFO)\b).*",
    r"^@.*(?=\n\s*(?:@|(?:async|def|class|export|public|private|protected|fun|func|void)\b))",
)
_IN_ONE_LINE = re.compile("|".join(_ENCLOSED))
_IN_SEVERAL = re.compile("|".join([*_PASTED_LINES, *_ENCLOSED]), re.MULTILINE)


def content_terms(text: str) -> list[str]:
    return [term for word in words(text) if word.lower() not in STOP_WORDS for term in word_terms(word)]


def foreign_language(text: str) -> str:
    """The language whose grammar words a text has most of, if that is not English."""
    found = {word.lower() for word in words(own_words(text[:1000]))}
    for name, asking in _ASKING_WORDS.items():
        if found.intersection(asking.split()) and len(found & STOP_WORDS - grammar_words(name)) <= 1:
            return name
    if 3 * (english := len(found & STOP_WORDS)) >= len(found):
        return ""
    found = {word for word in found if len(word) > 1 or not word.isascii()}
    best = max(
        stop_words.AVAILABLE_LANGUAGES,
        key=lambda name: len(found & grammar_words(name)) * (name != "english"),
    )
    return best if len(found & grammar_words(best)) > max(english, 1, len(found) // 4) else ""


@cache
def grammar_words(language: str) -> frozenset[str]:
    return frozenset(
        [*stop_words.get_stop_words(language), *_ASKING_WORDS.get(language, "").split()] if language else ()
    )


def is_code_shaped(word: str) -> bool:
    return bool(_CODE_SHAPED.search(word))


def own_words(text: str) -> str:
    """The text, of the same length, with all that is pasted or quoted blotted out."""
    pattern = _IN_SEVERAL if "\n" in text else _IN_ONE_LINE
    return pattern.sub(lambda pasted: "\0" * len(pasted[0]), text)

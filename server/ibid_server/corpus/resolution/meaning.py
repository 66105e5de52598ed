"""The definition that one use of a name stands for."""

import re

from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.resolution import by_name, declarations
from ibid_server.corpus.resolution.bindings import bindings_of
from ibid_server.corpus.resolution.by_name import Meaning
from ibid_server.corpus.resolution.expressions import receiver_end
from ibid_server.corpus.resolution.inference import OWN, Inference
from ibid_server.corpus.resolution.modules import WITH_MODULES
from ibid_server.corpus.resolution.source import Site, around
from ibid_server.corpus.resolution.values import Module
from ibid_server.corpus.symbols import Symbol, qualifier_before

# In these a variable never hides a function from a call.
_CALLS_APART = ("java", "ruby", "php")
_MODULE_PATH = re.compile(r"\b(?:crate|super|self)::\Z")
_OTHER_DOTS = {
    language: re.compile(rf"([\w-]+){sign}\Z")
    for language, sign in {"erlang": ":", "lua": ":", "clojure": "/"}.items()
}


def meaning(corpus: Corpus, site: Site, name: str, is_call: bool = False) -> Meaning:
    qualifier = receiver_at(site)
    if not qualifier:
        return _bare(corpus, site, name, is_call)
    inference, end = Inference(corpus), receiver_end(site)
    owner = inference.before(end) if end else None
    found = inference.member(owner, name)
    if isinstance(found, Symbol) and (isinstance(owner, Module) or found.definition.name == name):
        return found, True
    # A field that only a method sets has no definition, but may be the one that a base declares.
    if found and (is_call or not isinstance(owner, Symbol)):
        return None, True
    if qualifier in OWN:
        scopes = (one.definition.scope for one in around(corpus, site))
        qualifier = next(filter(None, scopes), (qualifier,))[-1]
    elif end and any(bindings_of(corpus, end.at(end.offset - len(qualifier)), qualifier)):
        return by_name.likeliest(corpus, site, name, "?")
    return by_name.likeliest(corpus, site, name, qualifier)


def receiver_at(site: Site) -> str:
    """The name before the dot: empty without a dot, and `?` after any other expression."""
    before, language = site.source.before(site.offset), site.source.language
    if language in _OTHER_DOTS and (owner := _OTHER_DOTS[language].search(before)):
        return owner[1]
    if not receiver_end(site) or (language == "rust" and _MODULE_PATH.search(before)):
        return ""
    if language not in WITH_MODULES and not before.endswith((".", "::", "->")):
        return ""
    return qualifier_before(before.removesuffix("#"), len(before.removesuffix("#"))) or "?"


def _bare(corpus: Corpus, site: Site, name: str, is_call: bool) -> Meaning:
    language = site.source.language
    may_be_hidden = not (is_call and language in _CALLS_APART)
    if may_be_hidden and (binding := next(bindings_of(corpus, site, name), None)):
        return declarations.defined_at(corpus, binding.site), True
    found = Inference(corpus).unbound(site, name)
    if isinstance(found, Symbol):
        return found, True
    return (None, True) if found else by_name.likeliest(corpus, site, name, "")

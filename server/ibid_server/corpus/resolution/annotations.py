"""The type that an annotation names."""

import re

from ibid_indexer.chunking.languages import ECMA
from ibid_server.corpus.catalog import memoized
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.resolution import by_name
from ibid_server.corpus.resolution.bindings import annotated
from ibid_server.corpus.resolution.modules import WITH_MODULES, global_named, in_module
from ibid_server.corpus.resolution.signatures import bracketed, leading_type, parameters, result_type, split
from ibid_server.corpus.resolution.source import NEAR, Site, after_name, around
from ibid_server.corpus.resolution.values import TUPLE, Function, Module, Outside, Value, either
from ibid_server.corpus.symbols import Symbol, defined_in, is_container, is_function, is_member, is_type

DEEPEST = 6
_NOTHING = ("", "None", "null", "undefined", "void", "never", "false", "true")
# These say nothing of which methods a value has.
_VAGUE = (
    *("Any", "any", "unknown", "object", "Object", "dynamic", "TypeVar"),
    *("interface", "struct", "auto", "var", "typeof", "keyof"),
)
# These have the methods of what they hold.
_WRAPPERS = (
    *("Optional", "Type", "type", "ClassVar", "Final", "Annotated"),
    *("Readonly", "Partial", "Required", "NonNullable", "Omit", "Pick"),
    *("Option", "Box", "Arc", "Rc", "Pin", "unique_ptr", "shared_ptr"),
)
_LEAD = re.compile(r"(?:[\s*&?]|'\w+ |(?:mut|dyn|impl|readonly|const|struct|new) |<.*?>(?=\())*")
_NAME = re.compile(r"[\w$]+(?:(?:\.|::|\\)[\w$]+)*")
_COLLECTION_IN_GO = re.compile(r"(?:map)?(?=\[)|\.\.\.|(?:<-)?chan(?:<-)? ")


def type_of(corpus: Corpus, site: Site, text: str, depth: int = 0) -> Value:
    """`text` is written at the site."""
    options = [one.strip(" \n\"'") for one in split(text, "|&")] if "=>" not in text else [text]
    options = [one for one in options if one not in _NOTHING]
    return either([_single(corpus, site, one, depth + 1) for one in options]) if depth < DEEPEST else None


@memoized
def type_named(corpus: Corpus, site: Site, dotted: str) -> Value:
    first, *rest = re.split(r"\.|::|\\", dotted)
    if site.source.language not in WITH_MODULES:
        return by_name.likeliest_type(corpus, site, [first, *rest][-1], "".join([first, *rest][-2:-1]))
    found = global_named(corpus, site, first, wants_type=not rest)
    for place, name in enumerate(rest, 1):
        if isinstance(found, Module):
            found = in_module(corpus, found, name, place == len(rest))
        elif isinstance(found, Symbol):
            inner = defined_in(corpus, int(corpus.snapshot.file_numbers[found.row]), name)
            owner = found.definition.name
            found = next((one for one in inner if one.definition.scope[-1:] == (owner,)), None)
        elif found:
            found = Outside(name)
    return found


def own_type(corpus: Corpus, site: Site) -> Symbol | None:
    """What `self` or `this` is."""
    holders = around(corpus, site)
    for place, one in enumerate(holders):
        if is_container(one) and not (place and one.definition.kind in ("module", "namespace")):
            return one
        if one.definition.scope and (is_member(one) or one.definition.kind == "constructor"):
            name = one.definition.scope[-1]
            outer = (other for other in holders[place + 1 :] if other.definition.name == name)
            owner = next(outer, None) or type_named(corpus, site, name)
            return owner if isinstance(owner, Symbol) else None
    return None


def function_type(corpus: Corpus, site: Site, text: str, depth: int = 0) -> Function:
    """`text` starts with the parameters."""
    language, (inside, rest) = site.source.language, bracketed(text)
    types = (type_of(corpus, site, one.annotation, depth) for one in parameters(inside, language))
    return Function(tuple(types), type_of(corpus, site, result_type(rest, language), depth))


def _single(corpus: Corpus, site: Site, text: str, depth: int) -> Value:
    lead, is_go = _LEAD.match(text), site.source.language == "go"
    text = text[lead.end() if lead else 0 :].rstrip("?*& ")
    if is_go and (collection := _COLLECTION_IN_GO.match(text)):
        rest = text[collection.end() :]
        return Outside(
            "list", (type_of(corpus, site, bracketed(rest)[1] if rest.startswith("[") else rest, depth),)
        )
    if text.startswith("func(") or (text.startswith("(") and bracketed(text)[1].lstrip().startswith("=>")):
        return function_type(corpus, site, text.removeprefix("func"), depth)
    if text.endswith("[]"):
        return Outside("list", (type_of(corpus, site, text[:-2], depth),))
    if text.startswith("(") and is_go:
        types = function_type(corpus, site, text, depth).parameters
        return Outside(TUPLE, types) if len(types) > 1 else either(list(types))
    if text.startswith("("):
        return type_of(corpus, site, bracketed(text)[0], depth)
    if text.startswith("["):
        return Outside(TUPLE, _arguments(corpus, site, text, depth))
    name = _NAME.match(text)
    return name and _named(corpus, site, name[0], text[name.end() :], depth)


def _arguments(corpus: Corpus, site: Site, text: str, depth: int) -> tuple[Value, ...]:
    pieces = split(bracketed(text)[0]) if text.startswith(("[", "<")) else []
    return tuple(type_of(corpus, site, one, depth) for one in pieces if one.strip() not in ("", "..."))


def _named(corpus: Corpus, site: Site, dotted: str, rest: str, depth: int) -> Value:
    name = re.split(r"\W", dotted)[-1] or dotted
    if name in ("Self", "this"):
        return own_type(corpus, site)
    # TypeScript's `T["key"]` and `A extends B ? C : D` take more than this to work out.
    if name in _VAGUE or (site.source.language in ECMA and rest.startswith(("[", " extends"))):
        return None
    found = type_named(corpus, site, dotted)
    if isinstance(found, Symbol):
        return unaliased(corpus, found, depth)
    if found is None and (bound := _bound(site, dotted)) is not None:
        return type_of(corpus, site, bound, depth)
    if not isinstance(found, Outside) and by_name.is_defined(corpus, name):
        return None
    parts = _arguments(corpus, site, rest, depth)
    if name in _WRAPPERS or name == "Union":
        return either(list(parts if name == "Union" else parts[:1]))
    if name == "Callable" and len(parts) == 2:
        return Function(parts[0].parts if isinstance(parts[0], Outside) else (), parts[1])
    return Outside(TUPLE if name == "Tuple" else name, parts)


def _bound(site: Site, name: str) -> str | None:
    """Of a type parameter. It is empty without one, and None if the name is no such parameter."""
    text, opening = site.source.text, rf"[<,\[]\s*(?:const |in |out )*{re.escape(name)}"
    declared = re.compile(rf"{opening}(?: extends |: |(?=\s*[,>=\]]| any))")
    start = site.source.margin_before(site.offset)
    found = list(declared.finditer(text, start, site.offset + NEAR)) if name[0].isupper() else []
    bounded = [one for one in found if one[0].endswith(" ")][-1:]
    return leading_type(text[bounded[0].end() :][:NEAR]) if bounded else "" if found else None


def unaliased(corpus: Corpus, symbol: Symbol, depth: int = 0) -> Value:
    """A Go type keeps its own name, since it may have methods."""
    if is_container(symbol) or is_function(symbol) or (symbol.file.language == "go" and is_type(symbol)):
        return symbol
    return aliased(corpus, symbol, depth)


@memoized
def aliased(corpus: Corpus, symbol: Symbol, depth: int = 0) -> Value:
    """What the definition of a type says that it is."""
    site = after_name(corpus, symbol)
    text = annotated(site.source, site.offset, site.source.start_of(symbol.definition.end_line + 1))
    if text.startswith(("<", "[")):
        text = bracketed(text)[1]
    text = text.removeprefix(" =") if symbol.file.language == "go" else text.partition("=")[2]
    return type_of(corpus, site, leading_type(text), depth)

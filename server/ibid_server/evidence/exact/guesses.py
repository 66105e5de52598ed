"""Whether the lines that match a symbol by name alone are more likely its uses than noise."""

from collections.abc import Sequence

from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.resolution.hierarchy import are_related
from ibid_server.corpus.symbols import Symbol, family, is_function, is_member, is_same, symbols_named
from ibid_server.corpus.uses import Usage, Use
from ibid_server.query.words import is_code_shaped

LEAST_SHARE = 0.65


def worth_listing(corpus: Corpus, symbol: Symbol, guesses: Sequence[Use], every: Sequence[Use]) -> list[Use]:
    """`every` holds all the uses of the name. Those that are resolved show what the rest tend to mean."""
    if not guesses or _share(corpus, symbol, every) < LEAST_SHARE:
        return []
    if is_code_shaped(symbol.definition.name) or not is_function(symbol):
        return list(guesses)
    return [one for one in guesses if Usage.CALL in one.usage]


def _share(corpus: Corpus, symbol: Symbol, every: Sequence[Use]) -> float:
    """Of what the name is known to mean, the part that is this symbol."""
    name = symbol.definition.name
    namesakes = {(one.file.path, one.qualified_name): one for one in symbols_named(corpus, name)}.values()
    meant: list[Symbol | None] = [one for one in namesakes if family(one.file) == family(symbol.file)]
    meant += [
        use.target
        for use in every
        if use.is_certain and bool(use.receiver) == is_member(symbol) and Usage.DEFINE not in use.usage
    ]
    # Some library has a method for any plain word.
    meant += [None] * (not is_code_shaped(name))
    own = [one for one in meant if one and (is_same(one, symbol) or are_related(corpus, one, symbol))]
    return len(own) / max(len(meant), 1)

"""Splits a sentence into its facts: one for each clause, and for each item of a list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, product

from ibid_server.checking.sentence import Kind, Sentence, Token, text_of
from ibid_server.query import english

Phrase = tuple[Token, ...]
MOST_ITEMS = 24
_IFS = frozenset({"if", "when", "whenever", "unless", "once"})
_ASIDES = frozenset({"which", "where", "("})
_TURNS = frozenset({";", ":", "|", "but", "while", "whereas", "so", "since", "because", "\u2014", " - "})
_JOINTS = _IFS | _ASIDES | _TURNS | {",", ")", "and", "or", "then", "before", "after", "otherwise", "else"}
_STATES = frozenset({"is", "are", "has", "have", "does", "can", "will"})
_AFFIRMING = frozenset({"true", "set", "enabled", "present"})
_SETTINGS = frozenset({"with", "for", "on", "under", "without"})
# A sentence is matched by its shape, a letter for each token. See `_letter`.
_ITEM = r"a?[NV]V?"
_LIST = re.compile(
    rf"{_ITEM}(?:,{_ITEM})*,?[&|]{_ITEM}|a?[NVw](?:,a?[NVw])+[&|]a?[NVw]|{_ITEM}(?:,{_ITEM}){{2,}}"
)
_SUBJECT = re.compile(r"(?:aw?)?N(?=[wvsg])")


@dataclass(frozen=True)
class Condition:
    tokens: Phrase
    is_denied: bool = False
    """By "unless" or "otherwise", whatever its own words say."""
    joint: str = ""
    """`and` or `or`, if it is one of several."""

    @property
    def topics(self) -> list[Token]:
        """What it tests, without the words that say yes or no."""
        return [
            t for t in self.tokens if t.is_content and not _denies(t) and t.text.lower() not in _AFFIRMING
        ]

    @property
    def is_met(self) -> bool:
        return (sum(map(_denies, self.tokens)) % 2 == 0) != self.is_denied


@dataclass(frozen=True, eq=False)
class Fact:
    tokens: Phrase
    subject: Token | None = None
    """The name that it speaks of, which an earlier clause may have given."""
    conditions: tuple[Condition, ...] = ()
    item: Phrase = ()
    """The tokens in which it differs from the other facts of its clause."""

    @cached_property
    def said(self) -> list[Token]:
        """All that lines have to bear out, but for the conditions."""
        return list(dict.fromkeys(t for t in (self.subject, *self.tokens) if t and t.is_content))

    @cached_property
    def content(self) -> list[Token]:
        tested = (token for one in self.conditions for token in one.topics)
        return list(dict.fromkeys([*self.said, *tested]))

    @property
    def text(self) -> str:
        return text_of(self.tokens)


@dataclass(eq=False)
class Clause:
    joints: set[str]
    """The words and the punctuation that lead to it."""
    parts: list[list[Phrase]] = field(default_factory=list)
    """Each is one token, or the items of a list."""
    list_joint: str = ""
    conditions: list[Condition] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)

    @property
    def tokens(self) -> Phrase:
        return tuple(token for part in self.parts for item in part for token in item)

    @property
    def is_ranked(self) -> bool:
        """As in "it checks the cache first"."""
        return any(
            token.word in ("first", "last", "finally") for token in (*self.tokens[:2], *self.tokens[-1:])
        )

    def readings(self) -> Iterator[tuple[Phrase, Phrase]]:
        """With one item of each list, and those items."""
        for chosen in islice(product(*self.parts), MOST_ITEMS):
            listed = (item for item, part in zip(chosen, self.parts, strict=True) if len(part) > 1)
            yield sum(chosen, ()), sum(listed, ())


def clauses_of(sentence: Sentence, topic: Token | None = None) -> list[Clause]:
    """Those that say what happens, each with its facts. `topic` is what an "it" at the start stands for."""
    pieces = list(_split(sentence.tokens))
    clauses = _with_conditions(pieces[1:] if pieces[1:] and _is_a_reply(pieces[0]) else pieces)
    subject, last_named = topic if clauses and _leans_back(clauses[0].tokens) else None, None
    for place, clause in enumerate(clauses):
        is_aside = bool(clause.joints & _ASIDES) or (clause.joints == {","} and clause.tokens[0].is_value)
        # `steps_of` sees to "first" and "last".
        is_a_step = (
            clause.is_ranked and len(clauses) > 1 and (clause.tokens[-1].word == "first") == (place == 0)
        )
        for tokens, item in clause.readings():
            said = tuple(token for token in tokens if not (is_a_step and token.word in ("first", "last")))
            own = _subject(said) or (last_named if is_aside else subject)
            clause.facts.append(Fact(said, own, tuple(clause.conditions), item))
        subject = subject if is_aside else clause.facts[0].subject
        behind = (token for one in clause.conditions[-1:] for token in one.tokens if not place)
        last_named = [
            None,
            *(t for t in (*clause.tokens, *behind) if t.is_exact and t.kind is not Kind.CONSTANT),
        ][-1]
    return [
        clause
        for clause in clauses
        if not all(english.is_grammar(token.word) and token.word != "even" for token in clause.tokens)
    ]


def steps_of(clauses: Sequence[Clause]) -> Iterator[tuple[Clause, Clause]]:
    """Pairs of clauses, the one that is said to happen first in front."""
    main = [clause for clause in clauses if not clause.joints & _ASIDES]
    is_a_chain = any("then" in clause.joints or clause.is_ranked for clause in main)
    for place, clause in enumerate(main):
        if clause.joints & {"before", "after"}:
            other = main[place - 1] if place else main[min(1, len(main) - 1)]
            yield (other, clause) if "before" in clause.joints else (clause, other)
        elif place and is_a_chain and not main[place - 1].joints & {"before", "after"}:
            yield main[place - 1], clause


def shape_of(tokens: Sequence[Token]) -> str:
    return "".join(map(_letter, tokens))


def _denies(token: Token) -> bool:
    return token.text.lower() in english.NEGATIONS | english.ABSENCES or token.text == '""'


def _letter(token: Token) -> str:
    """A Name, a Value, an article, a verb, a state such as "is", a joint, a grammar word, any other word."""
    if token.is_exact:
        return "V" if token.is_value else "N"
    word = token.text.lower()
    if word in _JOINTS:
        return {",": ",", "and": "&", "or": "|"}.get(word, "j")
    if word in english.ARTICLES or word in _STATES:
        return "s" if word in _STATES else "a"
    if english.is_grammar(word) and word not in ("also", "first", "only", "just"):
        return "g"
    return "v" if word.endswith("s") and not word.endswith(("ss", "us", "ways")) else "w"


def _split(tokens: Phrase) -> Iterator[Clause]:
    shape, clause, place = shape_of(tokens), Clause(set()), 0
    while place < len(tokens):
        if found := _list_at(shape, place, opens_clause=not clause.parts):
            items = re.finditer(r"[^,&|]+", found)
            clause.parts.append([tokens[place + item.start() : place + item.end()] for item in items])
            clause.list_joint = "or" if "|" in found else "and"
        elif shape[place] not in ",&|j":
            clause.parts.append([(tokens[place],)])
        else:
            if tokens[place].text in ("|", ":") and shape_of(clause.tokens) == "N" and clause.joints <= {"|"}:
                place += 1  # A row's first cell is its subject.
                continue
            if clause.parts:
                yield clause
                clause = Clause(set())
            joint = tokens[place].text.lower()
            clause.joints.add("when" if joint == "while" and "," not in clause.joints else joint)
        place += len(found) or 1
    if clause.parts or clause.joints & {"otherwise", "else"}:
        yield clause


def _list_at(shape: str, start: int, opens_clause: bool) -> str:
    found = _LIST.match(shape, start)
    if found and not opens_clause and re.match(r"[vs][^,&|j]", shape[found.end() :]) and "w" not in found[0]:
        # Its last item begins the next clause.
        found = _LIST.match(shape[: start + len(re.sub(r"[,&|]+[^,&|]*$", "", found[0]))], start)
    return found[0] if found else ""


def _with_conditions(pieces: list[Clause]) -> list[Clause]:
    """A condition in front holds until the sentence turns. One behind holds for the clause before it."""
    clauses, leading, latest = list[Clause](), list[Condition](), list[Condition]()
    is_testing = is_denied = False
    for place, piece in enumerate(pieces):
        opens = bool(piece.joints & _IFS) or _sets_the_scene(pieces, place)
        goes_on = is_testing and _goes_on(piece, pieces[place + 1 : place + 2], is_behind=bool(clauses))
        if piece.joints & {"otherwise", "else"} and not piece.parts:
            clauses[-1:] = [replace(one, conditions=_denied(latest)) for one in clauses[-1:]]
            continue
        if opens:
            is_denied = "unless" in piece.joints
            is_in_front = not clauses or bool(piece.joints & (_TURNS | {"and"}) and pieces[place + 1 :])
            latest = (leading := []) if is_in_front else clauses[-1].conditions
        if is_testing := opens or goes_on:
            joint = (
                next(iter(piece.joints & {"and", "or"}), "")
                if goes_on
                else piece.list_joint * bool(piece.joints & _IFS)
            )
            # In "is unset or empty", the second tests the same thing.
            same = (*latest[-1].topics,) if goes_on and latest and not Condition(piece.tokens).topics else ()
            latest += [Condition(same + tokens, is_denied, joint) for tokens, _ in piece.readings()]
            continue
        if piece.joints & {"otherwise", "else"}:
            leading = _denied(latest)
        elif piece.joints & _TURNS:
            leading = []
        piece.conditions += [] if piece.joints & _ASIDES else leading
        clauses.append(piece)
    return clauses


def _goes_on(piece: Clause, following: list[Clause], is_behind: bool) -> bool:
    """Whether it adds to the condition before it."""
    shape, is_listed = shape_of(piece.tokens), is_behind and piece.joints in ({","}, {",", "or"})
    is_next_case = any(one.joints & _IFS or not one.parts for one in following)
    has_no_action = not shape.startswith("v") and not is_next_case
    has_no_action &= not (shape.startswith("V") and "," in piece.joints and "or" not in piece.joints)
    return has_no_action and (piece.joints <= {"and", "or"} or (is_listed and "v" not in shape))


def _sets_the_scene(pieces: list[Clause], place: int) -> bool:
    """As "With `strict` on," does."""
    first = pieces[0].tokens[0].word if pieces[0].tokens else ""
    is_set_apart = place == 0 and len(pieces) > 1 and "," in pieces[1].joints
    return is_set_apart and first in _SETTINGS and "v" not in shape_of(pieces[0].tokens[:-1])


def _denied(conditions: list[Condition]) -> list[Condition]:
    return [replace(one, is_denied=not one.is_denied) for one in conditions]


def _is_a_reply(piece: Clause) -> bool:
    """As "No," and "It does not:" are. What follows says the same in full."""
    return not any(token.is_content for token in piece.tokens) and not piece.joints


def _leans_back(tokens: Phrase) -> bool:
    first = [token.word for token in tokens[:2]]
    return first[0] in ("it", "its") or shape_of(tokens[:1]) == "v" or first[-1] in ("function", "method")


def _subject(tokens: Phrase) -> Token | None:
    """What acts: `a` in "`a` calls `b`", and in "`b` is called by `a`"."""
    shape = shape_of(tokens)
    for agent in re.finditer(r"sw{1,2}ga?N", shape):
        if any(
            token.word in ("by", "from") and tokens[agent.start() + 1].word.endswith("ed")
            for token in tokens[agent.start() : agent.end()]
        ):
            return tokens[agent.end() - 1]
    found = _SUBJECT.match(shape)
    return tokens[found.end() - 1] if found and tokens[found.end() - 1].kind is Kind.NAME else None

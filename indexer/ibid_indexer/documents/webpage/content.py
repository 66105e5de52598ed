"""Which part of a page is its content, and whether the page is code rather than prose."""

import re

from ibid_indexer.documents.webpage.tree import HEADINGS, Node, Text

# A page about templates quotes them, and scripts and styles have braces of their own.
_QUOTED = re.compile(r"<(pre|code|tt|script|style)\b.*?(?:</\1\s*>|\Z)", re.DOTALL | re.IGNORECASE)
_TEMPLATE = re.compile(
    r"\{%-? *\w|(?<![\w\\{}^])\{\{[-#/>{ ]* *[\w.$]|<%"
    r"|<\?(?:php|=)|\s(?:th:\w+|\*ng\w+|ng-\w+|v-(?:if|for|model|bind))="
)
_UNSEEN = frozenset(
    """
    audio button canvas datalist dialog head iframe nav noscript object script select style svg template
    textarea title video annotation rt rp
    """.split()  # noqa: SIM905
)
_ROLES = frozenset({"dialog", "contentinfo", "menu", "menubar", "navigation", "search", "doc-toc"})
_NAVIGATION = re.compile(
    r"\b(?:\w*nav\w*|\w*sidebar\w*|toc|table.of.contents|breadcrumbs?|menu|pagination|related|skip)\b"
)
_CONSENT = re.compile(r"cookie[-_]?(?:banner|bar|consent|notice)", re.IGNORECASE)
_FRAMES = frozenset({"banner", "footer", "navbar", "navfooter", "navheader", "page-footer", "site-footer"})
_PERMALINKS = frozenset({"¶", "#", "§", "🔗", "[source]", "[src]"})
_LINK_LISTS = frozenset({"div", "dl", "ol", "p", "table", "ul"})
_PROSE = frozenset({"blockquote", "dd", "li", "p", "pre", "td"})
_MIN_PROSE = 20
_AMPLE_PROSE = 1500
_SCRIPT_FACTOR = 10


def is_template(source: str) -> bool:
    return bool(_TEMPLATE.search(source) and _TEMPLATE.search(_QUOTED.sub("", source)))


def is_program(root: Node, content: Node) -> bool:
    """Whether it has next to no prose, or only a little beside a form or a script of its own."""
    prose = _prose_size(content)
    if prose < _MIN_PROSE or prose >= _AMPLE_PROSE:
        return prose < _MIN_PROSE
    if any(meta.attributes.get("name", "").lower() == "generator" for meta in root.find("meta")):
        return False
    kinds = [field.attributes.get("type") for field in content.find("input")]
    has_form = sum(kind not in ("checkbox", "hidden", "search") for kind in kinds) > 1
    return has_form or sum(script.size() for script in root.find("script")) > prose * _SCRIPT_FACTOR


def content_of(root: Node) -> Node:
    """A copy without what surrounds the content. Where the page marks its main part, that and its opening."""
    mains = [node for node in root.find() if node.tag == "main" or node.attributes.get("role") == "main"]
    if not mains:
        return _pruned(root, is_content=False)
    main = max(mains, key=Node.size)
    before = _pruned(Node("", {}, _before(root, main)), is_content=False)
    return Node("", {}, [*_opening(before, has_title=any(main.find("h1"))), _pruned(main, is_content=True)])


def _before(node: Node, main: Node) -> list[Node | Text]:
    for place, child in enumerate(node.children):
        if isinstance(child, Node) and (child is main or main in child.find(main.tag)):
            return [*node.children[:place], *([] if child is main else _before(child, main))]
    return []


def _opening(before: Node, has_title: bool) -> list[Node | Text]:
    """The page's title and all that follows it. Where the main part has the title, only paragraphs."""
    titled = [place for place, child in enumerate(before.children) if _holds(child, "h1")]
    if titled and not has_title:
        return before.children[titled[-1] :]
    return [each for each in before.find("p") if each.size() > _MIN_PROSE and _link_share(each) < 0.5]


def _holds(child: Node | Text, tag: str) -> bool:
    return isinstance(child, Node) and (child.tag == tag or any(child.find(tag)))


def _pruned(node: Node, is_content: bool) -> Node:
    is_content = is_content or node.tag in ("article", "section")
    children = [
        _pruned(child, is_content) if isinstance(child, Node) else child
        for child in node.children
        if not isinstance(child, Node) or not (_is_furniture(child) or (not is_content and _frames(child)))
    ]
    return Node(node.tag, node.attributes, children)


def _is_furniture(node: Node) -> bool:
    attributes = node.attributes
    if node.tag in _UNSEEN or attributes.get("role") in _ROLES or attributes.get("aria-hidden") == "true":
        return True
    if node.tag == "a" and node.text().strip() in _PERMALINKS:
        return True
    # A section about navigation has that name too, but it is not made of links.
    names = f"{attributes.get('class', '')} {attributes.get('id', '')}".lower().replace("_", " ")
    is_named = node.tag == "footer" or bool(_NAVIGATION.search(names))
    return is_named and _link_share(node) > 0.5 and not _has_prose(node)


def _frames(node: Node) -> bool:
    """Outside the marked content, these belong to the site and not to the page."""
    names = {node.tag, node.attributes.get("id", ""), *node.attributes.get("class", "").split()}
    if node.tag == "header" or node.attributes.get("role") == "banner":
        return not any(node.find("h1"))
    if not names.isdisjoint(_FRAMES) or _CONSENT.search(" ".join(names)):
        return not any(node.find(*HEADINGS))
    if node.tag not in _LINK_LISTS and node.tag != "aside":
        return False
    return sum(1 for _ in node.find("a")) > 2 and _link_share(node) > 0.7 and not _has_prose(node)


def _link_share(node: Node) -> float:
    return sum(link.size() for link in node.find("a") if "href" in link.attributes) / max(node.size(), 1)


def _has_prose(node: Node) -> bool:
    return any(each.size() > 3 * _MIN_PROSE and _link_share(each) < 0.5 for each in node.find("p", "pre"))


def _prose_size(node: Node) -> int:
    """Text in paragraphs and their like, and long runs of it anywhere."""
    if node.tag in _PROSE:
        return node.size()
    sizes = (
        _prose_size(child) if isinstance(child, Node) else len(child.text) * (len(child.text.strip()) > 50)
        for child in node.children
    )
    return sum(sizes)

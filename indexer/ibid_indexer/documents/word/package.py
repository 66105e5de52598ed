"""The parts of an Office file, and their names in XML. Strict Open XML is read as the usual kind."""

import posixpath
import re
import zipfile
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from lxml import etree

Element = Any

_USUAL = "http://schemas.openxmlformats.org"
_NAMESPACES = {
    "a": f"{_USUAL}/drawingml/2006/main",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dgm": f"{_USUAL}/drawingml/2006/diagram",
    "m": f"{_USUAL}/officeDocument/2006/math",
    "mc": f"{_USUAL}/markup-compatibility/2006",
    "r": f"{_USUAL}/officeDocument/2006/relationships",
    "w": f"{_USUAL}/wordprocessingml/2006/main",
}
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)


def qn(name: str) -> str:
    """`w:p` as lxml spells it."""
    prefix, _, local = name.partition(":")
    return f"{{{_NAMESPACES[prefix]}}}{local}"


class Part:
    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        """The package itself has no name."""
        self._archive, self._name = archive, name

    @cached_property
    def root(self) -> Element:
        xml = _STRICT.sub(_USUAL.encode() + rb"/\1/2006/", self._archive.read(self._name))
        return etree.fromstring(xml, _PARSER)

    def related(self, kind: str) -> list["Part"]:
        return [part for own, part in self._relations.values() if own == kind]

    def by_id(self, name: str) -> "Part | None":
        return self._relations[name][1] if name in self._relations else None

    @cached_property
    def _relations(self) -> dict[str, tuple[str, "Part"]]:
        """Each one's kind and target, if the file holds that."""
        folder, name = posixpath.split(self._name)
        members = {member.lower().replace("\\", "/"): member for member in self._archive.namelist()}
        listing = members.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
        found = {}
        for each in Part(self._archive, listing).root if listing else ():
            target = posixpath.normpath(posixpath.join(folder, unquote(each.get("Target", ""))))
            if member := members.get(target.lstrip("/").lower()):
                found[each.get("Id")] = each.get("Type", "").rpartition("/")[2], Part(self._archive, member)
        return found

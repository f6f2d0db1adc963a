"""Parsing XML within limits."""

from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

MAX_XML_BYTES, MAX_DEPTH = 500 * 2**20, 50
_BLOCK_BYTES = 2**16  # the parser finishes its block before it stops at a refusal


class _GuardedBuilder(TreeBuilder):
    depth = 0

    def doctype(self, *_: object) -> None:
        raise ValueError("it has a DOCTYPE, whose entities could expand without end; remove it")

    def start(self, tag: str, attributes: dict[str, str]) -> Element:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ValueError(f"its elements are nested more than {MAX_DEPTH} deep")
        return super().start(tag, attributes)

    def end(self, tag: str) -> Element:
        self.depth -= 1
        return super().end(tag)


def parse_xml(data: bytes) -> Element:
    """Return the root. Raises ParseError for broken XML, and ValueError past a limit."""
    parser = XMLParser(target=_GuardedBuilder())
    for start in range(0, len(data), _BLOCK_BYTES):
        parser.feed(data[start : start + _BLOCK_BYTES])
    return parser.close()

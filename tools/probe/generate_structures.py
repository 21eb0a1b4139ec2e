"""Writes the layout of each of Vulkan's feature and property structures, as tables.

Usage: generate_structures.py VK_XML OUTPUT
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

SCALARS = {
    "VkBool32": "Boolean",
    "char": "Text",
    "float": "Float",
    "int32_t": "Signed",
    "int64_t": "Signed",
    "uint8_t": "Unsigned",
    "uint16_t": "Unsigned",
    "uint32_t": "Unsigned",
    "uint64_t": "Unsigned",
    "size_t": "Unsigned",
    "VkDeviceSize": "Unsigned",
}


def is_for_vulkan(element: Element, attribute: str = "api") -> bool:
    """The registry describes Vulkan SC too."""
    return "vulkan" in element.get(attribute, "vulkan").split(",")


def name_of(element: Element) -> str:
    return element.get("name") or element.findtext("name") or ""


def requirements(root: Element) -> Iterator[tuple[str, Element]]:
    """Each `require` block that needs no window system's header, with its version or extension."""
    for version in root.iterfind("feature"):
        if is_for_vulkan(version):
            name = "VK_VERSION_" + version.attrib["number"].replace(".", "_")
            yield from ((name, block) for block in version.iterfind("require"))
    for extension in root.iterfind("extensions/extension"):
        is_portable = extension.get("platform") in (None, "provisional")
        if is_portable and is_for_vulkan(extension, "supported"):
            yield from ((name_of(extension), block) for block in extension.iterfind("require"))


class Generator:
    def __init__(self, root: Element) -> None:
        self.types = {name_of(t): t for t in root.iterfind("types/type") if is_for_vulkan(t)}
        self.providers: defaultdict[str, set[str]] = defaultdict(set)
        self.enumerators: defaultdict[str, set[str]] = defaultdict(set)
        self.tables: dict[str, str] = {}
        for group in root.iterfind("enums"):
            for enumerator in group.iterfind("enum"):
                self.add_enumerator(name_of(group), enumerator)
        for provider, block in requirements(root):
            if is_for_vulkan(block):
                for required in block.iterfind("type"):
                    self.providers[self.canonical(name_of(required))].add(provider)
                for enumerator in block.iterfind("enum[@extends]"):
                    self.add_enumerator(enumerator.attrib["extends"], enumerator)

    def add_enumerator(self, group: str, enumerator: Element) -> None:
        if is_for_vulkan(enumerator) and "alias" not in enumerator.attrib:
            self.enumerators[group].add(name_of(enumerator))

    def canonical(self, name: str) -> str:
        alias = self.types[name].get("alias") if name in self.types else None
        return self.canonical(alias) if alias else name

    def table(self, row_type: str, name: str, rows: list[str]) -> str:
        if not rows:
            return "{}"
        body = "".join(f"    {row},\n" for row in rows)
        self.tables[name] = f"constexpr {row_type} k{name}[] = {{\n{body}}};\n"
        return f"k{name}"

    def enumerators_of(self, group: str) -> str:
        rows = [f'{{"{name}", {name}}}' for name in sorted(self.enumerators[group])]
        return self.table("Enumerator", group, rows)

    def kind_of(self, name: str) -> str:
        """A field's kind, and then the table that goes with that kind."""
        if name in SCALARS:
            return f"Kind::{SCALARS[name]}"
        definition = self.types[name]
        match definition.get("category"):
            case "enum":
                return f"Kind::Enumeration, {self.enumerators_of(name)}"
            case "bitmask":
                bits = definition.get("requires") or definition.get("bitvalues") or ""
                return f"Kind::Flags, {self.enumerators_of(bits)}"
            case "struct":
                return f"Kind::Structure, {{}}, {self.fields_of(name)}"
        raise ValueError(f"a structure has a member of the unexpected type {name}")

    def fields_of(self, structure: str) -> str:
        rows = []
        for member in filter(is_for_vulkan, self.types[structure].iterfind("member")):
            name, (declared,) = name_of(member), member.iterfind("type")
            if name != "sType" and "*" not in (declared.tail or ""):
                element = self.canonical(declared.text or "")
                rows.append(
                    f'{{"{name}", offsetof({structure}, {name}), sizeof({structure}::{name}), '
                    f"sizeof({element}), {self.kind_of(element)}}}"
                )
        return self.table("Field", structure, rows)

    def extending(self, base: str) -> list[str]:
        return [
            f'{{"{name}", {definition[0].attrib["values"]}, sizeof({name}), '
            f'{self.fields_of(name)}, "{" ".join(sorted(self.providers[name]))}"}}'
            for name, definition in self.types.items()
            if base in definition.get("structextends", "").split(",") and self.providers[name]
        ]

    def generate(self) -> str:
        for part in ("Features", "Properties"):
            self.fields_of(f"VkPhysicalDevice{part}")
            self.table("Structure", f"Further{part}", self.extending(f"VkPhysicalDevice{part}2"))
        return "".join(self.tables.values())


if __name__ == "__main__":
    registry, output = sys.argv[1:]
    Path(output).write_text(Generator(ElementTree.parse(registry).getroot()).generate())

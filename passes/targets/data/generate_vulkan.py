"""Prints vulkan.json: the facts in Vulkan's vk.xml that bear on what a device takes.

With --over it prints vulkan_overlay.json: the rows in which a newer vk.xml differs.
"""

import argparse
import ast
import json
import re
from collections import defaultdict
from pathlib import Path
from xml.etree.ElementTree import Element, parse

Section = dict[str, object]

INTEGERS = {"uint32_t", "int32_t", "uint64_t", "size_t", "VkDeviceSize"}
ENUMS = {
    "VkShaderStageFlags": "VkShaderStageFlagBits",
    "VkSubgroupFeatureFlags": "VkSubgroupFeatureFlagBits",
    "VkShaderFloatControlsIndependence": "VkShaderFloatControlsIndependence",
}
PREFIX = "VkPhysicalDevice"


def for_vulkan(element: Element, key: str = "api") -> bool:
    return "vulkan" in element.get(key, "vulkan").split(",")


def provider_name(name: str) -> str:
    """The registry splits each version into parts, which no device reports."""
    return re.sub(r"VK_\w+_VERSION_", "VK_VERSION_", name)


def requirements(registry: Element) -> list[tuple[str, Element]]:
    providers = [f for f in registry.findall("feature") if for_vulkan(f)]
    providers += [e for e in registry.findall("extensions/*") if for_vulkan(e, "supported")]
    return [
        (provider_name(provider.attrib["name"]), block)
        for provider in providers
        for block in provider.findall("require")
        if for_vulkan(block)
    ]


def members(structure: Element) -> list[str]:
    """A boolean is its name, an integer `name#`, three of them `name#3`, flags `name:Enum`."""
    found = []
    for member in filter(for_vulkan, structure.findall("member")):
        name, kind = member.findtext("name", ""), member.findtext("type", "")
        array = (member.findall("name")[0].tail or "").strip()
        if kind == "VkBool32":
            found.append(name)
        elif kind in ENUMS:
            found.append(f"{name}:{ENUMS[kind]}")
        elif kind in INTEGERS and array in ("", "[3]") and member.get("limittype") != "noauto":
            found.append(f"{name}#{array[1:-1]}")
    return found


def structures(registry: Element) -> Section:
    types = registry.findall("types/type[@category='struct']")
    aliases = defaultdict(list)
    for alias in types:
        aliases[alias.get("alias")].append(alias.attrib["name"])
    providers = defaultdict(set)
    for provider, block in requirements(registry):
        for used in block.findall("type"):
            providers[used.attrib["name"]].add(provider)

    rows: Section = {}
    for structure in types:
        name = structure.attrib["name"]
        bases = {name, *structure.get("structextends", "").split(",")}
        roots = {PREFIX + root for root in ("Features", "Features2", "Limits", "Properties2")}
        brought_by = {p for spelling in (name, *aliases[name]) for p in providers[spelling]}
        if bases & roots and brought_by and members(structure):
            rows[name] = [
                " ".join(x) for x in (sorted(brought_by), aliases[name], members(structure))
            ]
    return rows


def enums(registry: Element) -> Section:
    """Each enumerator, or `old=current` for a former name."""
    rows: Section = {}
    for name in ENUMS.values():
        values = registry.findall(f"enums[@name='{name}']/enum")
        for _, block in requirements(registry):
            values += block.findall(f"enum[@extends='{name}']")
        spellings = {"=".join(filter(None, (v.get("name"), v.get("alias")))) for v in values}
        rows[name] = " ".join(sorted(spellings))
    return rows


def alternatives(expression: ast.expr) -> list[list[str]]:
    """The ways to satisfy a `depends` expression, each a list of names that must all hold."""
    if not isinstance(expression, ast.BinOp):
        return [[provider_name(ast.unparse(expression))]]
    left, right = alternatives(expression.left), alternatives(expression.right)
    if isinstance(expression.op, ast.Sub):
        return left + right
    return [one + other for one in left for other in right]


def required_features(registry: Element) -> Section:
    """Keyed by the names that together make the features mandatory."""
    rows = defaultdict(list)
    for provider, block in requirements(registry):
        # "," and "+" bind equally, as Python's "-" and "+" do.
        depends = block.get("depends", provider).replace("::", ".").replace(",", "-")
        for feature in block.findall("feature"):
            # A list asks for any one of its features, and so promises none.
            if "," not in feature.attrib["name"]:
                for names in alternatives(ast.parse(depends, mode="eval").body):
                    key = " ".join(dict.fromkeys([provider, *names]))
                    rows[key].append(f"{feature.attrib['struct']}.{feature.attrib['name']}")
    return {key: " ".join(features) for key, features in rows.items()}


def enabler(enable: Element) -> list[str]:
    """The providers, of which one must be present, and the member or flag that must be set."""
    required = enable.get("version") or enable.get("extension") or enable.attrib["requires"]
    feature = ""
    if structure := enable.get("struct") or enable.get("property"):
        feature = f"{structure}.{enable.get('feature') or enable.attrib['member']}"
    if (value := enable.get("value", "VK_TRUE")) != "VK_TRUE":
        feature += f".{value}"
    return [" ".join(map(provider_name, required.split(","))), feature]


def enablers(registry: Element, path: str) -> Section:
    return {row.attrib["name"]: [enabler(e) for e in row] for row in registry.findall(path)}


def revision(registry: Element) -> str:
    return next(
        (name.tail or "").strip()
        for define in filter(for_vulkan, registry.findall("types/type"))
        for name in define.findall("name")
        if name.text == "VK_HEADER_VERSION"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vk_xml", type=Path)
    parser.add_argument("--over", type=Path, metavar="VULKAN_JSON")
    arguments = parser.parse_args()
    registry = parse(arguments.vk_xml).getroot()
    sections = {
        "extensions": enablers(registry, "spirvextensions/spirvextension"),
        "capabilities": enablers(registry, "spirvcapabilities/spirvcapability"),
        "structures": structures(registry),
        "enums": enums(registry),
        "required": required_features(registry),
    }
    base = json.loads(arguments.over.read_text()) if arguments.over else {}
    about = f"Generated by generate_vulkan.py from vk.xml, header version {revision(registry)}."
    parts = [f'"about":"{about}"']
    for title, rows in sections.items():
        old = base.get(title, {})
        lines = ",\n".join(
            f'"{key}":{json.dumps(rows.get(key), separators=(",", ":"))}'
            for key in sorted({*rows, *old})
            if rows.get(key) != old.get(key)
        )
        parts.append(f'"{title}":{{\n{lines}\n}}')
    print("{" + ",\n".join(parts) + "}")


if __name__ == "__main__":
    main()

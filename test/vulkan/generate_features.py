"""Writes the table of Vulkan's feature structures that one device may be created with together.

Usage: generate_features.py VK_XML OUTPUT, with tools/probe on PYTHONPATH
"""

import sys
from pathlib import Path
from xml.etree import ElementTree

from generate_structures import Generator, name_of

HEAD = "VkPhysicalDeviceFeatures2"


def row(registry: Generator, structure: str, extensions: set[str]) -> str:
    holder, prefix = (
        ("VkPhysicalDeviceFeatures", "features.") if structure == HEAD else (structure, "")
    )
    members = ", ".join(
        f'{{"{name_of(member)}", offsetof({structure}, {prefix}{name_of(member)})}}'
        for member in registry.types[holder].iterfind("member[type='VkBool32']")
    )
    tag = registry.types[structure][0].attrib["values"]
    quoted = ", ".join(f'"{extension}"' for extension in sorted(extensions))
    return f"{{{tag}, sizeof({structure}), {{{quoted}}}, {{{members}}}}},\n"


def table(registry: Generator) -> str:
    rows = [row(registry, HEAD, set())]
    for name, definition in registry.types.items():
        providers = registry.providers[name]
        if not providers or HEAD not in definition.get("structextends", "").split(","):
            continue
        # A promoted structure may not be chained beside its version's, which repeats its members.
        if name.startswith("VkPhysicalDeviceVulkan1"):
            rows.append(row(registry, name, set()))
        elif not any(provider.startswith("VK_VERSION_") for provider in providers):
            rows.append(row(registry, name, providers))
    return "".join(rows)


if __name__ == "__main__":
    vk_xml, output = sys.argv[1:]
    Path(output).write_text(table(Generator(ElementTree.parse(vk_xml).getroot())))

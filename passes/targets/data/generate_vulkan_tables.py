"""Writes the constant tables behind vulkan_registry.h, from the vulkan*.json files."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

SUBGROUP_PROPERTIES = "VkPhysicalDeviceSubgroupProperties"
# A tuple names features, versions and extensions, and becomes a list of their numbers.
Cell = str | int | tuple[str, ...]
Row = Sequence[Cell]


def load_facts(folder: Path) -> dict[str, Any]:
    base, overlay = (
        json.loads((folder / name).read_text()) for name in ("vulkan.json", "vulkan_overlay.json")
    )
    return {
        title: {key: row for key, row in (rows | overlay[title]).items() if row is not None}
        for title, rows in base.items()
        if title != "about"
    }


def bare(member: str) -> str:
    return member.partition("#")[0].partition(":")[0]


class Names:
    """Maps the registry's spellings to the keys of Profile::features and Profile::deviceLimits."""

    def __init__(self, facts: dict[str, Any]) -> None:
        self.renamed: dict[str, str] = {}
        self.flags: dict[str, list[str]] = {}
        for enum, text in facts["enums"].items():
            self.renamed.update(value.split("=") for value in text.split() if "=" in value)
            self.flags[enum] = [
                value for value in text.split() if "=" not in value and "STAGE_ALL" not in value
            ]
        outside_nv = {
            bare(member)
            for structure, (_, _, members) in facts["structures"].items()
            for member in members.split()
            if not structure.endswith("NV")
        }
        for structure, (_, aliases, members) in facts["structures"].items():
            for member in map(bare, members.split()):
                if structure.endswith("NV") and member in outside_nv:
                    name = member + "NV"
                elif structure == SUBGROUP_PROPERTIES and not member.startswith("subgroup"):
                    name = "subgroup" + member[0].upper() + member[1:]
                else:
                    continue
                for spelling in (structure, *aliases.split()):
                    self.renamed[f"{spelling}.{member}"] = name

    def of(self, path: str) -> str:
        """Takes `Structure.member` or `Structure.member.FLAG`. Anything else is its own name."""
        if "." not in path:
            return path
        structure, member, *flags = path.split(".")
        name = self.renamed.get(f"{structure}.{member}", member)
        return ".".join([name, *(self.renamed.get(flag, flag) for flag in flags)])


def ordered(providers: Iterable[str]) -> tuple[str, ...]:
    """The earliest version, which later ones include, and then the extensions, KHR first."""
    versions = sorted(name for name in providers if name.startswith("VK_VERSION_"))
    extensions = sorted(set(providers) - set(versions), key=lambda e: ("_KHR_" not in e, e))
    return (*versions[:1], *extensions)


def member_tables(facts: dict[str, Any], names: Names) -> dict[str, list[Row]]:
    features: dict[str, set[str]] = defaultdict(set)
    limits: dict[str, set[str]] = defaultdict(set)
    to_enable = set()
    for structure, (providers, _, members) in facts["structures"].items():
        for member in members.split():
            name = names.of(f"{structure}.{bare(member)}")
            if member.endswith("#3"):
                table, keys = limits, [f"{name}[{axis}]" for axis in range(3)]
            elif member.endswith("#"):
                table, keys = limits, [name]
            elif enum := member.partition(":")[2]:
                table, keys = features, [f"{name}.{flag}" for flag in names.flags[enum]]
            else:
                table, keys = features, [name]
            for key in keys:
                table[key].update(providers.split())
            if "Features" in structure:
                to_enable.add(name)
    return {
        f"Member {title}": [(key, ordered(table[key]), key in to_enable) for key in sorted(table)]
        for title, table in (("kFeatures", features), ("kLimits", limits))
    }


def implications(facts: dict[str, Any], names: Names, properties: dict[str, str]) -> list[Row]:
    """Ordered so that one pass settles them: a row follows those that give what it depends on."""
    rows: dict[str, set[str]] = defaultdict(set)
    for conditions, features in facts["required"].items():
        key = " ".join(map(names.of, conditions.split()))
        rows[key].update(map(names.of, features.split()))
    for conditions, features in properties.items():
        rows[conditions].update(features.split())
    earlier = {key: [k for k in rows if rows[k].intersection(key.split())] for key in rows}
    order = TopologicalSorter(earlier).static_order()
    return [(tuple(key.split()), tuple(sorted(rows[key]))) for key in order]


def providers_of(facts: dict[str, Any], providers: str, feature: str) -> tuple[str, ...]:
    """The registry may name only the extension of features that a version has made core."""
    named = providers.split()
    structure = feature.partition(".")[0]
    if "Features" not in structure or "VK_VERSION_" in providers:
        return tuple(named)
    of_structure = next(
        row[0].split()
        for name, row in facts["structures"].items()
        if structure in (name, *row[1].split())
    )
    return (*(name for name in of_structure if name.startswith("VK_VERSION_")), *named)


def all_tables(folder: Path) -> dict[str, list[Row]]:
    facts = load_facts(folder)
    minimums = json.loads((folder / "vulkan_minimums.json").read_text())
    names = Names(facts)
    tables = member_tables(facts, names)
    for title in ("capabilities", "extensions"):
        tables[f"Enabling k{title.title()}"] = [
            (name, tuple(names.of(feature).split()), providers_of(facts, providers, feature))
            for name, enablers in sorted(facts[title].items())
            for providers, feature in enablers
        ]
    tables["Renaming kRenamings"] = list(sorted(names.renamed.items()))
    tables["Implication kImplications"] = implications(facts, names, minimums["properties"])
    worst_values = sorted(
        (name, (version,), value)
        for version, limits in minimums["limits"].items()
        for name, value in limits.items()
    )
    tables["Minimum kMinimums"] = [*worst_values]
    cells = (cell for rows in tables.values() for row in rows for cell in row)
    named = {name for cell in cells if isinstance(cell, tuple) for name in cell}
    features = {str(row[0]) for row in tables["Member kFeatures"]}
    tables["Provider kProviders"] = [(name,) for name in sorted(named - features)]
    return tables


def hash_table(name: str, keys: Sequence[Cell]) -> str:
    """Each key's place plus one, where findHashed() in vulkan_registry.cpp looks for it."""
    slots = [0] * (2 << len(keys).bit_length())
    for place, key in enumerate(keys, start=1):
        slot = reduce(lambda digest, letter: digest * 31 + letter, str(key).encode(), 0)
        while slots[slot % len(slots)]:
            slot += 1
        slots[slot % len(slots)] = place
    return f"constexpr std::uint16_t {name}[] = {{{','.join(map(str, slots))}}};"


def render(tables: dict[str, list[Row]]) -> str:
    """Strings are spans of one pool, so that the tables need no relocation at start-up."""
    offsets: dict[str, int] = {}
    size = 0
    keys = [row[0] for row in (*tables["Provider kProviders"], *tables["Member kFeatures"])]
    if keys != sorted(keys, key=str):
        raise ValueError("a name is neither a feature, a version nor an extension")
    numbers = {key: number for number, key in enumerate(keys)}
    starts: dict[tuple[str, ...], int] = {}
    lists: list[int] = []

    def cell(value: Cell) -> str:
        nonlocal size
        if isinstance(value, tuple):
            if value not in starts:
                starts[value] = len(lists)
                lists.extend(numbers[name] for name in value)
            return f"{{{starts[value]},{len(value)}}}"
        if not isinstance(value, str):
            return json.dumps(value)
        if value not in offsets:
            offsets[value] = size
            size += len(value)
        return f"{{{offsets[value]},{len(value)}}}"

    lines = []
    for declaration, rows in tables.items():
        lines.append(f"constexpr {declaration}[] = {{")
        lines += ["{" + ",".join(map(cell, row)) + "}," for row in rows]
        lines.append("};")
    lines += ["constexpr FeatureId kIdLists[] = {", ",".join(map(str, lists)), "};"]
    lines.append(hash_table("kFeatureSlots", keys))
    lines.append(hash_table("kLimitSlots", [row[0] for row in tables["Member kLimits"]]))
    lines += ["constexpr char kPool[] =", *map(json.dumps, offsets), ";"]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    arguments.output.write_text(render(all_tables(arguments.data_folder)))


if __name__ == "__main__":
    main()

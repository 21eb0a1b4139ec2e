"""Makes device files: vulkaninfo's dump of lavapipe, and a fleet of GPUs that vary it."""

import json
import os
import random
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from commands import prefix_of

Json = dict[str, Any]

LIMITS = {
    "maxComputeSharedMemorySize": [16384, 32768, 49152, 65536],
    "maxComputeWorkGroupInvocations": [256, 512, 1024, 1024],
    "maxPushConstantsSize": [128, 256, 4096],
    "maxBoundDescriptorSets": [4, 8, 32],
    "maxVertexInputAttributes": [16, 32, 64],
}


def dump_lavapipe() -> bytes:
    driver = next((prefix_of("vulkaninfo") / "share/vulkan/icd.d").glob("lvp_icd.*.json"))
    environment = {**os.environ, "VK_DRIVER_FILES": str(driver)}
    with tempfile.TemporaryDirectory() as folder:
        command = ["vulkaninfo", "--json"]
        subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
        return next(Path(folder).glob("*.json")).read_bytes()


def remove_features(device: Json, share: float, rng: random.Random) -> None:
    """A feature goes from every structure that has it."""
    structures = device["features"].values()
    names = sorted({name for structure in structures for name in structure})
    lacking = set(rng.sample(names, int(share * len(names))))
    for structure in structures:
        structure.update(dict.fromkeys(lacking & structure.keys(), False))


def remove_later_structures(device: Json, vulkan_minor: int) -> None:
    for group in (device["features"], device["properties"]):
        for name in list(group):
            if (core := re.search(r"Vulkan1(\d)", name)) and max(int(core[1]), 2) > vulkan_minor:
                del group[name]


def vary(dump: str, number: int) -> Json:
    """Once indented, it is of the size of an export from vulkan.gpuinfo.org."""
    rng = random.Random(number)
    export: Json = json.loads(dump)
    device = export["capabilities"]["device"]
    vulkan_minor = rng.choice([1, 2, 3, 3, 3, 3, 4])
    share = rng.choice([0.02, 0.05, 0.1, 0.3])
    remove_features(device, share, rng)
    remove_later_structures(device, vulkan_minor)
    for group, lacking in [("extensions", share), ("formats", 0.25)]:
        device[group] = {k: v for k, v in device[group].items() if rng.random() > lacking}

    name = f"GPU {number}"
    properties = device["properties"]["VkPhysicalDeviceProperties"]
    properties.update(deviceName=name, apiVersion=1 << 22 | vulkan_minor << 12)
    properties["limits"].update({limit: rng.choice(values) for limit, values in LIMITS.items()})
    (profile,) = export["profiles"].values()
    profile.update({"label": name, "api-version": f"1.{vulkan_minor}.0"})
    export["profiles"] = {f"VP_BENCH_gpu_{number}": profile}
    return export


def write_fleet(folder: Path, dump: Path, count: int) -> None:
    folder.mkdir()
    for number in range(count):
        export = vary(dump.read_text(), number)
        (folder / f"gpu-{number:03}.json").write_text(json.dumps(export, indent=4))


def in_one_file(dump: Path, count: int) -> bytes:
    merged: Json = {"capabilities": {}, "profiles": {}}
    for number in range(count):
        export = vary(dump.read_text(), number)
        ((name, profile),) = export["profiles"].items()
        merged["profiles"][name] = {**profile, "capabilities": [name]}
        merged["capabilities"][name] = export["capabilities"]["device"]
    return json.dumps(merged, indent=4).encode()

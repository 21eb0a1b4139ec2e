"""Times spirv-legal, and prints a Markdown table for each group of rows.

A missed goal is marked, but is no failure: timings are too noisy for that.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import emitted
import features
import headline
import peers
import scaling
from inputs import Inputs
from timing import Timer

# Each group, and its seconds for a row.
GROUPS: dict[str, tuple[Callable[[Inputs, Timer], None], float]] = {
    "headline": (headline.bench, 6),
    "peers": (peers.bench, 3),
    "size": (partial(scaling.bench, features.BY_SIZE), 1.5),
    "modules": (partial(scaling.bench, features.BY_MODULES), 1.5),
    "devices": (partial(scaling.bench, features.BY_DEVICES), 1.5),
    "entry-points": (partial(scaling.bench, features.BY_ENTRY_POINTS), 1.5),
    "diagnostics": (partial(scaling.bench, features.BY_DIAGNOSTICS), 1.5),
    "plugin": (partial(scaling.bench, features.IN_LLC), 3),
    "emitted": (emitted.bench, 1.5),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=Path, required=True, help="where inputs are made and kept")
    parser.add_argument("--plugin", type=Path, required=True, help="SPIRVLegal.so")
    parser.add_argument("--libclc", type=Path, default=Path("/usr/lib/clc/spirv64-mesa3d-.spv"))
    parser.add_argument("--devices", type=Path, help="a folder of real GPUs' exports, for --matrix")
    parser.add_argument("--only", nargs="+", choices=list(GROUPS), help="the groups to run")
    parser.add_argument("--seconds", type=float, help="the time for each row")
    args = parser.parse_args()
    if not args.libclc.exists():
        parser.error(f"{args.libclc} is missing; it is in Debian's libclc-15, or give --libclc")

    inputs = Inputs(args.inputs.resolve(), args.plugin, args.libclc, args.devices)
    for name in args.only or GROUPS:
        bench, seconds = GROUPS[name]
        print(f"\n## {name}\n")
        bench(inputs, Timer(seconds if args.seconds is None else args.seconds))


if __name__ == "__main__":
    main()

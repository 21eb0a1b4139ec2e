"""usage: arrays.py NAME=FILE... Prints C text with an array of bytes for each file."""

import sys
from pathlib import Path

for argument in sys.argv[1:]:
    name, path = argument.split("=")
    numbers = ", ".join(f"0x{byte:02x}" for byte in Path(path).read_bytes())
    print(f"const unsigned char {name}[] = {{\n  {numbers}\n}};")

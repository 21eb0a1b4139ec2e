"""Saves each kind of input in each way, in a folder that saved-files.test has filled."""

import json
import struct
import sys
from pathlib import Path

from commands import output, run, said

SAME = None
BOM = b"\xef\xbb\xbf"


def crlf(data):
    return data.replace(b"\n", b"\r\n")


def encoded(encoding, mark=""):
    return lambda data: (mark + crlf(data).decode("cp437")).encode(encoding)


# How it is saved, then what text gives.
TEXT_WAYS = {
    "crlf": (crlf, SAME),
    "bom": (lambda data: BOM + data, SAME),
    "bom-crlf": (lambda data: BOM + crlf(data), SAME),
    "unended": (lambda data: data.rstrip(b"\n"), SAME),
    "crlf-unended": (lambda data: crlf(data.rstrip(b"\n")), SAME),
    "crlf-twice": (lambda data: crlf(crlf(data)), SAME),
    "cr": (lambda data: data.replace(b"\n", b"\r"), SAME),
    "cr-then-lf": (lambda data: data.replace(b"\n", b"\r") + b"\n", SAME),
    "utf16le-bom": (encoded("utf-16-le", "\ufeff"), "is UTF-16 text"),
    "utf16be-bom": (encoded("utf-16-be", "\ufeff"), "is UTF-16 text"),
    "utf16le": (encoded("utf-16-le"), "is UTF-16 text"),
    "utf16be": (encoded("utf-16-be"), "is UTF-16 text"),
}
# A rewritten file is saved in the same way. For hex dumps, the last line always ends.
KEPT = {"crlf", "bom", "bom-crlf", "cr"}
KEPT_IN_ASSEMBLY = KEPT | {"unended", "crlf-unended"}

DAMAGED = "saved as text"
BINARY_WAYS = {
    "crlf": (crlf, DAMAGED),
    "powershell-5": (encoded("utf-16-le", "\ufeff"), DAMAGED),
    "powershell-5-utf8": (encoded("utf-8", "\ufeff"), DAMAGED),
    "powershell-7": (lambda data: crlf(data.decode(errors="replace").encode() + b"\n"), DAMAGED),
}

binary = Path("wide.spv").read_bytes()
# With an id bound of 10 it holds a line feed, as any larger module does.
binary = binary[:12] + struct.pack("<I", 10) + binary[16:]
words = struct.unpack(f"<{len(binary) // 4}I", binary)
swapped = struct.pack(f">{len(words)}I", *words)
word_lines = "".join(f"0x{word:08x},\n" for word in words)
string_lines = "".join(
    '"' + "".join(f"\\x{b:02x}" for b in word) + '"\n' for word in struct.iter_unpack("4B", binary)
)

ASSEMBLY = {"assembly": output("spirv-dis", "wide.spv"), "llc": Path("llc.txt").read_bytes()}
HEX = {
    "hex-words": f"// A comment\n{word_lines}".encode(),
    "hex-bytes": (binary.hex("\n", -30) + "\n").encode(),
}
C_TEXT = {
    "c-bytes": Path("both.h").read_bytes(),
    "c-words": f"// A comment\n#pragma once\nconst uint32_t a[] = {{\n{word_lines}}};\n".encode(),
    "c-strings": f"// A comment\nconst char a[] =\n{string_lines};\n".encode(),
}
BINARIES = {"binary": binary, "swapped": swapped, "archive": Path("both.a").read_bytes()}
failures = []


def expect(holds, *what):
    if not holds:
        failures.append(" ".join(map(str, what)))


def reports(*arguments, data=b""):
    """For each file, its modules' reports without their names."""
    found = {}
    result = run("spirv-legal", "--format=json", *arguments, data=data, statuses=(1, 2))
    for module in json.loads(result.stdout)["inputs"]:
        name = module.pop("name")
        module.pop("file", None)
        found.setdefault(Path(name.split("[")[0].split("(")[0]).stem, []).append(module)
    return found


def check_modules(kind, original, ways):
    Path(kind).mkdir()
    Path(kind, "plain.spv").write_bytes(original)
    for way, (save, _) in ways.items():
        Path(kind, f"{way}.spv").write_bytes(save(original))
    in_folder = reports(kind)
    expect(reports(*Path(kind).iterdir()) == in_folder, kind, "differs as files")
    expect("Float64" in json.dumps(in_folder["plain"]), kind, "gives", in_folder["plain"])
    for way, (save, cause) in ways.items():
        found = in_folder[way]
        expect(
            cause in json.dumps(found) if cause else found == in_folder["plain"], kind, way, found
        )
        expect(reports(data=save(original))["<stdin>"] == found, kind, way, "differs in a pipe")


def check_rewriting(kind, original, ways, kept):
    fixed = output("spirv-legal", "--fix", "-o", "-", data=original)
    expect(fixed != original, kind, "needs no fix")
    run("spirv-legal", "--fix", "--in-place", kind, statuses=[2])
    for way, (save, cause) in ways.items():
        written = Path(kind, f"{way}.spv").read_bytes()
        if cause or way in kept:
            expect(written == save(original if cause else fixed), kind, way, "becomes", written)
        else:
            expect(run("spirv-legal", data=written).returncode == 0, kind, way, "isn't fixed")


def check_target(name):
    def printed(path, data=b""):
        command = ["spirv-legal", "--print-target", f"--target-file={path}"]
        return run(*command, data=data, statuses=(0, 2))

    original = Path(name).read_bytes()
    plain = output("spirv-legal", "--print-target", f"--target-file={name}")
    for way, (save, cause) in TEXT_WAYS.items():
        # The JSON reader knows UTF-16 only by its byte-order mark.
        if way in ("utf16le", "utf16be"):
            continue
        Path("saved.json").write_bytes(save(original))
        result = printed("-", save(original)) if name == "clinfo.json" else printed("saved.json")
        expect(
            result.stdout == plain or (cause and "UTF-16" in said(result)), name, way, said(result)
        )


for kind, text in ASSEMBLY.items():
    ways = TEXT_WAYS | {way: (TEXT_WAYS[way][0], "carriage return") for way in ("cr", "cr-then-lf")}
    check_modules(kind, text, ways)
    check_rewriting(kind, text, ways, KEPT_IN_ASSEMBLY)
for kind, text in HEX.items():
    check_modules(kind, text, TEXT_WAYS)
    check_rewriting(kind, text, TEXT_WAYS, KEPT)
for kind, text in C_TEXT.items():
    check_modules(kind, text, TEXT_WAYS)
for kind, data in BINARIES.items():
    check_modules(kind, data, BINARY_WAYS)
check_rewriting("binary", binary, BINARY_WAYS, set())
expect(reports(data=swapped) == reports(data=binary), "the byte order matters")
for name in ("target.json", "baseline.json", "clinfo.json", "vulkan.json"):
    check_target(name)
sys.exit("\n".join(line[:400] for line in failures) or 0)

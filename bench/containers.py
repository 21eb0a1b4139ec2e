"""Makes shared libraries that hold modules in their data."""

import tempfile
from pathlib import Path

from commands import prefix_of, run


def write_library(path: Path, modules: list[Path], code_bytes: int, data_bytes: int) -> None:
    """The rest of its code and data is LLVM's own, repeated as needed."""
    llvm = prefix_of("llc") / "lib/libLLVM.so"
    with tempfile.TemporaryDirectory() as folder:
        lines = []
        for section, size in [(".text", code_bytes), (".rodata", data_bytes)]:
            lines.append(f".section {section}")
            if size:
                part = Path(folder, section)
                run("objcopy", "-O", "binary", f"--only-section={section}", llvm, part)
                copies, rest = divmod(size, part.stat().st_size)
                lines += [*[f'.incbin "{part}"'] * copies, f'.incbin "{part}", 0, {rest}']
        for number, module in enumerate(modules):
            name = f"shader{number}"
            lines += [".balign 4", f".globl {name}", f".type {name}, @object", f"{name}:"]
            lines += [f'.incbin "{module}"', f".size {name}, . - {name}"]
        unlinked = Path(folder, "library.o")
        run("clang", "-c", "-x", "assembler", "-", "-o", unlinked, data="\n".join(lines).encode())
        run("ld", "-shared", "-z", "noexecstack", unlinked, "-o", path)

"""Runs the `console` blocks of Markdown pages, and compares the output with what the page shows.

In a block, a line that starts with `$ ` is a command. The lines after it are its standard output
and standard error, where `...` stands for any lines, and a last line `[exit N]` gives a status
other than 0. Each page runs in an empty stand-in for a built checkout.
"""

import argparse
import difflib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
STEP = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def make_checkout(root, build):
    shutil.copytree(Path(__file__).parents[3] / "examples", root / "examples")
    # These go through PATH, where lit puts the hosts that can load a sanitized plugin.
    for name, program in [
        ("scripts/run", "spirv-legal"),
        ("build/toolchain/bin/llc", "llc"),
        ("build/toolchain/bin/clang", "clang"),
    ]:
        script = root / name
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(shutil.which(program))} "$@"\n')
        script.chmod(0o755)
    (root / "build/lib").symlink_to(build / "lib")


def transcript(command, root):
    result = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", command],
        cwd=root,
        env={**os.environ, "LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    return result.stdout + (f"[exit {result.returncode}]\n" if result.returncode else "")


def matches(shown, actual):
    any_output = r"(?:(?!\[exit \d+\]\n).*\n)*"
    lines = shown.splitlines(keepends=True)
    pattern = "".join(any_output if line == "...\n" else re.escape(line) for line in lines)
    return re.fullmatch(pattern, actual)


def with_actual_output(text, root):
    def run_step(step):
        command, shown = step.groups()
        actual = transcript(command, root)
        return step[0] if matches(shown, actual) else f"$ {command}\n{actual}"

    def run_block(block):
        assert block[1].startswith("$ "), f"a console block starts with no command: {block[1]}"
        return f"```console\n{STEP.sub(run_step, block[1])}```"

    return BLOCK.sub(run_block, text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="rewrite the output that differs")
    parser.add_argument("build", type=Path)
    parser.add_argument("pages", nargs="+", type=Path)
    arguments = parser.parse_args()
    texts = {page: page.read_text() for page in arguments.pages}
    texts = {page: text for page, text in texts.items() if BLOCK.search(text)}
    assert texts, "no page has a console block"
    status = 0
    for page, shown in texts.items():
        with tempfile.TemporaryDirectory() as root:
            make_checkout(Path(root), arguments.build.resolve())
            actual = with_actual_output(shown, root)
        if actual == shown:
            continue
        if arguments.update:
            page.write_text(actual)
        else:
            status = 1
        before, after = shown.splitlines(keepends=True), actual.splitlines(keepends=True)
        sys.stdout.writelines(difflib.unified_diff(before, after, str(page), "actual"))
    return status


if __name__ == "__main__":
    sys.exit(main())

"""Runs each mode on one thread, and then in other ways. All that it prints and writes must agree.

Without arguments, the other ways are more jobs. Given few_threads.c as a library, they are eight
jobs of which none or one can start. The folder holds what containers/Inputs/modules.sh makes.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

MIXED = ["modules", "../both.a", "missing.spv", "../both.h", "broken", "../many.a", "modules"]
# The exit status, and the arguments.
MODES = [
    (2, MIXED),
    (2, ["--error-limit=9", *MIXED]),
    (2, ["--format=json", *MIXED]),
    (2, ["--format=sarif", *MIXED]),
    (2, ["--print-requirements", *MIXED]),
    (2, ["--entry-point=wide", *MIXED]),
    (2, ["--fix", "--trim", "--in-place", "modules", "broken", "../both.a"]),
    (2, ["--matrix", "--target=pvc", "--target=dg2", *MIXED]),
    (2, ["--matrix", "--format=json", "--target=pvc", "--target=dg2", *MIXED]),
    (2, ["--extract=found", *MIXED]),
    (2, ["--write-baseline=baseline.json", *MIXED]),
    (0, ["--write-baseline=baseline.json", "modules/legal", "../narrow.o"]),
    (1, ["--validate", "modules/legal", "../both.a"]),
]

narrow, wide = Path("narrow.spv").read_bytes(), Path("wide.spv").read_bytes()
# The first takes longest, so that later ones overtake it. Its additions are OpNop.
FILES = {"modules/0.spv": wide[:-8] + b"\0\0\1\0" * 100000 + wide[-8:]}
FILES |= {f"modules/{n}.spv": wide if n % 3 else narrow for n in range(1, 24)}
FILES |= {f"modules/legal/{n}.spv": narrow for n in range(4)}
FILES |= {"broken/a.spv": b"", "broken/b.spv": wide, "broken/c.spv": wide[:50]}


def outcome(status, arguments, jobs, environment):
    work = Path("work")
    shutil.rmtree(work, ignore_errors=True)
    for name, data in FILES.items():
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_bytes(data)
    command = ["spirv-legal", f"--jobs={jobs}", *arguments]
    result = subprocess.run(
        command, cwd=work, env=os.environ | environment, capture_output=True, check=False
    )
    assert result.returncode == status, f"{command}: {result.returncode} {result.stderr[-900:]}"
    files = {path: path.read_bytes() for path in work.rglob("*") if path.is_file()}
    return {"stdout": result.stdout, "stderr": result.stderr, "files": files}


log = Path("threads.log").resolve()
ways = [(2, {}), (16, {})]
if len(sys.argv) > 1:
    preload = {"LD_PRELOAD": sys.argv[1], "THREAD_LOG": str(log)}
    ways = [(8, preload | {"THREADS": count}) for count in "01"]

failures = []
for status, arguments in MODES:
    alone = outcome(status, arguments, 1, {})
    assert b"see --help" not in alone["stderr"], alone["stderr"]
    for jobs, environment in ways:
        log.write_text("")
        other = outcome(status, arguments, jobs, environment)
        failures += [
            f"{arguments} -j{jobs}: {part} differs" for part in alone if other[part] != alone[part]
        ]
        if environment:
            answers = log.read_text().split()
            assert "refused" in answers, f"{arguments} asked for no more threads than it got"
            assert answers.count("started") == int(environment["THREADS"])
sys.exit("\n".join(failures) or 0)

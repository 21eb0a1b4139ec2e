"""Checks which device features the cases in a test file need (see snippets.py).

A case expects `nothing`, or needs joined by commas: each is features joined by `|`, then the
number of its VUID. A device with no other feature must get exactly those errors, and one with any
one feature of each need must get none. spirv-val must accept the module.

`given FEATURE` after the needs adds a feature to both devices.
A case with lines `FOR A B...` is repeated for each of them, with $1 for A and $2 for B.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from commands import output, run, validator_complaint
from snippets import Case, expand, read_cases


def instances(case):
    rows = [line.split() for line in case.lines if line.startswith("FOR ")]
    lines = [line for line in case.lines if not line.startswith("FOR ")]
    for row in rows or [[]]:

        def fill(text, row=row):
            return re.sub(r"\$(\d)", lambda match: row[int(match[1])], text)

        name = " ".join([case.name, *row[1:]])
        options = [fill(option) for option in case.options]
        yield Case(name, options, fill(case.expectation), [fill(line) for line in lines])


def need_in(message):
    match = re.search(r" require (.+), which .+ lacks \(VUID-\w+-\w+-(\d+)\)", message)
    assert match, message
    return f"{re.sub(',? or |, ', '|', match[1])} {match[2]}"


def lacking(binary, features, folder):
    device = {
        "name": "device",
        "api": "vulkan",
        "otherCapabilities": "supported",
        "otherExtensions": "supported",
        "deviceFeatures": dict.fromkeys(features, "supported"),
        "otherDeviceFeatures": "unsupported",
    }
    path = folder / "device.json"
    path.write_text(json.dumps({"format": 2, "targets": [device]}))
    result = run("spirv-legal", "--format=json", f"--target-file={path}", data=binary)
    diagnostics = json.loads(result.stdout)["inputs"][0]["diagnostics"]
    found = [d for d in diagnostics if d["rule"] == "device-feature"]
    assert all(d["severity"] == "error" for d in found), found
    return {need_in(d["message"]) for d in found}


def check(case, folder):
    environment = ["--target-env", f"spv{case.version}"]
    binary = output("spirv-as", *environment, "-", "-o", "-", data=expand(case))
    complaint = validator_complaint(binary, *environment)
    assert not complaint, complaint

    expectation, _, given = case.expectation.partition(" given ")
    needs = set() if expectation == "nothing" else set(expectation.split(", "))
    found = lacking(binary, given.split(), folder)
    assert found == needs, f"it needs {found or 'nothing'}"
    choices = [need.split()[0].split("|") for need in needs]
    for index in range(max(map(len, choices), default=0)):
        features = [names[index % len(names)] for names in choices]
        found = lacking(binary, features + given.split(), folder)
        assert not found, f"with {features} it still needs {found}"


def main():
    cases = [instance for case in read_cases(sys.argv[1]) for instance in instances(case)]
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            try:
                check(case, Path(folder))
            except AssertionError as error:
                failures += 1
                print(f"{case.name}: {error}")
    sys.exit(1 if failures or not cases else 0)


if __name__ == "__main__":
    main()

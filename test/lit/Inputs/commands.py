"""Runs the programs under test and their judges."""

import subprocess


def run(*command, data=b"", statuses=(0, 1)):
    """Any other exit status fails the test, so that a crash never passes for a verdict."""
    data = data.encode() if isinstance(data, str) else data
    result = subprocess.run(command, input=data, capture_output=True, check=False)
    assert result.returncode in statuses, f"{command} exited {result.returncode}: {said(result)}"
    return result


def said(result):
    return (result.stderr + result.stdout).decode(errors="replace")


def output(*command, data=b""):
    return run(*command, data=data, statuses=[0]).stdout


def validator_complaint(binary, *flags):
    """What spirv-val says against the module; empty if it is valid."""
    result = run("spirv-val", *flags, data=binary)
    return said(result) if result.returncode else ""

"""Runs each example of the rule reference as a user would paste it from --explain."""

import re
import sys
from pathlib import Path

from commands import output, run, said

SECTION = re.compile(
    r"### (?P<rule>\S+)\n\n[^`]*(?:`[^`]+`[^`]*)*\n\n```bash\n(?P<example>.+?)```\n\n"
    r"```text\n(?P<diagnostics>.+?)\n```\n\n\*\*Fix:\*\* (?:[^\n]+\n)+",
    re.DOTALL,
)
DIAGNOSTIC = re.compile(r"(?:error|warning): .*\[[a-z0-9-]+\]$", re.MULTILINE)

page = Path(sys.argv[1]).read_text()
sections = re.findall(r"^### .*?\n(?=\n#|\Z)", page, re.DOTALL | re.MULTILINE)
listed = [line.split()[0] for line in output("spirv-legal", "--explain=all").decode().splitlines()]
documented = sorted(section.split()[1] for section in sections)
assert documented == listed, (
    f"in only one of the page and allRules(): {set(documented) ^ set(listed)}"
)

for section in sections:
    parts = SECTION.fullmatch(section)
    assert parts, f"expected a reason, an example, its diagnostics and a fix:\n{section}"
    rule, promised = parts["rule"], parts["diagnostics"].splitlines()
    assert output("spirv-legal", f"--explain={rule}").decode() == section, rule
    assert any(line.endswith(f"[{rule}]") for line in promised), f"{rule} shows another rule"

    has_error = any(line.startswith("error:") for line in promised)
    status = 2 if rule == "unreadable" else int(has_error)
    reported = DIAGNOSTIC.findall(said(run("bash", "-c", parts["example"], statuses=[status])))
    assert reported == promised, f"the example of {rule} gives {reported}, not {promised}"

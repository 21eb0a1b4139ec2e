"""Fails if two targets differ on anything that the second one knows.

Usage: compare_targets.py PROBED DUMPED [WORD...]

Each file has one target. Names that contain a WORD are passed over.
"""

import json
import sys
from pathlib import Path

TABLES = {
    "capabilities": "otherCapabilities",
    "extensions": "otherExtensions",
    "deviceFeatures": "otherDeviceFeatures",
}

probed, dumped = (json.loads(Path(name).read_text())["targets"][0] for name in sys.argv[1:3])
answers = [
    (key, probed.get(key), value)
    for key, value in dumped.items()
    if not isinstance(value, dict) and key not in TABLES.values()
]
for table in sorted(key for key, value in dumped.items() if isinstance(value, dict)):
    for name in sorted({*probed[table], *dumped[table]}):
        one, other = (t[table].get(name, t.get(TABLES.get(table))) for t in (probed, dumped))
        answers.append((f"{table}.{name}", one, other))

known = [
    (name, one, other)
    for name, one, other in answers
    if other not in ("unknown", None) and not any(word in name for word in sys.argv[3:])
]
differences = [f"{name}: {one}, but {other}" for name, one, other in known if one != other]
print(*differences, f"{len(known)} compared, {len(differences)} differ", sep="\n")
sys.exit(bool(differences))

"""Checks SARIF files for the properties that code scanning requires, and prints their alerts."""

import json
import sys
from pathlib import Path

for name in sys.argv[1:]:
    (run,) = json.loads(Path(name).read_text())["runs"]
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    for rule in rules.values():
        assert 0 < len(rule["shortDescription"]["text"]) <= 1024
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        assert rule["help"]["text"]
    for result in run["results"]:
        assert result["ruleId"] in rules
        assert result["message"]["text"]
        (location,) = result["locations"]
        artifact = location["physicalLocation"]["artifactLocation"]
        assert run["originalUriBaseIds"][artifact["uriBaseId"]]["uri"].endswith("/")
        region = location["physicalLocation"]["region"]
        assert region["endLine"] >= region["startLine"] > 0
        assert region["endColumn"] > region["startColumn"] > 0
        print(
            f"{artifact['uri']}:{region['startLine']}:{region['startColumn']}",
            result["ruleId"],
            result["partialFingerprints"]["primaryLocationLineHash"],
        )

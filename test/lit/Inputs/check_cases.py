"""Checks the cases in a test file (see snippets.py), with spirv-val as a second judge.

  RULE adds NAME...   a check names the rule, and --fix adds exactly these; so does `RULE warns`,
                      where the rule's diagnostic is a warning, which --fix -Werror fixes
  RULE refuses TEXT   the rule's diagnostic holds the text, and --fix -Werror fails with it
  legal               --fix and a check have nothing to say
  legalizes           both rewrites give a valid module; `legalizes by widening` for the first only
  resists TEXT        --legalize refuses it, with that reason, on a target without bfloat16

A line `BEYOND-VAL TEXT` says that spirv-as or spirv-val refuses the legal or fixed module, with
that text in its complaint.
"""

import json
import re
import sys

from commands import output, run, said, validator_complaint
from snippets import expand, read_cases


def diagnostics(text):
    report = json.loads(run("spirv-legal", "--format=json", data=text).stdout)
    return report["inputs"][0]["diagnostics"]


def rewrite(text, *flags):
    return output("spirv-legal", *flags, "-o", "-", data=text).decode()


def declarations(text):
    return set(re.findall(r'Op(?:Capability|Extension) "?(\w+)', text))


def complaint(text, case):
    environment = ["--target-env", f"spv{case.version}"]
    binary = run("spirv-as", *environment, "-", "-o", "-", data=text, statuses=range(256))
    return said(binary) if binary.returncode else validator_complaint(binary.stdout, *environment)


def check_validity(text, case):
    found = complaint(text, case)
    if case.complaint:
        assert case.complaint in found, f"spirv-val says: {found or 'nothing'}"
    else:
        assert not found, f"{found}\n{text}"


def check_mend(case, text, rule, verb, names):
    severities = {found["severity"] for found in diagnostics(text) if found["rule"] == rule}
    assert ("warning" if verb == "warns" else "error") in severities, diagnostics(text)
    fix = ["--fix", "-Werror"] if verb == "warns" else ["--fix"]
    fixed = rewrite(text, *fix)
    added = declarations(fixed) - declarations(text)
    assert added == set(names.split()), f"--fix added {' '.join(sorted(added))}"
    assert rewrite(fixed, *fix) == fixed
    assert declarations(rewrite(fixed, "--trim")) >= added, "--trim removes what --fix added"
    check_validity(fixed, case)
    if case.complaint:
        return
    for name in added:
        damaged = re.sub(rf'(?m)^.*Op(Capability|Extension) "?{name}\b.*\n', "", fixed)
        is_caught = run("spirv-legal", data=damaged).returncode == 1
        assert is_caught or not complaint(damaged, case), f"only spirv-val misses {name}"


def check_legalizes(case, text, by_widening_only):
    assert "BFloat16KHR" in text, "there is nothing to legalize"
    targets = ["all,-SPV_INTEL_bfloat16_arithmetic,-SPV_EXT_bfloat16_arithmetic"]
    erasing = ["all,-SPV_KHR_bfloat16", "all,-SPV_KHR_bfloat16,-SPV_INTEL_bfloat16_conversion"]
    for extensions in targets + ([] if by_widening_only else erasing):
        result = rewrite(text, "--legalize", f"--spirv-ext={extensions}")
        check_validity(result, case)
        assert extensions not in erasing or not re.search("BFloat16(KHR|Type)|KHR_bfloat16", result)


def check_refusal(text, reason, *flags):
    result = run("spirv-legal", *flags, "-o", "-", data=text, statuses=[1])
    assert not result.stdout, "a refused module was written"
    assert reason in said(result), said(result)


def check(case):
    text = expand(case)
    if case.expectation == "legal":
        assert not diagnostics(text), diagnostics(text)
        assert rewrite(text, "--fix") == text
        check_validity(text, case)
    elif case.expectation in ("legalizes", "legalizes by widening"):
        check_legalizes(case, text, case.expectation.endswith("by widening"))
    elif reason := re.match("resists (.+)", case.expectation):
        check_refusal(text, reason[1], "--legalize", "--spirv-ext=")
    else:
        rule, verb, rest = case.expectation.split(" ", 2)
        if verb in ("adds", "warns"):
            return check_mend(case, text, rule, verb, rest)
        assert verb == "refuses" and rest, f"unknown expectation: {case.expectation}"
        found = diagnostics(text)
        assert any(d["rule"] == rule and rest in d["message"] for d in found), found
        check_refusal(text, rest, "--fix", "-Werror")


def main():
    cases = read_cases(sys.argv[1])
    failures = 0
    for case in cases:
        try:
            check(case)
        except AssertionError as error:
            failures += 1
            print(f"{case.name}: {error}")
    sys.exit(1 if failures or not cases else 0)


if __name__ == "__main__":
    main()

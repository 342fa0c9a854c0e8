# Every key that the first release accepts. Later ones must read this file as it is.
version: "1.1"
sealed_by: AnaPlan
feature: Know the tides
scope_summary: Both waters have a height
kind: feature
assertions:
  - id: A001
    says: High water is known
    run: grep -q high tide.ini
    block: heights
    target: high
    matcher: equals
    value: 4
    ac: AC1
findings:
  - file: tide.ini
    line: 2
    anchor: low = 1
    severity: debt
    category: code
    suggested_action: monitor
    summary: Low water is a guess
    check: grep -q measured tide.ini
file_changes:
  - path: tide.ini
    action: modify
test_files: [contract.yaml]
coverage_waivers:
  - {ac: AC2, kind: judgment, reason: Read by eye}

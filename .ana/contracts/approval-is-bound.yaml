feature: A person's approval holds only for what they saw
kind: feature
assertions:
  - id: A001
    says: Only the JSON value true confirms a call
    run: go test . -run '^TestOnlyTheJSONValueTrueConfirms$'
  - id: A002
    says: Nothing runs if what would happen changed after the person was asked
    run: go test . -run '^TestApprovalIsForWhatThePersonSaw$'
  - id: A003
    says: An approval cannot be moved to another call, used twice or kept
    run: go test . -run '^TestApprovalStateCannotBeMovedReplayedOrKept$'
findings:
  - file: approval.go
    anchor: func newApprovals()
    severity: observation
    summary: The signing key lives in one process, so over HTTP an answer must return to the copy that asked.
file_changes:
  - path: approval.go
  - path: handler.go

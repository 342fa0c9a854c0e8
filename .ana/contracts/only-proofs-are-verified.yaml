feature: Only a proof that still stands is stamped verified
kind: feature
assertions:
  - id: A001
    says: Nothing from a scan is verified, and a stamp names an entry exactly when it is
    run: go test ./internal/ana/answer -run '^TestOnlyAProofThatStandsIsVerified$'
  - id: A002
    says: A stored file cannot stamp itself
    run: go test ./internal/ana/provenance -run '^TestAFileCannotStampItself$'
file_changes:
  - path: internal/ana/provenance/stamp.go
  - path: internal/ana/proof/chain.go
  - path: internal/ana/answer/proof_stored.go

feature: A seal catches an edited or a removed record
kind: feature
assertions:
  - id: A001
    says: Any edit to a sealed field breaks the seal
    run: go test ./internal/ana/proof/record -run '^TestAnyEditToASealedFieldIsCaught$'
  - id: A002
    says: The removal of a record that a later one names is caught
    run: go test ./internal/ana/proof/record -run '^TestTheRemovalOfANamedRecordIsCaught$'
  - id: A003
    says: A chain that the first version wrote still verifies
    run: go test ./internal/ana/proof/record -run '^TestTheFirstVersionsChainStillVerifies$'
findings:
  - file: internal/ana/proof/seal.go
    anchor: sealedEntryKeys = []string{
    severity: risk
    summary: Changing these keys breaks every recorded seal. Raise SealVersion, and keep hashing version 1 as it is.
  - file: internal/ana/proof/seal.go
    anchor: func (c *Chain) Heads()
    severity: observation
    summary: Nothing names the newest records, so only git's history shows that one of them was removed.
file_changes:
  - path: internal/ana/proof/seal.go
  - path: internal/ana/proof/parse.go

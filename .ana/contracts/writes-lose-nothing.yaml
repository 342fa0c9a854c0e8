feature: A write to the proof chain loses nothing
kind: feature
assertions:
  - id: A001
    says: Twenty writers at once give twenty entries
    run: go test ./internal/ana/proof/record -run '^TestTwentyWritersGiveTwentyEntries$'
  - id: A002
    says: A killed writer leaves a whole chain and no lock
    run: go test ./internal/ana/proof/record -run '^TestAKilledWriterLeavesAWholeChain$'
  - id: A003
    says: What a write does not concern keeps its bytes
    run: go test ./internal/ana/proof/record -run '^TestWritesKeepTheFilesOwnLayout$'
findings:
  - file: internal/ana/proof/record/store.go
    anchor: leftoverPattern =
    severity: debt
    summary: This pattern copies the name that atomicwriter gives its temporary files, which that library does not promise to keep.
file_changes:
  - path: internal/ana/proof/record/store.go
  - path: internal/ana/proof/record/splice/splice.go
  - path: internal/safefile/safefile.go

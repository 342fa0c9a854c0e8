package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/bifold/bifold/internal/ana/cli"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/testkit"
	"github.com/bifold/bifold/mcptest"
)

// BenchmarkWarmQueryFindings times a whole call, the client's decoding included,
// on Anatomia's chain and on ten copies of it.
func BenchmarkWarmQueryFindings(b *testing.B) {
	chain, err := os.ReadFile(filepath.Join(testkit.Shared(b, "anatomia/data"), "proof_chain.json"))
	if err != nil {
		b.Fatal(err)
	}
	entries := strings.Trim(gjson.GetBytes(chain, "entries").Raw, "[]")
	for _, copies := range []int{1, 10} {
		text := `{"entries":[` + strings.Repeat(entries+",", copies-1) + entries + "]}"
		dir := testkit.Files(b, map[string]string{project.ChainFile: text})
		for _, file := range []string{"scan.ts", "work.ts"} {
			b.Run(fmt.Sprintf("chain=%dx/%s", copies, file), func(b *testing.B) {
				b.Chdir(dir)
				client := mcptest.Connect(b, cli.NewServer())
				call := func() {
					if result := client.Call("query_findings", map[string]any{"files": []string{"packages/cli/src/commands/" + file}}); result.Failure != nil {
						b.Fatal(result.Failure)
					}
				}
				call()
				b.ReportAllocs()
				for b.Loop() {
					call()
				}
			})
		}
	}
}

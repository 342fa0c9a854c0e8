package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/bifold/bifold/internal/ana/cli"
	"github.com/bifold/bifold/internal/testkit"
)

// BenchmarkWarmCall is for profiling all that lies between a request's line and its answer's.
func BenchmarkWarmCall(b *testing.B) {
	dir := b.TempDir()
	if err := os.CopyFS(filepath.Join(dir, ".ana"), os.DirFS(testkit.Shared(b, "anatomia/data"))); err != nil {
		b.Fatal(err)
	}
	b.Chdir(dir)
	in, requests := io.Pipe()
	output, out := io.Pipe()
	defer requests.Close()
	go func() { out.CloseWithError(cli.NewServer().Serve(b.Context(), in, out)) }()
	replies := bufio.NewReaderSize(output, 1<<20)
	request := func(b *testing.B, method, params string) {
		fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
		if line, err := replies.ReadSlice('\n'); err != nil || bytes.Contains(line, []byte(`"isError"`)) {
			b.Fatalf("%.300s, %v", line, err)
		}
	}
	request(b, "initialize", `{"protocolVersion":"2025-06-18"}`)
	for _, file := range []string{"nothing.ts", "census.ts", "work.ts"} {
		b.Run(file, func(b *testing.B) {
			for b.Loop() {
				request(b, "tools/call", fmt.Sprintf(`{"name":"query_findings","arguments":{"files":[%q]}}`, file))
			}
		})
	}
}

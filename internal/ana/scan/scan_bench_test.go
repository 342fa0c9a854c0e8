package scan_test

import (
	"flag"
	"testing"

	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/scan"
	"github.com/bifold/bifold/internal/testkit"
)

var benchDir = flag.String("dir", testkit.ModuleDir(), "the repository that BenchmarkRun scans")

// BenchmarkRun is for profiling. It is a cold scan unless the repository has a saved one.
func BenchmarkRun(b *testing.B) {
	root, err := project.At(*benchDir)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := scan.Run(b.Context(), root, scan.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

package flows

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/bifold/bifold/internal/testkit"
)

// multiplied returns an export with n copies of a home, each with IDs of its own.
func multiplied(home string, n int) []byte {
	copies := make([]string, n)
	for i := range copies {
		var renames []string
		for _, id := range texts(gjson.Get(home, "#.id")) {
			renames = append(renames, id+`"`, fmt.Sprintf(`%s%d"`, id, i))
		}
		copies[i] = strings.Trim(strings.NewReplacer(renames...).Replace(home), "[] \r\n")
	}
	return []byte("[" + strings.Join(copies, ",") + "]")
}

func largestExport(t testing.TB) string {
	return readFile(t, testkit.Shared(t, filepath.Join("miakapp", "flows", "ha-large.json")))
}

func discover(t testing.TB, data []byte) Report {
	export, err := Parse("flows.json", data)
	if err != nil {
		t.Fatal(err)
	}
	return export.Report(50)
}

func TestMemoryGrowsNoFasterThanTheExport(t *testing.T) {
	home := largestExport(t)
	allocated := func(n int) uint64 {
		data := multiplied(home, n)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if report := discover(t, data); report.NodeCount != 602*n || report.Counts.NodesOnDisabledTabs != 10*n {
			t.Fatalf("got %+v", report.Counts)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	allocated(1) // The first run compiles the patterns.
	if one, ten := allocated(1), allocated(10); ten > 10*one {
		t.Errorf("one home takes %d bytes, and ten take %d", one, ten)
	}
}

func BenchmarkDiscover(b *testing.B) {
	for _, n := range []int{1, 10} {
		data := multiplied(largestExport(b), n)
		b.Run(fmt.Sprint(n, "x"), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				discover(b, data)
			}
		})
	}
}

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

func TestATextTooLongToSearchIsReportedAndHidden(t *testing.T) {
	long := "mqtt://me:hunter22@host " + strings.Repeat("password='a1b2c3';", maxSearchBytes/50)
	report := discover(t, fmt.Appendf(nil, `[{"id":"a","type":"mqtt-broker","usetls":true,"broker":%q},{"id":"b","type":"tab","info":"token='zyxw9876'"}]`, long))
	var found []string
	for _, f := range report.Findings {
		found = append(found, fmt.Sprint(f.Kind, " ", f.NodeID, " ", f.Field))
	}
	if want := "secret_in_export b info; secret_search_incomplete a broker"; strings.Join(found, "; ") != want || report.Brokers[0].Host != hidden {
		t.Errorf("got %q and the host %q, want %q", found, report.Brokers[0].Host, want)
	}
}

func TestAnExportOfSecretsAloneIsRefused(t *testing.T) {
	_, err := Parse("flows.json", []byte(`[{"type":"a","password":[`+strings.Repeat(`"abcd",`, MaxSecrets)+`"abcd"]}]`))
	if err == nil || !strings.Contains(err.Error(), "more than 50000 fields") {
		t.Errorf("got %v", err)
	}
}

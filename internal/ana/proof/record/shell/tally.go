package shell

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// report is a line by which a runner sums up, and the parts of it that show that
// a test ran and that one failed.
type report struct {
	runner            string
	line, ran, failed *regexp.Regexp
}

var reports = sync.OnceValue(func() []report {
	row := func(runner, line, ran, failed string) report {
		return report{runner, regexp.MustCompile(line), regexp.MustCompile(ran), regexp.MustCompile(failed)}
	}
	const (
		someRan    = `\b[1-9]\d* (passed|failed|xfailed|xpassed|expected fail)`
		someFailed = `\b[1-9]\d* (failed|error)`
		never      = `\b\B`
	)
	return []report{
		row("cargo test", `^test result: \w+\. \d+ passed; `, someRan, someFailed),
		row("pytest", `^(=+ )?(no tests (ran|collected)|\d+ (passed|failed|skipped|deselected|xfailed|xpassed)|[\d/]+ tests? collected).* in \d+\.\d\ds\b[ ():\d]*=*$`, someRan, someFailed),
		row("pytest", `^(\S+\.py )?[.sxXFE]+ +\[ *\d+%\]$`, `^(\S+\.py )?s*[.xXFE][.sxXFE]* +\[`, `[FE][.sxXFE]* +\[`),
		row("jest", `(^|\s)Tests: +(\d+ \w+, )*\d+ total$`, someRan, someFailed),
		row("jest", `^No tests found(, exiting| related to)`, never, never),
		row("jest or vitest", `^\{"num\w+":\d`, `"num(Passed|Failed)Tests":[1-9]`, `"numFailedTest(s|Suites)":[1-9]`),
		row("vitest", `(^|\s)Tests  (no tests|\d+ .*\(\d+\))$`, someRan, someFailed),
		row("vitest", `(^|\s)Test Files  \d+ .*\(\d+\)$`, never, someFailed),
		row("vitest", `^No test files found`, never, never),
	}
})

var (
	goPackageLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(ok  |FAIL|\?   )\t\S+(\t|$)`) })
	colourCode    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]") })
)

// tally reads a command's output for signs that a test was executed. A skipped
// test was not.
type tally struct {
	// runner is the last one that summed up.
	runner      string
	ran, failed bool
	// What go test -v has said since its last package.
	goPassed, goOther bool
}

func (t *tally) read(line string) {
	if strings.HasPrefix(line, `{"Time":`) {
		line = gjson.Get(line, "Output").Str
	}
	line = strings.TrimSpace(plainText(line))
	if t.readGo(line) {
		return
	}
	for _, report := range reports() {
		if report.line.MatchString(line) {
			t.runner = report.runner
			t.ran = t.ran || report.ran.MatchString(line)
			t.failed = t.failed || report.failed.MatchString(line)
			return
		}
	}
}

// readGo takes a package's "ok" for a test having run, unless the lines before
// it show that its tests were only skipped or listed.
func (t *tally) readGo(line string) bool {
	switch {
	case strings.Contains(line, "--- PASS: ") || strings.Contains(line, "--- FAIL: "):
		t.goPassed = true
	case strings.Contains(line, "--- SKIP: ") || strings.HasPrefix(line, "Test") && !strings.ContainsAny(line, " \t:"):
		t.goOther = true
	case line == "testing: warning: no tests to run":
		t.goPassed, t.goOther = false, true
	case goPackageLine().MatchString(line):
		t.runner = goTest
		t.ran = t.ran || !strings.HasSuffix(line, "]") && (t.goPassed || !t.goOther)
		t.failed = t.failed || strings.HasPrefix(line, "FAIL")
		t.goPassed, t.goOther = false, false
	case line == "FAIL" && t.runner == goTest:
		// It ends a run of several packages, and may be all that tail keeps of the failure.
		t.failed = true
	default:
		return false
	}
	return true
}

func plainText(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return colourCode().ReplaceAllString(text, "")
}

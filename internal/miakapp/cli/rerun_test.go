package cli_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/bifold/bifold/internal/testkit"
)

// interrupted runs a command until the network goes dark at step.
func (m *machine) interrupted(step string, f fault, args ...string) answer {
	m.t.Helper()
	m.goDark(step, f)
	defer m.heal()
	return m.run(args...).want("ok", false)
}

func TestPublishingWhatIsLiveChangesNothingEvenWithoutAJournal(t *testing.T) {
	w := newWorld(t)
	digest := w.newMachine().publish("one")
	ci := w.newMachine()
	ci.build("one")
	w.heal()
	ci.run("publish").want("changed", false, "generation", 1)
	ci.run("activate", "--sha256", digest).want("changed", false)
	ci.run("publish", "--expected-generation=0").fails("conflict", "already runs these very bytes")
	w.wantNoWrite()
}

func TestExplicitGenerationsSurviveARerun(t *testing.T) {
	m := newWorld(t).newMachine()
	one := m.build("one")
	for range 2 {
		m.run("publish", "--expected-generation=0").want("expected_generation", 0, "generation", 1)
	}
	// Naming the live generation is a wish to move it, and no rerun.
	for range 2 {
		m.run("activate", "--sha256", one, "--expected-generation=1").want("generation", 2)
	}
	two := m.build("two")
	wantPhrases(t, m.run("publish", "--generation=10").get("warnings").Raw, "skips from 2 to 10")
	m.run("publish", "--generation=10").want("changed", false)
	m.run("activate", "--sha256", one, "--generation=10").fails("usage", "above 10")
	m.wantLive(10, two)
}

func TestARerunUsesTheUploadThatWasDelivered(t *testing.T) {
	m := newWorld(t).newMachine()
	id := m.interrupted("delivery", dropReply, "publish").get("upload_id").Str
	m.run("upload", id).want("upload_id", id, "status", "delivered", "release", "initial")
	wantPhrases(t, m.run("status").get("warnings").Raw, "has not finished")
	m.heal()
	m.run("publish").want("resumed", true, "generation", 1)
	m.wantSeen("discovery", "exchange", "pointer", "release", "upload", "finalize", "activate")
	m.run("history").want("attempts_total", 1, "attempts.0.state", "activated", "attempts.0.steps.#.step", `["upload_request","delivery","finalization","activation"]`)
}

func TestARerunWithAnotherKeyOrNameUploadsAgain(t *testing.T) {
	m := newWorld(t).newMachine()
	m.interrupted("delivery", dropReply, "publish")
	m.env["MIAKAPP_HOME_KEY"] = m.newKey()
	m.run("publish").want("generation", 1)

	digest := m.build("two")
	m.interrupted("delivery", dropReply, "publish", "--release=typo")
	m.run("publish").want("release", "two", "resumed", false)
	m.run("release", digest).want("release", "two")
}

func TestAStaleAttemptIsNeverActivatedForAnotherBuild(t *testing.T) {
	m := newWorld(t).newMachine()
	abandoned := m.build("abandoned")
	m.interrupted("activate", dropRequest, "publish").fails("unknown_outcome")
	wanted := m.build("wanted")
	m.run("publish", "--expect-sha256", abandoned).fails("artifact", "not the approved")
	m.wantSeen()
	m.run("publish").want("resumed", false)
	m.wantLive(1, wanted)
	m.run("history").want("attempts.#.state", `["activated","failed"]`)
}

func TestARerunDoesNotRetryALostRaceWithANewerNumber(t *testing.T) {
	for _, step := range []string{"delivery", "activate"} {
		w := newWorld(t)
		m := w.newMachine()
		m.interrupted(step, dropRequest, "publish")
		theirs := w.newMachine().publish("theirs")
		w.heal()
		m.run("publish").fails("conflict", "--expected-generation=1").want("live_generation", 1)
		w.wantNoWrite()
		w.wantLive(1, theirs)
		m.run("history").want("attempts.0.state", "failed")
	}
}

func TestAnOvertakenActivationStaysUnknownUntilSomeoneDecides(t *testing.T) {
	w := newWorld(t)
	m := w.newMachine()
	mine := m.build("mine")
	m.interrupted("activate", dropReply, "publish")
	theirs := w.newMachine().publish("theirs")
	for range 2 {
		m.run("publish").fails("unknown_outcome", "cannot be known").want("retryable", false)
		m.run("activate", "--sha256", mine).fails("unknown_outcome")
	}
	w.wantLive(2, theirs)
	m.run("publish", "--expected-generation=2").want("uploaded", false)
	w.wantLive(3, mine)
}

func TestAConflictIsReportedAndNotRetried(t *testing.T) {
	for name, f := range map[string]fault{"answered": pass, "unanswered": dropReply} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			m, other := w.newMachine(), w.newMachine()
			theirs := other.build("theirs")
			w.failOnce("activate", meanwhile(func() { other.run("publish") }, f))
			m.run("publish").fails("conflict", `"theirs"`)
			w.wantLive(1, theirs)
		})
	}
}

// delay drops a request for now, and returns a function that delivers it.
func (w *world) delay() (hold fault, arrive func()) {
	held := make(chan *http.Request, 1)
	hold = func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		body, _ := io.ReadAll(r.Body)
		late := httptest.NewRequest(r.Method, r.URL.Path, bytes.NewReader(body))
		late.Header = r.Header.Clone()
		held <- late
		panic(http.ErrAbortHandler)
	}
	return hold, func() { w.plane.ServeHTTP(httptest.NewRecorder(), <-held) }
}

func TestAnActivationThatArrivesLateIsNoConflict(t *testing.T) {
	m := newWorld(t).newMachine()
	digest := m.build("one")
	hold, arrive := m.delay()
	tries := []fault{hold, meanwhile(arrive, pass)}
	m.fail(func(step string, _ int) (f fault) {
		if step == "activate" {
			f, tries = tries[0], tries[1:]
		}
		return f
	})
	m.run("publish").want("ok", true, "generation", 1)
	m.wantLive(1, digest)
}

func TestAskingForTheLiveReleaseShutsOutALateActivation(t *testing.T) {
	m := newWorld(t).newMachine()
	good := m.publish("good")
	m.build("regretted")
	hold, arrive := m.delay()
	m.interrupted("activate", hold, "publish")
	m.run("activate", "--sha256", good).want("changed", true)
	arrive()
	m.run("activate", "--sha256", good).want("changed", false)
	m.wantLive(2, good)
}

func TestAGarbledReplyToAnActivationIsReconciled(t *testing.T) {
	m := newWorld(t).newMachine()
	m.failOnce("activate", rewrite(func(body string) string { return body[:20] }))
	m.run("publish").want("ok", true, "generation", 1)
}

func TestAnOldServerNeedsTheGenerationAndAdmitsDoubt(t *testing.T) {
	m := newWorld(t, oldServer).newMachine()
	one := m.build("one", "a")
	m.run("publish").fails("usage", "--expected-generation")
	m.run("status").fails("contract", "too old")
	m.wantNoWrite()
	m.failOnce("activate", dropRequest)
	m.run("publish", "--expected-generation=0").want("generation", 1)
	m.build("two", "b")
	m.run("publish", "--expected-generation=1").want("permissions.removed.state_read", `["a"]`)
	m.run("rollback").fails("usage", "--expected-generation")
	m.run("rollback", "--expected-generation=2").want("sha256", one)
	m.run("rollback", "--expected-generation=3").fails("usage", "already a rollback")

	four := m.build("four")
	m.failOnce("activate", dropReply)
	for range 2 {
		m.run("publish", "--expected-generation=3").fails("unknown_outcome", "cannot say")
	}
	m.wantLive(4, four)
	wantPhrases(t, m.run("rollback", "--sha256", one, "--expected-generation=4").get("warnings").Raw, "listed as added")
	m.run("publish", "--expected-generation=4").fails("conflict")
	m.wantLive(5, one)
}

func TestNothingIsSentThatCannotBeJournaled(t *testing.T) {
	m := newWorld(t).newMachine()
	path := m.run("history").get("journal").Str
	m.failOnce("finalize", meanwhile(func() {
		// A folder in the file's place fails every write from here on.
		_ = os.Remove(path)
		_ = os.Mkdir(path, 0o700)
	}, pass))
	m.run("publish").fails("project", "cannot write the journal")
	m.wantLive(0, "")

	m.must(os.Remove(path))
	m.failOnce("activate", meanwhile(func() {
		_ = os.Remove(path)
		_ = os.Mkdir(path, 0o700)
	}, pass))
	wantPhrases(t, m.run("publish").want("ok", true).get("warnings").Raw, "cannot write the journal")
}

func TestADamagedJournalStopsWritesButNotStatus(t *testing.T) {
	m := newWorld(t).newMachine()
	m.publish("one")
	path := m.run("history").get("journal").Str
	testkit.WriteFiles(t, filepath.Dir(path), map[string]string{filepath.Base(path): `{"schema":`})
	m.build("two")
	m.heal()
	m.run("publish").fails("project", path, "Move the file aside")
	m.wantSeen()
	wantPhrases(t, m.run("status").want("generation", 1).get("warnings").Raw, "cannot use the journal")
}

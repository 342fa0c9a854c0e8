package provenance

import (
	"encoding/json"
	"testing"
)

func TestStampsSpellOutTheirFields(t *testing.T) {
	pass := Entry{Slug: "tides", Result: "PASS", CompletedAt: "T1", Method: MethodRan, Seal: SealValid}
	with := func(edit func(*Entry)) Stamp {
		entry := pass
		edit(&entry)
		return FromEntry(entry)
	}
	for want, stamp := range map[string]Stamp{
		`{"status":"detected","source":"scan"}`:                Scanned(),
		`{"status":"detected","source":"scan","confidence":0}`: Detected(0),
		`{"status":"inferred","source":"scan"}`:                Predicted(),
		`{"status":"inferred","source":"proof_chain"}`:         Unproven(),
		`{"status":"verified","source":"proof_chain","entry":"tides","verified_at":"T1","method":"ran","seal":"valid",` +
			`"freshness":{"state":"changed","commits_since":2}}`: FromEntry(pass).WithFreshness(Freshness{Changed, 2}),
		`{"status":"inferred","source":"proof_chain","seal":"valid"}`:                  with(func(e *Entry) { e.Result = "UNKNOWN" }),
		`{"status":"inferred","source":"proof_chain","seal":"broken"}`:                 with(func(e *Entry) { e.Seal = SealBroken }),
		`{"status":"inferred","source":"proof_chain","seal":"none"}`:                   with(func(e *Entry) { e.Slug, e.Seal = "", SealNone }),
		`{"status":"inferred","source":"proof_chain","seal":"valid","broken_at":"T2"}`: with(func(e *Entry) { e.BrokenAt = "T2" }),
	} {
		if got, err := json.Marshal(stamp); err != nil || string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestAFileCannotStampItself(t *testing.T) {
	var stored struct{ Provenance Stamp }
	if err := json.Unmarshal([]byte(`{"provenance":{"status":"verified","entry":"x","fields":{"status":"verified"}}}`), &stored); err != nil {
		t.Fatal(err)
	}
	if stored.Provenance.Verified() {
		t.Error("a decoded stamp is verified")
	}
}

package cli_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/bifold/bifold/internal/miakapp/client"
)

var networkFaults = map[string]fault{
	"drop request":     dropRequest,
	"drop reply":       dropReply,
	"429":              rateLimited,
	"503":              unavailable,
	"503 after commit": afterEffect(unavailable),
	"502 after commit": afterEffect(badGateway),
}

// A move is a command, the requests that it makes, and what to do beforehand.
type move struct {
	steps []string
	// prepare returns the arguments, and the digest that they should activate.
	prepare func(*machine) (args []string, digest string)
}

var moves = map[string]move{
	"publish": {
		[]string{"discovery", "exchange", "pointer", "release", "capability", "delivery", "finalize", "activate"},
		func(m *machine) ([]string, string) {
			digest := m.build(fmt.Sprint("after-", next(m)))
			return []string{"publish", "--expect-sha256", digest}, digest
		},
	},
	"rollback": {
		[]string{"discovery", "exchange", "pointer", "release", "activate"},
		func(m *machine) ([]string, string) {
			_, good := m.pointer()
			m.publish(fmt.Sprint("bad-", next(m)))
			return []string{"rollback"}, good
		},
	},
}

func next(m *machine) int64 {
	generation, _ := m.pointer()
	return generation + 1
}

// atEveryRequest has interrupt spoil one run of each move at each of its
// requests. One rerun must then finish the job, and a second change nothing.
func atEveryRequest(t *testing.T, interrupt func(m *machine, step string, args []string)) {
	for name, move := range moves {
		t.Run(name, func(t *testing.T) {
			m := newWorld(t).newMachine()
			m.publish("first")
			args, _ := move.prepare(m)
			m.heal()
			m.run(args...)
			m.wantSeen(move.steps...)

			for _, step := range move.steps {
				t.Log("at", step)
				args, digest := move.prepare(m)
				generation := next(m)
				interrupt(m, step, args)
				m.heal()
				m.run(args...).want("ok", true, "generation", generation, "sha256", digest)
				m.wantLive(generation, digest)
			}
			m.run(name).want("changed", false)
		})
	}
}

func TestOneFaultIsOvercomeWithoutARerun(t *testing.T) {
	for name, f := range networkFaults {
		t.Run(name, func(t *testing.T) {
			atEveryRequest(t, func(m *machine, step string, args []string) {
				generation := next(m)
				m.failOnce(step, f)
				m.run(args...).want("ok", true, "changed", true, "generation", generation)
			})
		})
	}
}

func TestARerunFinishesAfterAnOutage(t *testing.T) {
	for name, f := range networkFaults {
		t.Run(name, func(t *testing.T) {
			atEveryRequest(t, func(m *machine, step string, args []string) {
				before, _ := m.pointer()
				m.goDark(step, f)
				failure := m.run(args...).want("ok", false, "retryable", true)
				if after, _ := m.pointer(); after != before || step == "activate" {
					failure.fails("unknown_outcome", "may or may not")
				}
				if slices.Contains([]string{"discovery", "exchange", "pointer", "release"}, step) {
					failure.fails("contract")
				}
			})
		})
	}
}

func TestARerunFinishesAfterAKill(t *testing.T) {
	for name, when := range map[string]func(fault) fault{"before the effect": func(f fault) fault { return f }, "after it": afterEffect} {
		t.Run(name, func(t *testing.T) {
			atEveryRequest(t, func(m *machine, step string, args []string) {
				ctx, kill := context.WithCancel(t.Context())
				defer kill()
				child := exec.CommandContext(ctx, "miakapp", m.arguments(args)...)
				child.Env = []string{"SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
				for name, value := range m.env {
					child.Env = append(child.Env, name+"="+value)
				}
				dead := make(chan struct{})
				defer close(dead)
				m.failOnce(step, when(meanwhile(func() { kill(); <-dead }, dropRequest)))
				if out, err := child.CombinedOutput(); err == nil || len(out) > 0 {
					m.t.Fatalf("the client was not killed: %v: %s", err, out)
				}
			})
		})
	}
}

func TestOfTwentyRacingPublishersOneWins(t *testing.T) {
	const racers = 20
	for _, c := range []struct {
		name                   string
		sameBytes, sameJournal bool
		args                   []string
	}{
		{name: "different builds"},
		{name: "the same build", sameBytes: true},
		{name: "one machine", sameJournal: true, args: []string{"--expected-generation=0"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			machines, digests, answers := make([]*machine, racers), make([]string, racers), make([]answer, racers)
			for i := range machines {
				machines[i] = w.newMachine()
				if digests[i] = machines[i].build(fmt.Sprint("racer-", i)); c.sameBytes {
					digests[i] = machines[i].build("same")
				}
				if c.sameJournal {
					machines[i].env["MIAKAPP_CONFIG_DIR"] = machines[0].env["MIAKAPP_CONFIG_DIR"]
				}
			}
			if !c.sameJournal {
				// Nobody activates until all are about to.
				var ready sync.WaitGroup
				ready.Add(racers)
				w.failAlways("activate", meanwhile(func() { ready.Done(); ready.Wait() }, pass))
			}
			var running sync.WaitGroup
			for i, m := range machines {
				running.Go(func() { answers[i] = m.run(append([]string{"publish"}, c.args...)...) })
			}
			running.Wait()

			winner := slices.IndexFunc(answers, func(a answer) bool { return a.get("ok").Bool() })
			if winner < 0 {
				t.Fatalf("nobody won: %v", answers)
			}
			for _, loser := range slices.Delete(answers, winner, winner+1) {
				loser.fails("conflict")
			}
			w.wantLive(1, digests[winner])
		})
	}
}

// Two machines take turns under random faults, and often walk away from a failure.
func TestACommandMovesThePointerAtMostOnceToItsOwnDigest(t *testing.T) {
	w := newWorld(t)
	faults := []fault{nil, nil, nil, nil, nil, nil, dropRequest, dropReply, rateLimited, afterEffect(unavailable)}
	machines := []*machine{w.newMachine(), w.newMachine()}
	rapid.Check(t, func(rt *rapid.T) {
		m := rapid.SampledFrom(machines).Draw(rt, "machine")
		digest := m.build(rapid.SampledFrom([]string{"a", "b", "c", "d", "e", "f"}).Draw(rt, "build"))
		args := rapid.SampledFrom([][]string{{"publish"}, {"publish"}, {"activate", "--sha256", digest}}).Draw(rt, "command")
		before, _ := w.pointer()
		for range rapid.IntRange(1, 2).Draw(rt, "runs") {
			plan := rapid.SliceOfN(rapid.IntRange(0, len(faults)-1), 0, 10).Draw(rt, "faults")
			darkFrom := rapid.IntRange(4, 20).Draw(rt, "dark from")
			w.fail(func(_ string, index int) fault {
				switch {
				case index >= darkFrom:
					return unavailable
				case index >= 3 && index-3 < len(plan):
					return faults[plan[index-3]]
				}
				return nil
			})
			was, _ := w.pointer()
			result := m.run(args...)
			now, live := w.pointer()
			ok := result.get("ok").Bool()
			if now > before+1 || (ok || now != before) && live != digest || now != was && !ok && result.get("kind").Str != "unknown_outcome" {
				rt.Fatalf("%v took generation %d to %d with %s after %v, and said %s", args, before, now, live, w.seen(), result.json)
			}
		}
	})
}

func TestRetriesBackOffAndEnd(t *testing.T) {
	m := newWorld(t).newMachine()
	m.failAlways("exchange", unavailable)
	m.run("status").fails("contract", "temporarily_unavailable").want("retryable", true, "code", "temporarily_unavailable")
	if n := len(m.seen()); n != 1+client.MaxTries || len(m.waited) != client.MaxTries-1 || m.waited[3] <= m.waited[0] {
		t.Errorf("%d requests with waits of %v", n, m.waited)
	}

	m.waited = nil
	m.failOnce("activate", rateLimited)
	m.run("publish").want("ok", true)
	if !slices.Equal(m.waited, []time.Duration{7 * time.Second}) {
		t.Errorf("waited %v after Retry-After: 7", m.waited)
	}

	m.failAlways("exchange", refuse(http.StatusTooManyRequests, "rate_limited", "300"))
	m.run("status").fails("contract", "5m0s").want("retry_after_seconds", 300)
	m.wantSeen("discovery", "exchange")
}

func TestRateLimitsAloneLeaveNoDoubt(t *testing.T) {
	m := newWorld(t).newMachine()
	m.failAlways("activate", rateLimited)
	m.run("publish").fails("contract", "rate_limited").want("retryable", true)
	m.run("history").want("attempts.0.state", "started")
}

func TestAServerThatNeverAnswersTimesOut(t *testing.T) {
	m := newWorld(t).newMachine()
	m.app.Client.Timeout = 20 * time.Millisecond
	m.failAlways("discovery", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		<-r.Context().Done()
		dropRequest(w, r, next) // returning would send an empty 200, which can beat the client's own timeout
	})
	m.run("status").fails("contract", "timed out").want("retryable", true)
}

func TestAnInterruptDuringActivationIsAnUnknownOutcome(t *testing.T) {
	m := newWorld(t).newMachine()
	digest := m.build("one")
	ctx, interrupt := context.WithCancel(t.Context())
	m.failOnce("activate", afterEffect(meanwhile(interrupt, dropRequest)))
	m.runIn(ctx, "publish").fails("unknown_outcome").want("generation", 1, "sha256", digest)
	m.run("publish").want("changed", false, "resumed", true, "expected_generation", 0, "generation", 1)
	m.wantLive(1, digest)
}

func TestAnExpiredTokenIsRenewedOnce(t *testing.T) {
	m := newWorld(t).newMachine()
	expired := refuse(http.StatusUnauthorized, "invalid_access_token", "")
	m.failOnce("pointer", expired)
	m.run("status").want("ok", true)
	m.wantSeen("discovery", "exchange", "pointer", "exchange", "pointer")
	m.failAlways("pointer", expired)
	m.run("status").fails("authorization")
	m.wantSeen("discovery", "exchange", "pointer", "exchange", "pointer")
}

func TestAUsedCapabilityIsReplaced(t *testing.T) {
	m := newWorld(t).newMachine()
	m.failOnce("delivery", refuse(http.StatusUnauthorized, "invalid_upload_capability", ""))
	m.run("publish").want("ok", true)
	m.wantSeen("discovery", "exchange", "pointer", "release", "capability", "delivery", "upload", "capability", "delivery", "finalize", "activate")
}

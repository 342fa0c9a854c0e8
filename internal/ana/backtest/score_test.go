package backtest_test

import (
	"slices"
	"testing"

	"github.com/bifold/bifold/internal/ana/backtest"
)

func TestScoresOfAWorkedExample(t *testing.T) {
	var tally backtest.Tally
	tally.Add(backtest.Outcome{
		Claims:  []backtest.Claim{{File: "a", Probability: 0.8}, {File: "b", Probability: 0.1}, {File: "c", Probability: 0.1}, {File: "d", Probability: 0.1}, {File: "e", Probability: 0.1}, {File: "f", Probability: 0.1}},
		Changed: []string{"a", "f", "y", "z"}, Tests: []string{"t", "y"}, ChangedTests: []string{"y", "z"},
	})
	// Nothing else changed: that counts against the claims, and not in recall.
	tally.Add(backtest.Outcome{Claims: []backtest.Claim{{File: "a", Probability: 0.8}, {File: "b", Probability: 0.1}}})
	s := tally.Scores()
	got := []float64{*s.RecallAt5, *s.RecallAt10, *s.TestRecallAt5, *s.ECE, *s.BrierSkill}
	// ECE is (|1.6-1| + |0.6-1|) / 8. The squared errors sum to 1.54, and a constant's to 1.5.
	if want := []float64{0.25, 0.5, 0.5, 0.125, -0.0267}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if want := (backtest.Bin{From: 0.8, To: 0.9, Claims: 2, Claimed: 0.8, Observed: 0.5}); len(s.Calibration) != 2 || s.Calibration[1] != want {
		t.Errorf("bins are %+v", s.Calibration)
	}
}

func TestSilenceIsNotWellCalibrated(t *testing.T) {
	var tally backtest.Tally
	tally.Add(backtest.Outcome{Changed: []string{"a"}})
	if s := tally.Scores(); s.ECE != nil || s.BrierSkill != nil || s.TestRecallAt5 != nil || *s.RecallAt5 != 0 {
		t.Errorf("got %+v", s)
	}
}

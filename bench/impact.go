package main

import (
	"bytes"
	"fmt"
	"time"
)

const (
	// processAdvantage is the least that `codegraph affected` may take, in `ana impact` processes.
	processAdvantage = 10
	// warmCalls is how many tool calls are timed, and how many pairs of git processes.
	warmCalls = 200
)

type impactCosts struct {
	process, peer cost
	call, git     time.Duration
	answerBytes   int
}

func compareImpact(s *session) error {
	printHeader("What a change to one file reaches", "Repository", "`ana impact`", "`codegraph affected`", "Ratio",
		"Warm `should_i_touch`", "`git rev-parse HEAD` twice", "Answer")
	for _, repo := range s.repositories() {
		c, err := measureImpact(s, repo)
		if err != nil {
			return err
		}
		peer, advantage := "-", "-"
		if c.peer.wall > 0 {
			factor := ratio(c.peer.wall, c.process.wall)
			peer, advantage = millis(c.peer.wall), times(factor)
			s.require(factor >= processAdvantage, "%s: `codegraph affected` takes %s our time, not %d×", repo.name, advantage, processAdvantage)
		}
		printRow(repo.name, millis(c.process.wall), peer, advantage, fineMillis(c.call), fineMillis(c.git), fmt.Sprintf("%d bytes", c.answerBytes))
		s.require(c.call <= c.git, "%s: a warm call takes %s, and git twice %s", repo.name, fineMillis(c.call), fineMillis(c.git))
	}
	return nil
}

func measureImpact(s *session, repo repository) (c impactCosts, err error) {
	dir, err := s.checkout(repo)
	if err != nil {
		return c, err
	}
	ana, err := s.ana()
	if err != nil {
		return c, err
	}
	// A scan cannot trust the times of files that were written a moment before, so answers would read them all.
	time.Sleep(2 * time.Second)
	if _, err := measure(nil, dir, ana, "scan", "--save"); err != nil {
		return c, err
	}
	if c.process, err = s.repeat(nil, dir, ana, "impact", repo.file); err != nil {
		return c, err
	}
	if err := c.measureWarm(dir, ana, repo.file); err != nil {
		return c, err
	}
	codegraph, err := s.codegraph()
	if err != nil || codegraph == "" {
		return c, err
	}
	if _, err := measure(nil, dir, codegraph, "init", "-y", "."); err != nil {
		return c, err
	}
	c.peer, err = s.repeat(nil, dir, codegraph, "affected", repo.file)
	return c, err
}

// measureWarm takes turns between a tool call and git, so that both see the same load.
func (c *impactCosts) measureWarm(dir, ana, file string) error {
	server, err := startServer(dir, ana)
	if err != nil {
		return err
	}
	defer server.stop()
	var calls, gits []time.Duration
	for range warmCalls {
		answer, took, err := server.ask("should_i_touch", file)
		if err != nil {
			return err
		}
		if !bytes.Contains(answer, []byte(`"probability"`)) {
			return fmt.Errorf("should_i_touch predicted nothing: %.300s", answer)
		}
		calls, c.answerBytes = append(calls, took), len(answer)
		var both time.Duration
		for range 2 {
			git, err := measure(nil, dir, "git", "rev-parse", "HEAD")
			if err != nil {
				return err
			}
			both += git.wall
		}
		gits = append(gits, both)
	}
	c.call, c.git = median(calls), median(gits)
	return nil
}

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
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
		fine := func(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
		printRow(repo.name, millis(c.process.wall), peer, advantage, fine(c.call), fine(c.git), fmt.Sprintf("%d bytes", c.answerBytes))
		s.require(c.call <= c.git, "%s: a warm call takes %s, and git twice %s", repo.name, fine(c.call), fine(c.git))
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
// A call is timed from the first byte sent to the last one received.
func (c *impactCosts) measureWarm(dir, ana, file string) error {
	server := command(dir, ana, "mcp")
	stdin, err := server.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	defer func() {
		stdin.Close()
		_ = server.Wait() // It has given every answer that was wanted.
	}()
	replies := bufio.NewReader(stdout)
	fmt.Fprintln(stdin, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`)
	if _, err := replies.ReadBytes('\n'); err != nil {
		return err
	}
	fmt.Fprintln(stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	var calls, gits []time.Duration
	for id := range warmCalls {
		start := time.Now()
		fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"should_i_touch","arguments":{"files":[%q]}}}`+"\n", id+1, file)
		line, err := replies.ReadBytes('\n')
		calls = append(calls, time.Since(start))
		var reply struct {
			Result struct{ StructuredContent json.RawMessage }
		}
		if err != nil || json.Unmarshal(line, &reply) != nil || !bytes.Contains(reply.Result.StructuredContent, []byte(`"probability"`)) {
			return fmt.Errorf("should_i_touch predicted nothing: %.300s", line)
		}
		c.answerBytes = len(reply.Result.StructuredContent)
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

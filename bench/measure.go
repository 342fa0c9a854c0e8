package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A cost is what one run of a program took.
type cost struct {
	wall time.Duration
	// cpu is user and system time, that of child processes included.
	cpu time.Duration
	// memory is the peak resident size of the largest process, in bytes. The
	// system never reports less than this program's own, so keep that small.
	memory int64
}

// fixedEnv keeps CodeGraph off the network, and builds ana as it is shipped.
var fixedEnv = []string{"DO_NOT_TRACK=1", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DOWNLOAD=1", "CGO_ENABLED=0"}

// command prepares a program to run in dir.
func command(dir string, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), fixedEnv...)
	return cmd
}

// measure runs a program to its end. stdout may be nil.
func measure(stdout io.Writer, dir string, argv ...string) (cost, error) {
	var stderr strings.Builder
	cmd := command(dir, argv...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", strings.Join(argv, " "), err, stderr.String())
	}
	state := cmd.ProcessState
	return cost{wall: time.Since(start), cpu: state.UserTime() + state.SystemTime(), memory: peakMemory(state)}, nil
}

// output runs a program for what it prints.
func output(dir string, argv ...string) (string, error) {
	var stdout strings.Builder
	_, err := measure(&stdout, dir, argv...)
	return stdout.String(), err
}

// A trial takes one measurement.
type trial func() (cost, error)

// process is the trial of running a program.
func process(dir string, argv ...string) trial {
	return func() (cost, error) { return measure(nil, dir, argv...) }
}

// after runs prepare, which is not measured, before each trial.
func (t trial) after(prepare func() error) trial {
	return func() (cost, error) {
		if err := prepare(); err != nil {
			return cost{}, err
		}
		return t()
	}
}

// inTurn runs the trials one after the other, for some rounds, so that a change
// in the machine's load falls on all alike. It returns the median figures of each.
func inTurn(rounds int, trials ...trial) ([]cost, error) {
	type samples struct {
		walls, cpus []time.Duration
		memories    []int64
	}
	all := make([]samples, len(trials))
	for range rounds {
		for i, run := range trials {
			c, err := run()
			if err != nil {
				return nil, err
			}
			all[i] = samples{append(all[i].walls, c.wall), append(all[i].cpus, c.cpu), append(all[i].memories, c.memory)}
		}
	}
	var medians []cost
	for _, s := range all {
		medians = append(medians, cost{wall: median(s.walls), cpu: median(s.cpus), memory: median(s.memories)})
	}
	return medians, nil
}

func median[T cmp.Ordered](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func ratio[T ~int64](a, b T) float64 { return float64(a) / float64(b) }

func millis(d time.Duration) string { return fmt.Sprintf("%d ms", d.Milliseconds()) }

func mebibytes(bytes int64) string { return fmt.Sprintf("%d MiB", bytes>>20) }

func times(factor float64) string { return fmt.Sprintf("%.1f×", factor) }

package cli_test

import (
	"strings"
	"testing"
)

func TestDiscoverAsATool(t *testing.T) {
	m := newWorld(t).newMachine()
	for flows, want := range map[string]string{
		"../flows/testdata/home.json": `"summary":"28 nodes, 2 tabs, 3 MQTT brokers. Findings: 2 critical`,
		"-":                           `"message":"a tool has no standard input"`,
	} {
		_, stdout, _ := m.serve(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"miakapp_discover","arguments":{"flows":"` + flows + `"}}}`)
		if !strings.Contains(stdout, want) || strings.Contains(stdout, "c00rd-fixture") {
			t.Errorf("%s: got %s", flows, stdout)
		}
	}
}

package mcptest

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/argv"
	"github.com/bifold/bifold/internal/schema"
)

// CheckParity runs both parity checks. Neither runs any of the commands.
func CheckParity(t testing.TB, server *bifold.Server) {
	t.Helper()
	CheckNoHiddenFlags(t, server)
	CheckNoRefusedArguments(t, server)
}

// CheckNoHiddenFlags fails the test if a tool's command accepts a flag that the
// tool neither offers nor withholds with a reason. Hidden and deprecated flags
// are never offered, so they too need a reason.
func CheckNoHiddenFlags(t testing.TB, server *bifold.Server) {
	t.Helper()
	for _, tool := range server.Tools {
		_, name, input := serveAlone(t, server, tool)
		cmd, _, _ := server.Root().Find(strings.Fields(tool.Command))
		for _, flag := range schema.Accepted(cmd) {
			reason := cmp.Or(tool.Withhold[flag.Name], server.Withhold[flag.Name])
			if input.Properties[argv.ArgumentName(flag.Name)] == nil && strings.TrimSpace(reason) == "" {
				t.Errorf("tool %s hides --%s: offer it, or give a reason in Withhold", name, flag.Name)
			}
		}
	}
}

// serveAlone serves one tool in process, on commands that parse and then do nothing.
func serveAlone(t testing.TB, server *bifold.Server, tool bifold.Tool) (client *Client, name string, input *jsonschema.Schema) {
	t.Helper()
	client = Connect(t, &bifold.Server{
		Root:     inertCopies(server.Root),
		Tools:    []bifold.Tool{tool},
		Withhold: server.Withhold,
	})
	listed := client.Tools()[0]
	encoded, err := json.Marshal(listed.InputSchema)
	if err == nil {
		err = json.Unmarshal(encoded, &input)
	}
	if err != nil {
		t.Fatalf("the schema of %s: %v", listed.Name, err)
	}
	return client, listed.Name, input
}

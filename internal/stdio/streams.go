package stdio

import (
	"io"
	"os"
)

// Streams are the process's original stdin and stdout, which only the protocol may use.
type Streams struct{ In, Out *os.File }

// IsProcessOutput reports whether out is the process's own stdout.
func IsProcessOutput(out io.Writer) bool {
	return out == io.Writer(os.Stdout) //nolint:forbidigo // this package is the one that takes stdout over
}

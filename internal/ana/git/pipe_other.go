//go:build !linux

package git

import "os"

// logPause is nothing where a pipe is too small to gather much.
const logPause = 0

func newPipe() (reader, writer *os.File, err error) { return os.Pipe() }

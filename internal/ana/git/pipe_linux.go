package git

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// logPause is short enough that git does not fill even a pipe of the default size.
const logPause = 3 * time.Millisecond

// newPipe returns a roomy pipe, so that git runs on while every core is parsing.
// Unlike one from os.Pipe, it does not wake Go's poller at each write.
func newPipe() (reader, writer *os.File, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, os.NewSyscallError("pipe2", err)
	}
	_, _ = unix.FcntlInt(uintptr(ends[0]), unix.F_SETPIPE_SZ, 1<<20) // The default size works too.
	return os.NewFile(uintptr(ends[0]), "|0"), os.NewFile(uintptr(ends[1]), "|1"), nil
}

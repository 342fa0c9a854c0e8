//go:build unix

package stdio

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// TakeOver keeps stdin and stdout for the protocol. From then on the rest of the
// process, C code and children included, reads nothing and prints to stderr.
func TakeOver() (*Streams, error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	in, err := replace(unix.Stdin, int(null.Fd()))
	if err != nil {
		return nil, err
	}
	out, err := replace(unix.Stdout, unix.Stderr)
	return &Streams{In: in, Out: out}, err
}

// replace points descriptor at substitute, and returns what it pointed at before.
func replace(descriptor, substitute int) (*os.File, error) {
	original, err := unix.FcntlInt(uintptr(descriptor), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(original), "mcp"), unix.Dup2(substitute, descriptor)
}

// OnHangUp waits until nobody can read Out, then calls gone. The end of In does
// not tell that the client died: it may just have no more to ask.
func (s *Streams) OnHangUp(gone func()) {
	watched := []unix.PollFd{{Fd: int32(s.Out.Fd())}}
	for {
		if _, err := unix.Poll(watched, -1); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	if watched[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
		gone()
	}
}

package stdio

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// TakeOver keeps stdin and stdout for the protocol. From then on the rest of the
// process reads nothing and prints to stderr.
func TakeOver() (*Streams, error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	streams := &Streams{In: os.Stdin, Out: os.Stdout}
	os.Stdin, os.Stdout = null, os.Stderr
	return streams, errors.Join(
		windows.SetStdHandle(windows.STD_INPUT_HANDLE, windows.Handle(null.Fd())),
		windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Handle(os.Stderr.Fd())))
}

// OnHangUp does nothing: on Windows a dead client shows at the next write.
func (*Streams) OnHangUp(func()) {}

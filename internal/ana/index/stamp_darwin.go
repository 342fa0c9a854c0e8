package index

import (
	"io/fs"
	"syscall"
)

// changeTime catches a write whose modification time was set back, as cp -p and tar do.
func changeTime(info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ctimespec.Nano()
	}
	return 0
}

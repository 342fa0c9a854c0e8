//go:build unix

package contexts

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

func checkPrivate(info fs.FileInfo, forbidden fs.FileMode) error {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Getuid() {
		return errors.New("another account owns it")
	}
	if info.Mode()&forbidden != 0 {
		return fmt.Errorf("its mode %04o lets other accounts in", info.Mode().Perm())
	}
	return nil
}

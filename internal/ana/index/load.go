package index

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/bifold/bifold/internal/ana/project"
)

// StoredAt is where a project keeps its index.
const StoredAt = project.IndexDir + "/index.bin"

// MaxStoredSize bounds each file under .ana/index/. An index is about as large
// as the text that it covers.
const MaxStoredSize = 768 << 20

// ErrNoIndex reports a project that has not been scanned.
var ErrNoIndex = errors.New("there is no index")

// Load returns a project's index, and keeps it in memory until a scan replaces
// it. Whatever the error, the remedy is to scan.
func Load(root *project.Root) (*Index, error) {
	x, err := project.Cached(root, StoredAt, MaxStoredSize, Decode)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrNoIndex
	case err != nil:
		return nil, fmt.Errorf("the index cannot be used: %w", err)
	}
	return x, nil
}

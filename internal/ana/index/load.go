package index

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/cespare/xxhash/v2"

	"github.com/bifold/bifold/internal/ana/project"
)

// StoredAt is where a project keeps its index.
const StoredAt = project.IndexDir + "/index.bin"

// MaxStoredSize bounds each file under .ana/index/. An index is about as large
// as the text that it covers.
const MaxStoredSize = 768 << 20

// A file above checkedFirstSize must pass its checksum before it is given memory.
const checkedFirstSize = 128 << 20

// ErrNoIndex reports a project that has not been scanned.
var ErrNoIndex = errors.New("there is no index")

// Load returns a project's index, and keeps it in memory until a scan replaces
// it. Whatever the error, the remedy is to scan.
func Load(root *project.Root) (*Index, error) {
	x, err := project.CachedLoad(root, StoredAt, func() (*Index, error) { return Read(root) })
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrNoIndex
	case err != nil:
		return nil, fmt.Errorf("the index cannot be used: %w", err)
	}
	return x, nil
}

// Read returns a project's index from the disk.
func Read(root *project.Root) (*Index, error) {
	data, err := ReadPacked(root, StoredAt)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// ReadPacked returns a file under .ana/index/, for Unpack.
func ReadPacked(root *project.Root, name string) ([]byte, error) {
	if info, err := root.Stat(name); err == nil && info.Size() > checkedFirstSize && info.Size() <= MaxStoredSize {
		if err := checkOnDisk(root, name); err != nil {
			return nil, err
		}
	}
	return root.Read(name, MaxStoredSize)
}

func checkOnDisk(root *project.Root, name string) error {
	dir, err := root.Open()
	if err != nil {
		return err
	}
	defer dir.Close()
	file, err := dir.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	header, sum := make([]byte, len(magic)+wordSize), xxhash.New()
	if _, err := io.ReadFull(file, header); err != nil || string(header[:len(magic)]) != magic {
		return ErrDamaged
	}
	if _, err := io.Copy(sum, file); err != nil || sum.Sum64() != binary.LittleEndian.Uint64(header[len(magic):]) {
		return ErrDamaged
	}
	return nil
}

package project

import (
	"io/fs"
	"os"
	"sync"
)

// cache holds one *cached[T] per cacheKey[T]. It is global because a server
// builds everything else afresh for each call.
var cache sync.Map

type cacheKey[T any] struct{ dir, name string }

type cached[T any] struct {
	mu    sync.Mutex
	info  fs.FileInfo
	value T
}

// Cached decodes a file of at most limit bytes, and keeps the result until the
// file changes. Callers share the value, so they must not modify it. A missing
// file gives an error that matches fs.ErrNotExist; no error is remembered.
func Cached[T any](root *Root, name string, limit int64, decode func([]byte) (T, error)) (T, error) {
	return CachedLoad(root, name, func() (value T, err error) {
		data, err := root.Read(name, limit)
		if err != nil {
			return value, err
		}
		return decode(data)
	})
}

// CachedLoad is Cached for a caller that reads the file itself.
func CachedLoad[T any](root *Root, name string, load func() (T, error)) (T, error) {
	slot, _ := cache.LoadOrStore(cacheKey[T]{root.Dir, name}, &cached[T]{})
	entry := slot.(*cached[T])
	entry.mu.Lock()
	defer entry.mu.Unlock()

	// Stat comes first: if the file changes before the read, the next call reloads.
	info, err := root.Stat(name)
	if err == nil && entry.info != nil && Unchanged(entry.info, info) {
		return entry.value, nil
	}
	var none T
	entry.info, entry.value = nil, none
	if err != nil {
		return none, err
	}
	value, err := load()
	if err != nil {
		return none, err
	}
	entry.info, entry.value = info, value
	return value, nil
}

// Unchanged reports whether two looks at a file found the same one, with the same size and time.
func Unchanged(before, after fs.FileInfo) bool {
	return os.SameFile(before, after) && before.Size() == after.Size() && before.ModTime().Equal(after.ModTime())
}

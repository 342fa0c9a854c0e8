// Package survey presents a repository to the code that works out its stack
// and house style: which files it has, and what its manifests say.
package survey

// File is one file of the repository that the scan did not skip.
type File struct {
	Path      string // from the root, with slashes
	Test      bool
	Generated bool
	// Tally is what conventions.Tally returned for the file, if anything.
	Tally []byte
}

// Tree is a repository's files. It is not safe for concurrent use.
type Tree struct {
	Name  string // of the root folder
	Files []File

	read  func(path string) ([]byte, error)
	paths map[string]bool
}

// New returns the tree of the given files, which must be sorted by path and
// include manifests, dot files and lock files, however large. read returns a
// file's bytes, and is called only for manifests and tools' configuration.
func New(name string, files []File, read func(path string) ([]byte, error)) *Tree {
	paths := make(map[string]bool, len(files))
	for _, f := range files {
		paths[f.Path] = true
	}
	return &Tree{Name: name, Files: files, read: read, paths: paths}
}

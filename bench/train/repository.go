package main

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/bifold/bifold/internal/ana/backtest"
	"github.com/bifold/bifold/internal/ana/git"
	"github.com/bifold/bifold/internal/ana/index"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/safefile"
)

const (
	scoredCommits  = 500
	commitsPerScan = 100
	// maxNewFiles is how many of the files that a commit added are read.
	maxNewFiles = 2
)

// A repository is a clone's recent commits, with the scans that precede them.
type repository struct {
	name string
	recording
	indexes []*index.Index // one for each block
}

// A recording is what is slow to get from git. Features are not part of it, so
// that trying a new one needs no new scan.
type recording struct {
	Blocks []backtest.Block
	Scans  [][]byte
	// Texts holds the content of added files, by object name.
	Texts map[string][]byte
}

func (s settings) load(ctx context.Context, list string, commits int) ([]*repository, error) {
	text, err := os.ReadFile(list)
	if err != nil {
		return nil, err
	}
	var repos []*repository
	for line := range strings.Lines(string(safefile.Text(text))) {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		if len(fields) != 3 {
			return nil, fmt.Errorf("%s: %q is not a folder, a name and a commit", list, strings.TrimSpace(line))
		}
		repo := &repository{name: fields[0]}
		opts := backtest.Options{Head: fields[2], Commits: commits, Scans: max(1, commits/commitsPerScan), CodeOnly: true}
		if err := s.open(ctx, repo, opts); err != nil {
			return nil, fmt.Errorf("%s (%s): %w", filepath.Join(s.clones, repo.name), fields[1], err)
		}
		repos = append(repos, repo)
	}
	return repos, nil
}

func (s settings) open(ctx context.Context, repo *repository, opts backtest.Options) error {
	cached := filepath.Join(s.cache, fmt.Sprintf("%s-%s-%d.gob", repo.name, opts.Head, opts.Commits))
	if data, err := os.ReadFile(cached); s.cache == "" || err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&repo.recording) != nil {
		log.Printf("scanning %s", repo.name)
		if repo.recording, err = record(ctx, filepath.Join(s.clones, repo.name), opts); err != nil {
			return err
		}
		if s.cache != "" {
			if err := repo.store(cached); err != nil {
				return err
			}
		}
	}
	for _, scan := range repo.Scans {
		ix, err := index.Decode(scan)
		if err != nil {
			return err
		}
		repo.indexes = append(repo.indexes, ix)
	}
	return nil
}

func (r *recording) store(path string) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(r); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return safefile.Write(path, data.Bytes(), 0o644)
}

func record(ctx context.Context, dir string, opts backtest.Options) (recording, error) {
	r := recording{Texts: map[string][]byte{}}
	root, err := project.At(dir)
	if err != nil {
		return r, err
	}
	clone, err := git.Open(root.Dir)
	if err != nil {
		return r, err
	}
	if r.Blocks, err = backtest.Plan(ctx, clone, opts); err != nil {
		return r, err
	}
	blobs := clone.Blobs()
	defer blobs.Close()
	err = backtest.EachScan(ctx, root, r.Blocks, func(i int, ix *index.Index) error {
		r.Scans = append(r.Scans, ix.Encode())
		for _, change := range r.Blocks[i].Changes {
			for _, added := range change.Added[:min(len(change.Added), maxNewFiles)] {
				// A file that is absent or too large is one that a scan would not read either.
				if text, err := blobs.Read(ctx, added.Object, index.MaxFileSize); err == nil {
					r.Texts[added.Object] = text
				}
			}
		}
		return nil
	})
	return r, err
}

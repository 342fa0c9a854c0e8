package record

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/ana/git"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/proof"
	"github.com/bifold/bifold/internal/safefile"
)

// MergeFiles is a git merge driver: it leaves the result in the file ours.
func MergeFiles(base, ours, theirs string) (*Merged, error) {
	var texts [3][]byte
	for i, file := range []string{base, ours, theirs} {
		var err error
		if texts[i], err = safefile.Read(file, proof.MaxChainBytes); err != nil {
			return nil, &bifold.Error{Kind: project.KindNotFound, Err: err, Remedy: "Name three versions of a chain, as git's %O %A %B do."}
		}
	}
	merged, err := merge(sides{texts[0], texts[1], texts[2]})
	if err != nil {
		return nil, err
	}
	return merged, safefile.Write(ours, []byte(merged.text), 0o644)
}

// Resolve merges a chain that git left in conflict. Marking it resolved is left to the user.
func Resolve(ctx context.Context, root *project.Root) (*Merged, error) {
	nothingToMerge := &bifold.Error{
		Kind: project.KindNotFound, Message: project.ChainFile + " has no merge conflict",
		Remedy: "Run this when a merge, rebase or cherry-pick stops at that file.",
	}
	if !root.Exists(project.ChainFile) {
		return nil, nothingToMerge
	}
	unlock, err := root.Lock(ctx, chainLock)
	if err != nil {
		return nil, err
	}
	defer unlock()
	onDisk, err := root.Read(project.ChainFile, proof.MaxChainBytes)
	if err != nil {
		return nil, proof.Unreadable(err)
	}
	texts, staged, err := stagedSides(ctx, root)
	if err != nil {
		return nil, err
	}
	present, damage := proof.Parse(project.ChainFile, onDisk)
	switch {
	case staged && damage == nil:
		// It was resolved already, and may have gained records since. If that was
		// by taking one side, the other's records are still to be brought in.
		restored, err := merge(sides{texts.base, onDisk, texts.ours})
		if err != nil {
			return nil, err
		}
		texts.ours = []byte(restored.text)
	case staged:
	case damage == nil:
		return nil, nothingToMerge
	default:
		if texts = markedSides(onDisk); bytes.Equal(texts.ours, onDisk) {
			return nil, damage
		}
	}
	merged, err := merge(texts)
	if err != nil {
		return nil, err
	}
	if present != nil {
		merged.countFrom(present)
	}
	return merged, writeChain(root, merged.text)
}

// stagedSides reads the versions that git keeps of a file in conflict.
func stagedSides(ctx context.Context, root *project.Root) (texts sides, found bool, err error) {
	repo, err := git.Open(root.Dir)
	if errors.Is(err, git.ErrNotRepository) {
		return texts, false, nil
	}
	if err != nil {
		return texts, false, err
	}
	objects, err := repo.Unmerged(ctx, project.ChainFile)
	if err != nil {
		return texts, false, err
	}
	blobs := repo.Blobs()
	defer blobs.Close()
	for i, text := range []*[]byte{&texts.base, &texts.ours, &texts.theirs} {
		if objects[i] == "" {
			continue
		}
		if *text, err = blobs.Read(ctx, objects[i], proof.MaxChainBytes); err != nil {
			return texts, false, fmt.Errorf("reading a side of %s: %w", project.ChainFile, err)
		}
		found = true
	}
	return texts, found, nil
}

// markedSides recovers the two sides from the markers of a conflict that was
// staged or committed as it was. No line of JSON can start like a marker.
func markedSides(text []byte) sides {
	var texts sides
	inOurs, inTheirs := true, true
	for line := range bytes.Lines(text) {
		switch marker := string(line[:min(len(line), len(proof.ConflictMarker))]); marker {
		case proof.ConflictMarker, "|||||||", "=======", ">>>>>>>":
			inOurs, inTheirs = marker[0] == '<' || marker[0] == '>', marker[0] == '=' || marker[0] == '>'
			continue
		}
		if inOurs {
			texts.ours = append(texts.ours, line...)
		}
		if inTheirs {
			texts.theirs = append(texts.theirs, line...)
		}
	}
	return texts
}

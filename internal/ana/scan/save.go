package scan

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"golang.org/x/sync/errgroup"

	"github.com/bifold/bifold/internal/ana/index"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/scanfile"
	"github.com/bifold/bifold/internal/safefile"
)

// maxJSONSize bounds the scan.json and ana.json that a scan updates.
const maxJSONSize = 64 << 20

// Save scans and stores the result under .ana/. Scans of one root take turns;
// readers never wait, and see each file either old or new.
func Save(ctx context.Context, root *project.Root, opts Options) (*Result, error) {
	unlock, err := root.Lock(ctx, "scan")
	if err != nil {
		return nil, err
	}
	defer unlock()
	removeLeftovers(root)
	s := newScanner(root, opts)
	result, err := s.run(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.saveIndex(result); err != nil {
		return nil, err
	}
	if opts.IndexOnly {
		return result, nil
	}
	if err := s.saveScanFile(result.Scan); err != nil {
		return nil, err
	}
	err = s.saveScanTime(result.Index.ScannedAt)
	result.Warnings = s.warnings
	return result, err
}

// JSON returns the scan.json that Save would write.
func (r *Result) JSON(root *project.Root) ([]byte, error) {
	previous, _ := root.Read(project.ScanFile, maxJSONSize) // With no usable one there is nothing to keep.
	return scanfile.Encode(r.Scan, safefile.Text(previous))
}

// removeLeftovers deletes the temporary files of a scan that was killed. The lock shows that none is in use.
func removeLeftovers(root *project.Root) {
	dir, err := root.Open()
	if err != nil {
		return
	}
	defer dir.Close()
	for _, pattern := range []string{project.IndexDir + "/.tmp-*.bin*", project.AnaDir + "/.tmp-scan.json*"} {
		leftovers, _ := fs.Glob(dir.FS(), pattern) // The patterns are well formed.
		for _, name := range leftovers {
			_ = dir.Remove(name) // One that stays only takes up space.
		}
	}
}

func (s *scanner) saveIndex(result *Result) error {
	// What a Base remembers may never have been saved.
	onDisk := s.previous
	if s.Base != nil {
		onDisk = memory{}
	}
	var writes errgroup.Group
	writes.Go(func() error { return s.root.Write(index.StoredAt, result.Index.Encode()) })
	if onDisk.parsed == nil || !sameContents(onDisk.parsed, result.memory.parsed) {
		writes.Go(func() error { return saveCache(s.root, parsedFile, result.memory.parsed) })
	}
	if onDisk.log != result.memory.log {
		writes.Go(func() error { return saveCache(s.root, historyFile, result.memory.log) })
	}
	return writes.Wait()
}

func (s *scanner) saveScanFile(scan *scanfile.Scan) error {
	previous, err := s.root.Read(project.ScanFile, maxJSONSize)
	previous = safefile.Text(previous)
	if !errors.Is(err, fs.ErrNotExist) && !json.Valid(previous) {
		s.warnf("%s was not valid JSON, so it was replaced and none of its other sections were kept.", project.ScanFile)
	}
	data, err := scanfile.Encode(scan, previous)
	if err != nil {
		return err
	}
	return s.root.Write(project.ScanFile, data)
}

// saveScanTime updates lastScanAt, without which Anatomia calls the scan stale.
// Every other byte of the settings stays as the user left it.
func (s *scanner) saveScanTime(scannedAt string) error {
	const key = "lastScanAt"
	settings, err := s.root.Read(project.SettingsFile, maxJSONSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if settings = safefile.Text(settings); !json.Valid(settings) || !gjson.ParseBytes(settings).IsObject() {
		s.warnf("%s is not a JSON object, so its %s was not updated.", project.SettingsFile, key)
		return nil
	}
	updated, err := sjson.SetBytes(settings, key, scannedAt)
	if err != nil {
		return err
	}
	if !gjson.GetBytes(settings, key).Exists() {
		// A key that is added needs a line of its own.
		var indented bytes.Buffer
		if err := json.Indent(&indented, updated, "", "  "); err != nil {
			return err
		}
		updated = append(bytes.TrimSpace(indented.Bytes()), '\n')
	}
	return s.root.Write(project.SettingsFile, updated)
}

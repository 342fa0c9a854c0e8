package project

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/bifold/bifold/internal/miakapp/artifact"
	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/miakapp/release"
	"github.com/bifold/bifold/internal/safefile"
)

// Build is an artifact that a control plane would accept.
type Build struct {
	release.Tuple
	// Path is the artifact's absolute path.
	Path   string `json:"artifact"`
	Tokens int    `json:"tokens"`
}

// Check verifies, offline, all that a control plane would of the project's build.
// It may add to the project's warnings.
func (p *Project) Check() (*Build, error) {
	if p.Entry != "" {
		if info, err := os.Stat(p.path(p.Entry)); err != nil || info.IsDir() {
			return nil, failure.Project.Errorf("Create it, or correct coordinator.entry in "+FileName+".",
				"the coordinator's entry %s is not a file", p.path(p.Entry))
		}
	}
	script, err := p.ReadArtifact()
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(script, []byte(standInMark)) {
		p.Warnings = append(p.Warnings, "the artifact is still the stand-in that init wrote, which shows only the home's name")
	}
	report := artifact.Check(script)
	build := &Build{
		Tuple: release.Tuple{Release: p.Release, ABI: p.ABI, SHA256: report.SHA256, Size: report.Size, Requires: p.Requires},
		Path:  p.path(p.Artifact), Tokens: report.Tokens,
	}
	if err := artifactFailure(build.Path, script, report); err != nil {
		return nil, err
	}
	request, err := json.Marshal(build.Tuple)
	if err != nil {
		return nil, err
	}
	if len(request) > maxRequestBytes {
		return nil, failure.Project.Errorf("Require less: a prefix such as climate.* stands for every name under it.",
			"the requirements make a request of %d bytes, and a control plane takes %d", len(request), maxRequestBytes)
	}
	return build, nil
}

// artifactFailure adds one rule to the control plane's. A bundler that inlines
// the environment can put a Home Key in the artifact, which anyone may download.
func artifactFailure(path string, script []byte, report artifact.Report) error {
	remedy := "Correct the source, and bundle it as one classic script (--format=iife) without a source map."
	if at := ident.FindKey(script); at >= 0 {
		fault := artifact.Fault{Kind: "home_key", Message: "this is a Home Key, and a published artifact is public"}
		fault.Line, fault.Column = safefile.Position(script, int64(at))
		report.Faults, report.FaultsTotal = append(report.Faults, fault), report.FaultsTotal+1
		remedy = "Keep the key out of the build. If this file was shared, have the owner revoke the key."
	}
	if report.FaultsTotal == 0 {
		return nil
	}
	for i, fault := range report.Faults {
		report.Faults[i].Message = ident.Redact(fault.Message)
	}
	return listFaults(failure.Artifact, remedy, path, report.Faults, report.FaultsTotal)
}

// ReadArtifact returns the artifact's bytes as they are now.
func (p *Project) ReadArtifact() ([]byte, error) {
	script, err := readIn(p.Dir, p.Artifact, artifact.MaxSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, failure.Artifact.Errorf("Build the app first, or correct `artifact` in "+FileName+".", "there is no artifact at %s", p.path(p.Artifact))
	case errors.Is(err, safefile.ErrTooLarge):
		return nil, failure.Artifact.Errorf("Minify it, or drop a dependency.", "%s has more than %d bytes", p.path(p.Artifact), artifact.MaxSize)
	case err != nil:
		return nil, failure.Artifact.Errorf("Make it a plain file inside the project; a link may not lead outside.", "cannot read the artifact: %w", err)
	}
	return script, nil
}

func (p *Project) path(name string) string { return filepath.Join(p.Dir, filepath.FromSlash(name)) }

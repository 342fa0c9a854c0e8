// Package report writes one HTML page that shows what .ana/ knows. The page
// holds its own data, style and script, and requests nothing.
package report

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/bifold/bifold/internal/ana/answer"
	"github.com/bifold/bifold/internal/ana/index"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/proof"
	"github.com/bifold/bifold/internal/ana/provenance"
	"github.com/bifold/bifold/internal/ana/scanfile"
)

// Report is what the page shows. Its JSON is for the page's own script, which
// declares the same types in web/data.js; it is not a stored format.
type Report struct {
	Project   string   `json:"project"`
	Stack     []string `json:"stack"`
	ScannedAt string   `json:"scannedAt"`
	Head      string   `json:"head"`
	Commits   int      `json:"commits"`
	// Files are sorted by path, and name each other by position.
	Files []File `json:"files"`
	// Texts holds each reason, command and style once. Files name them by position.
	Texts    []string         `json:"texts"`
	Cycles   []Cycle          `json:"cycles"`
	Findings []proof.Remark   `json:"findings"`
	Proofs   []Proof          `json:"proofs"`
	Warnings []answer.Warning `json:"warnings"`
}

// Cycle is a set of files that all reach each other, with one shortest loop among them.
type Cycle struct {
	Files []index.FileID `json:"files"`
	Loop  []index.FileID `json:"loop"`
}

// Proof is one entry of the chain.
type Proof struct {
	Slug       string           `json:"slug"`
	Feature    string           `json:"feature"`
	Result     string           `json:"result"`
	At         string           `json:"at"`
	Satisfied  int              `json:"satisfied"`
	Assertions int              `json:"assertions"`
	Files      int              `json:"files"`
	Provenance provenance.Stamp `json:"provenance"`
}

// Build gathers the report from the saved scan and the proof chain. With only
// one of them, it shows that one and warns of the other.
func Build(ctx context.Context, root *project.Root) (*Report, error) {
	if !root.HasAna() {
		return nil, root.NoProject()
	}
	scan, err := scanfile.Load(root)
	if err != nil && !errors.Is(err, scanfile.ErrMissing) {
		return nil, err
	}
	chain, err := proof.Load(root)
	if err != nil {
		return nil, err
	}
	r := &Report{Project: filepath.Base(root.Dir), Findings: chain.Remarks(ctx, proof.Filter{}), Proofs: proofsOf(chain)}
	if scan != nil {
		r.describe(scan)
	}
	if x, unusable := index.Load(root); unusable != nil {
		r.warn(answer.Warning{Code: "no_index", Message: "There is no usable index, so there is no map and no file to look up. Run `ana scan --save`."})
	} else if err := r.addFiles(ctx, root, x); err != nil {
		return nil, err
	}
	return r, ctx.Err()
}

func (r *Report) describe(scan *scanfile.Scan) {
	s := scan.Stack
	r.Project, r.ScannedAt, r.Head = cmp.Or(scan.Overview.Project, r.Project), scan.Overview.ScannedAt, string(scan.Git.Head)
	names := append([]string{string(s.Language), string(s.Framework), string(s.Workspace)}, s.Testing...)
	r.Stack = slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// warn keeps the first warning of each kind.
func (r *Report) warn(warnings ...answer.Warning) {
	for _, warning := range warnings {
		if !slices.ContainsFunc(r.Warnings, func(w answer.Warning) bool { return w.Code == warning.Code }) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

func proofsOf(chain *proof.Chain) []Proof {
	var proofs []Proof
	for _, entry := range chain.Entries {
		p := Proof{
			Slug: entry.Slug, Feature: entry.Feature, Result: entry.Result, At: entry.CompletedAt,
			Files: len(entry.Files), Provenance: entry.Stamp(),
		}
		for _, assertion := range entry.Assertions() {
			if p.Assertions++; assertion.Status == proof.Satisfied {
				p.Satisfied++
			}
		}
		proofs = append(proofs, p)
	}
	return proofs
}

package record

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/proof"
	"github.com/bifold/bifold/internal/ana/provenance"
	"github.com/bifold/bifold/internal/safefile"
)

// SignersFile is the project's own list of allowed signers, in ssh-keygen's format.
const SignersFile = ".ana/allowed_signers"

const maxSignersBytes = 4 << 20

// Trust says which signatures a check accepts.
type Trust struct {
	// AllowedSigners is the path of the list. SignersFile is used without one, if it exists.
	AllowedSigners string
	// RequireSigned makes a sealed record without a signature a problem.
	RequireSigned bool
}

// Checked is the state of every seal in a chain.
type Checked struct {
	OK      bool                    `json:"ok"`
	Records int                     `json:"records"`
	Seals   map[provenance.Seal]int `json:"seals"`
	// Signers counts signed records by principal. It is null where there was no list to check them against.
	Signers  map[string]int  `json:"signers"`
	Problems []proof.Problem `json:"problems"`
}

// Check finds the records that were edited, lost a parent or were signed by a key that is not allowed.
func Check(ctx context.Context, root *project.Root, trust Trust) (*Checked, error) {
	chain, err := proof.Load(root)
	if err != nil {
		return nil, err
	}
	allowed, err := trust.open(root)
	if err != nil {
		return nil, err
	}
	checked := &Checked{Seals: map[provenance.Seal]int{}, Problems: chain.Problems()}
	if allowed != nil {
		defer allowed.close()
		checked.Signers = map[string]int{}
	}
	for _, record := range chain.Records() {
		state := record.SealState()
		checked.Records++
		checked.Seals[state]++
		switch {
		case state == provenance.SealValid && trust.RequireSigned:
			checked.Problems = append(checked.Problems, proof.Problem{Record: record.Name(), Code: "unsigned", Message: "it has no signature"})
		case state == provenance.SealSigned && allowed != nil:
			if err := checked.addSigner(ctx, allowed, record); err != nil {
				return nil, err
			}
		}
	}
	checked.OK = len(checked.Problems) == 0
	return checked, nil
}

func (c *Checked) addSigner(ctx context.Context, allowed *signers, record *proof.Record) error {
	principal, err := allowed.principal(ctx, record)
	switch {
	case err != nil:
		return &bifold.Error{Kind: KindSigning, Err: err, Remedy: "Checking signers needs ssh-keygen from OpenSSH 8.9 or later."}
	case principal == "":
		message := fmt.Sprintf("its key, %s, is not among the allowed signers", record.Signer())
		c.Problems = append(c.Problems, proof.Problem{Record: record.Name(), Code: "unknown_signer", Message: message})
	default:
		c.Signers[principal]++
	}
	return nil
}

// open returns nil where there is no list and none is needed.
func (t Trust) open(root *project.Root) (*signers, error) {
	var list []byte
	var err error
	if t.AllowedSigners != "" {
		list, err = safefile.Read(t.AllowedSigners, maxSignersBytes)
	} else if list, err = root.Read(SignersFile, maxSignersBytes); errors.Is(err, fs.ErrNotExist) && !t.RequireSigned {
		return nil, nil
	}
	if err != nil {
		return nil, &bifold.Error{
			Kind: KindSigning, Err: err, Message: fmt.Sprintf("cannot read the allowed signers: %v", err),
			Remedy: "List them in " + SignersFile + ", one `NAME PUBLIC-KEY` a line, or name such a file with --allowed-signers.",
		}
	}
	return openSigners(list)
}

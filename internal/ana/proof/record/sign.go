package record

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/ana/proof"
	"github.com/bifold/bifold/internal/safefile"
)

// checkKey fails before the tests run, and not after them.
func checkKey(key string) error {
	if key == "" {
		return nil
	}
	_, err := os.Stat(key)
	if err == nil {
		_, err = exec.LookPath("ssh-keygen")
	}
	return signingFailure(err)
}

// sign leaves the key to ssh-keygen, which knows agents, passphrases and hardware keys.
func sign(ctx context.Context, key, hash string) (string, error) {
	signature, err := sshKeygen(ctx, hash, "sign", "-n", proof.SignatureNamespace, "-f", key)
	return strings.ReplaceAll(signature, "\r\n", "\n"), signingFailure(err)
}

func signingFailure(err error) error {
	if err == nil {
		return nil
	}
	return &bifold.Error{
		Kind: KindSigning, Err: err, Message: fmt.Sprintf("cannot sign: %v", err),
		Remedy: "Nothing was written. Give --sign a private SSH key, or a public one that ssh-agent holds. It needs ssh-keygen from OpenSSH 8.2 or later.",
	}
}

// errRefused is ssh-keygen having run and said no.
var errRefused = errors.New("ssh-keygen")

func sshKeygen(ctx context.Context, message string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "ssh-keygen", append([]string{"-Y"}, args...)...)
	cmd.Stdin = strings.NewReader(message)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = cmp.Or(ctx.Err(), fmt.Errorf("%w: %s", errRefused, bytes.TrimSpace(exit.Stderr)))
	}
	return string(out), err
}

// signers asks ssh-keygen whom an allowed-signers file takes a signature to be from.
type signers struct{ dir string }

// openSigners copies the list to where ssh-keygen can read it, without the byte
// order mark and carriage returns that it would take for parts of names.
func openSigners(list []byte) (*signers, error) {
	dir, err := os.MkdirTemp("", "ana-signers-")
	if err != nil {
		return nil, err
	}
	s := &signers{dir}
	if err := os.WriteFile(s.file("allowed"), bytes.ReplaceAll(safefile.Text(list), []byte("\r"), nil), 0o600); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *signers) file(name string) string { return filepath.Join(s.dir, name) }

func (s *signers) close() { _ = os.RemoveAll(s.dir) }

// principal is "" for a key that is not allowed. As in git, a key is judged at
// the record's own time, so that retiring it does not void what it signed.
func (s *signers) principal(ctx context.Context, record *proof.Record) (string, error) {
	if err := os.WriteFile(s.file("signature"), []byte(record.Signature), 0o600); err != nil {
		return "", err
	}
	common := []string{"-f", s.file("allowed"), "-s", s.file("signature")}
	if at, err := time.Parse(time.RFC3339, cmp.Or(record.JSON.Get("completed_at").Str, record.JSON.Get("at").Str)); err == nil {
		common = append(common, "-Overify-time="+at.Local().Format("20060102150405"))
	}
	found, err := sshKeygen(ctx, "", append([]string{"find-principals"}, common...)...)
	for line := range strings.Lines(found) {
		principal := strings.TrimSpace(line)
		if _, err = sshKeygen(ctx, record.Hash, append([]string{"verify", "-n", proof.SignatureNamespace, "-I", principal}, common...)...); err == nil {
			return principal, nil
		}
	}
	if errors.Is(err, errRefused) {
		return "", nil
	}
	return "", err
}

package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
)

// Why Blobs.Read may have nothing to return.
var (
	ErrBlobAbsent   = errors.New("the clone lacks this content")
	ErrBlobTooLarge = errors.New("the content is over the size limit")
)

// Blobs reads file contents through one git process, which starts with the
// first Read. It is safe for concurrent use.
type Blobs struct {
	repo  *Repo
	mu    sync.Mutex
	proc  *process
	stdin io.WriteCloser
}

// Blobs returns a reader of the repository's contents. The caller closes it.
func (r *Repo) Blobs() *Blobs { return &Blobs{repo: r} }

// Read returns the content of an object, which is a full hash, exactly as it is
// stored: no filter runs.
func (b *Blobs) Read(ctx context.Context, object string, limit int) ([]byte, error) {
	if !IsHash(object) {
		return nil, fmt.Errorf("%.100q is not an object name", object)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.start(ctx); err != nil {
		return nil, err
	}
	_, err := io.WriteString(b.stdin, object+"\n")
	var data []byte
	if err == nil {
		data, err = readBlob(b.proc.stdout, limit)
	}
	if err == nil || errors.Is(err, ErrBlobAbsent) {
		return data, err
	}
	// Starting git again costs less than reading past a huge object.
	b.stop()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if errors.Is(err, io.EOF) {
		// Some versions of git die on an object that a promisor remote owes them.
		return nil, ErrBlobAbsent
	}
	return nil, err
}

// Close ends the git process.
func (b *Blobs) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stop()
}

func (b *Blobs) start(ctx context.Context) error {
	if b.proc != nil {
		return nil
	}
	proc, err := b.repo.command(ctx, []string{"cat-file", "--batch"})
	if err != nil {
		return err
	}
	if b.stdin, err = proc.cmd.StdinPipe(); err != nil {
		return err
	}
	if err := proc.start(); err != nil {
		return err
	}
	b.proc = proc
	return nil
}

func (b *Blobs) stop() {
	if b.proc == nil {
		return
	}
	// Every answer that was wanted has been read, so how git ends does not matter.
	_ = b.proc.cmd.Process.Kill()
	_ = b.proc.cmd.Wait()
	b.proc = nil
}

// readBlob reads one answer of cat-file --batch: "OBJECT TYPE SIZE\nCONTENT\n" or "OBJECT missing\n".
func readBlob(stdout *bufio.Reader, limit int) ([]byte, error) {
	header, err := stdout.ReadString('\n')
	if err != nil {
		return nil, err
	}
	last := header[strings.LastIndexByte(header, ' ')+1 : len(header)-1]
	if last == "missing" {
		return nil, ErrBlobAbsent
	}
	size, err := strconv.Atoi(last)
	if err != nil || size < 0 {
		return nil, fmt.Errorf("unexpected answer from git: %.100q", header)
	}
	if size > limit {
		return nil, ErrBlobTooLarge
	}
	data := make([]byte, size+1)
	if _, err := io.ReadFull(stdout, data); err != nil {
		return nil, err
	}
	return data[:size], nil
}

package publish

import (
	"context"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/miakapp/artifact"
	"github.com/bifold/bifold/internal/miakapp/client"
	"github.com/bifold/bifold/internal/miakapp/failure"
)

// upload makes the build a release. No resident sees any effect of it.
func (r *run) upload(ctx context.Context) error {
	script, err := r.ReadArtifact()
	if err != nil {
		return err
	}
	if digest := artifact.Digest(script); digest != r.attempt.SHA256 {
		return Changed(r.attempt.SHA256, digest)
	}
	if err := r.deliver(ctx, script); err != nil {
		return err
	}
	if err := r.step("finalization"); err != nil {
		return err
	}
	err = r.session.Finalize(ctx, r.attempt.UploadID, r.attempt.Tuple)
	if client.Code(err) == client.CodeInvalidArtifact {
		// The refusal gives no reason. Another key may have finalized these bytes meanwhile.
		existing, readErr := r.session.Release(ctx, r.attempt.SHA256)
		if readErr != nil {
			return readErr
		}
		if existing != nil {
			return checkBinding(existing.Tuple, r.attempt.Tuple)
		}
	}
	return uploadFailure(err)
}

// Changed is the failure of an artifact that is not the one approved.
func Changed(approved, found string) *bifold.Error {
	err := failure.Artifact.Errorf("Review this build with `miakapp publish --dry-run`, then pass its digest to --expect-sha256.",
		"the artifact's digest is %s, not the approved %s; nothing was published", found, approved)
	err.Details = map[string]any{"sha256": found, "expect_sha256": approved}
	return err
}

func (r *run) deliver(ctx context.Context, script []byte) error {
	// Its token is a secret and is not journaled, so a rerun takes a new one.
	var capability *client.Capability
	retry := r.session.NewRetry()
	for {
		if done, err := r.delivered(ctx); done || err != nil {
			return err
		}
		if capability == nil {
			var err error
			if capability, err = r.requestUpload(ctx); err != nil {
				return err
			}
		}
		if err := r.step("delivery"); err != nil {
			return err
		}
		err := r.session.Deliver(ctx, capability, script)
		if client.Code(err) == client.CodeInvalidCapability {
			capability = nil
		} else if !client.Transient(err) {
			return uploadFailure(err)
		}
		if !retry.Wait(ctx, err) {
			return uploadFailure(err)
		}
	}
}

func (r *run) requestUpload(ctx context.Context) (*client.Capability, error) {
	if err := r.step("upload_request"); err != nil {
		return nil, err
	}
	capability, err := r.session.RequestUpload(ctx, r.attempt.Tuple)
	if err != nil {
		return nil, err
	}
	r.attempt.UploadID = capability.UploadID
	return capability, nil
}

// delivered reports whether an earlier try or run got the bytes across.
func (r *run) delivered(ctx context.Context) (bool, error) {
	if r.attempt.UploadID == "" {
		return false, nil
	}
	upload, err := r.session.Upload(ctx, r.attempt.UploadID)
	if client.Code(err) == client.CodePublisherMismatch { // The rerun has another key.
		return false, nil
	}
	return upload != nil && upload.Status != client.UploadAwaiting && upload.Differences(r.attempt.Tuple) == nil, err
}

func uploadFailure(err error) error {
	if !client.InDoubt(err) {
		return err
	}
	return inDoubt(err, "the upload may have been stored, but it has not been activated")
}

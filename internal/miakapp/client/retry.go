package client

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	// MaxTries is how often one step is tried.
	MaxTries = 5
	// MaxRetryAfter covers the per-minute rate limits. A longer wait is reported,
	// not slept through.
	MaxRetryAfter = time.Minute
)

// Retry paces the tries of one step.
type Retry struct {
	sleep  func(context.Context, time.Duration) error
	delays *backoff.ExponentialBackOff
	tries  int
}

// NewRetry starts the pacing of one step.
func (c *Client) NewRetry() *Retry {
	delays := backoff.NewExponentialBackOff()
	delays.Multiplier = 2
	return &Retry{sleep: c.options.Sleep, delays: delays}
}

// Wait pauses after a try that failed with err, and reports whether another is due.
func (r *Retry) Wait(ctx context.Context, err error) bool {
	r.tries++
	asked := faultOf(err).retryAfter
	if r.tries >= MaxTries || asked > MaxRetryAfter || ctx.Err() != nil {
		return false
	}
	return r.sleep(ctx, max(asked, r.delays.NextBackOff())) == nil
}

// repeat tries a request that is safe to send twice until it ends for good.
func (c *Client) repeat(ctx context.Context, try func() error) error {
	retry := c.NewRetry()
	for {
		if err := try(); !Transient(err) || !retry.Wait(ctx, err) {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

package compiler

import (
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// forEach calls do for each item on at most limit goroutines, and stops at the
// first error. Callers keep results by index, so scheduling never shows.
func forEach[T any](ctx context.Context, items []T, limit int, do func(context.Context, int, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(limit, len(items)) {
		group.Go(func() (err error) {
			defer recoverInto(&err)
			for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(ctx, i, items[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// recoverInto turns a panic into an error, which fails the job with no trace.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error, which is a bug in svcc: %v", cause)
	}
}

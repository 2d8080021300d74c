package service

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"tracekit/internal/catalog"
	"tracekit/internal/config"
	"tracekit/signer/ledger"
)

const (
	// pruneEvery is how often the signer looks at the retention and the ledger's size.
	pruneEvery = 10 * time.Minute
	// growthWindow is the time over which growth is averaged.
	growthWindow = 7 * 24 * time.Hour
)

// keepRetention prunes a ledger as the configuration at path says, until ctx ends.
func keepRetention(ctx context.Context, path, dir string, log *logger) {
	for {
		if err := prune(path, dir, log); err != nil {
			log.warn(fmt.Errorf("retention: %w", err))
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pruneEvery):
		}
	}
}

func prune(path, dir string, log *logger) error {
	limits, err := config.LoadRetention(path)
	if err != nil || limits == (config.Retention{}) {
		return err
	}
	plan, err := ledger.PlanRetention(dir, limits.Before(time.Now()), int64(limits.Size))
	if err != nil || plan.Segments == 0 {
		return err
	}
	key, err := ledger.ReadPrivateKey(dir)
	if err != nil {
		return err
	}
	if err := plan.Do(key); err != nil {
		return err
	}
	log.info(plan.Describe(true))
	index, err := catalog.Open(dir, catalog.Options{}) // which then keeps nothing of what is gone
	if err == nil {
		index.Close()
	}
	return err
}

// growth returns a ledger's size, and what it has lately gained in a day. The
// ledger began at some time, and less than a day counts as a day.
func growth(dir string, began, now time.Time) (size, daily int64) {
	var lately int64
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error { // reading it has told of any fault
		if err != nil || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
			if now.Sub(info.ModTime()) < growthWindow {
				lately += info.Size()
			}
		}
		return nil
	})
	days := max(min(now.Sub(began), growthWindow).Hours()/24, 1)
	return size, int64(float64(lately) / days)
}

// Package heap puts off garbage collection while the heap is small, unless GOGC
// is set. A run on a few packages then collects nothing.
//
// It is a package of its own, with few imports, so that it is initialised before
// the libraries, whose own start-up would set off the first collection.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// slack is how much garbage may gather, however little is live.
	slack = 48 << 20
	// leastGoal is the heap size that Go lets every program reach at GOGC=100.
	leastGoal = 4 << 20
)

func init() {
	if os.Getenv("GOGC") == "" {
		tune(0)
	}
}

// tune sets the pace for so many live bytes, and sets it again after the next collection.
func tune(live uint64) {
	percent := max(100, 100*slack/max(live, leastGoal))
	debug.SetGCPercent(int(percent))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		tune(sample[0].Value.Uint64())
	}, struct{}{})
}

package kcl

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel calls work with each index below n. A panic goes to the caller,
// which can recover from it.
func inParallel(n int, work func(i int)) {
	var running sync.WaitGroup
	var cause atomic.Pointer[any]
	workers := min(runtime.GOMAXPROCS(0), n)
	for first := range workers {
		running.Go(func() {
			defer func() {
				if recovered := recover(); recovered != nil {
					cause.Store(&recovered)
				}
			}()
			for i := first; i < n; i += workers {
				work(i)
			}
		})
	}
	running.Wait()
	if recovered := cause.Load(); recovered != nil {
		panic(*recovered)
	}
}

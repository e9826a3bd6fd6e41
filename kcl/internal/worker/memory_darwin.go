package worker

import "syscall"

// residentMemoryGauge returns a function that measures this process's peak, in bytes.
func residentMemoryGauge() func() int64 {
	return func() int64 {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // Cannot fail with these arguments.
		return usage.Maxrss
	}
}

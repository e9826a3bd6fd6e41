package worker

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// processMemoryCounters is PROCESS_MEMORY_COUNTERS.
type processMemoryCounters struct {
	size, _       uint32
	_, workingSet uintptr
	_             [6]uintptr
}

// residentMemoryGauge returns a function that measures this process, in bytes.
func residentMemoryGauge() func() int64 {
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")
	return func() int64 {
		counters := processMemoryCounters{size: uint32(unsafe.Sizeof(processMemoryCounters{}))}
		_, _, _ = query.Call(uintptr(windows.CurrentProcess()), uintptr(unsafe.Pointer(&counters)), uintptr(counters.size))
		return int64(counters.workingSet)
	}
}

package worker

import (
	"bytes"
	"os"
	"strconv"
)

// residentMemoryGauge returns a function that measures this process, in bytes.
// The peak that getrusage gives would include the parent's, from before exec.
func residentMemoryGauge() func() int64 {
	file, err := os.Open("/proc/self/statm")
	if err != nil {
		return func() int64 { return 0 }
	}
	buffer := make([]byte, 128)
	return func() int64 {
		n, _ := file.ReadAt(buffer, 0)
		_, rest, _ := bytes.Cut(buffer[:n], []byte(" "))
		field, _, _ := bytes.Cut(rest, []byte(" "))
		pages, _ := strconv.ParseInt(string(field), 10, 64)
		return pages * int64(os.Getpagesize())
	}
}

package worker

import (
	"errors"
	"sync"

	"golang.org/x/sys/windows"
)

var peekNamedPipe = sync.OnceValue(func() *windows.LazyProc {
	return windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")
})

// inputIsClosed reports, without reading, whether standard input has lost its writer.
func inputIsClosed() bool {
	succeeded, _, err := peekNamedPipe().Call(uintptr(windows.Stdin), 0, 0, 0, 0, 0)
	return succeeded == 0 && errors.Is(err, windows.ERROR_BROKEN_PIPE)
}

//go:build unix

package worker

import "golang.org/x/sys/unix"

// inputIsClosed reports, without reading, whether standard input has lost its writer.
func inputIsClosed() bool {
	input := []unix.PollFd{{Fd: int32(unix.Stdin), Events: unix.POLLIN}}
	_, err := unix.Poll(input, 0)
	return err == nil && input[0].Revents&unix.POLLHUP != 0
}

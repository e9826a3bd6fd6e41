//go:build !linux

package worker

// CanConfine reports whether the system can hold a program to its inputs.
// Where it cannot, programs that touch files are refused before they run.
func CanConfine() bool { return false }

func confineThread(Grants) error { return nil }

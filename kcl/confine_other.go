//go:build !linux

package kcl

// canConfine reports whether the system can hold a program to its inputs.
// Where it cannot, programs that touch files are refused before they run.
func canConfine() bool { return false }

func confineThread(grants) error { return nil }

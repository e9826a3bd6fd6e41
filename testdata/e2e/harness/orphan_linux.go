package harness

import "syscall"

// dieWithParent ends a server even when the tests panic or time out.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

package worker

import (
	"fmt"
	"sync"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

var landlockVersion = sync.OnceValue(func() int {
	version, err := landlock.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return version
})

// CanConfine reports whether the system can hold a program to its inputs.
func CanConfine() bool { return landlockVersion() > 0 }

// confineThread leaves the calling thread able to read what is granted, and nothing
// more. The library's high-level calls would bind the whole process, which
// could then serve no package with other inputs.
func confineThread(granted Grants) error {
	if !CanConfine() {
		return nil
	}
	handled := uint64(landlock.AccessFSRefer - 1) // All the rights of version 1.
	if landlockVersion() >= 3 {
		handled |= landlock.AccessFSRefer | landlock.AccessFSTruncate
	}
	ruleset, err := landlock.LandlockCreateRuleset(&landlock.RulesetAttr{HandledAccessFS: handled}, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(ruleset) }()
	for rights, paths := range map[uint64][]string{
		landlock.AccessFSReadDir | landlock.AccessFSReadFile: granted.Readable,
		landlock.AccessFSReadDir:                             granted.Listable,
	} {
		for _, path := range paths {
			if err := allow(ruleset, path, rights); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	return landlock.LandlockRestrictSelf(ruleset, 0)
}

func allow(ruleset int, path string, rights uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil // What cannot be opened cannot be read either.
	}
	defer func() { _ = unix.Close(fd) }()
	var info unix.Stat_t
	if err := unix.Fstat(fd, &info); err != nil {
		return err
	}
	switch info.Mode & unix.S_IFMT {
	case unix.S_IFDIR:
	case unix.S_IFIFO, unix.S_IFSOCK:
		return nil // An argument such as <(kubectl get ...), for which the kernel takes no rule.
	default:
		rights &= landlock.AccessFSReadFile
	}
	if rights == 0 {
		return nil
	}
	return landlock.LandlockAddPathBeneathRule(ruleset, &landlock.PathBeneathAttr{ParentFd: fd, AllowedAccess: rights}, 0)
}

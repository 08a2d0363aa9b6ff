//go:build unix

package sweep

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// tryLock holds the file until it is closed or the process dies. It fails only
// if someone else holds it: some cluster file systems have no locks, and there
// two writers of one sweep put the same bytes in the same places.
func tryLock(file *os.File) bool {
	return !errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}

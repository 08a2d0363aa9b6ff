package game

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugeTable is the size in bytes from which huge pages pay.
const hugeTable = 4 << 20

// useHugePages asks for large pages behind a large table before it is touched.
// Faulting in small ones costs more than reading the game.
func useHugePages(data []float64) {
	if 8*len(data) < hugeTable {
		return
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), 8*len(data))
	page := uintptr(os.Getpagesize())
	_ = unix.Madvise(bytes[-uintptr(unsafe.Pointer(&data[0]))%page:], unix.MADV_HUGEPAGE) // only a hint
}

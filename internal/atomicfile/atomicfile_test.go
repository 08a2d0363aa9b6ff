package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/omd/omd/internal/atomicfile"
)

func writing(text string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, failed := io.WriteString(w, text)
		return errors.Join(failed, err)
	}
}

func wantFolder(t *testing.T, path, content string, files int) {
	t.Helper()
	got, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); string(got) != content || len(entries) != files {
		t.Errorf("the file holds %.20q, in a folder of %v", got, entries)
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	path, large := filepath.Join(t.TempDir(), "out"), strings.Repeat("x", 1<<20)
	for files, before := range []string{"", "old"} {
		if err := atomicfile.Write(path, writing(large, io.ErrNoProgress)); !errors.Is(err, io.ErrNoProgress) {
			t.Errorf("got %v", err)
		}
		wantFolder(t, path, before, files)
		if err := atomicfile.Write(path, writing("old", nil)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLinksAndModesSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need privileges, and there are no modes")
	}
	target := filepath.Join(t.TempDir(), "target")
	link := target + ".link"
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link), atomicfile.Write(link, writing("new", nil))); err != nil {
		t.Fatal(err)
	}
	wantFolder(t, target, "new", 2)
	if info, _ := os.Stat(target); info.Mode() != 0o600 {
		t.Errorf("the mode became %v", info.Mode())
	}
	if err := errors.Join(os.Remove(target), atomicfile.Write(link, writing("again", nil))); err != nil {
		t.Fatal(err)
	}
	wantFolder(t, target, "again", 2)
}

func TestAFullDiskIsReportedOnce(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs /dev/full")
	}
	for _, size := range []int{1, 1 << 20} {
		err := atomicfile.Write("/dev/full", writing(strings.Repeat("x", size), nil))
		if err == nil || err.Error() != "cannot write /dev/full: no space left on device" {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

func TestABadPlaceFailsAtOnceUnderItsOwnName(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "absent", "out"), ""} {
		if _, err := atomicfile.Create(path); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+":") || strings.Contains(err.Error(), ".tmp") {
			t.Errorf("%s: %v", path, err)
		}
	}
}

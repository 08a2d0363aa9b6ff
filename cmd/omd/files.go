package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/omd/omd/internal/atomicfile"
)

// addInput records files that the command reads, so that no output replaces
// them. Loading a game or a start does it for those.
func (a *app) addInput(paths ...string) error {
	for _, path := range paths {
		for _, output := range a.outputPaths {
			if a.readsFrom(path, output) {
				return overwriteError(output)
			}
		}
		a.inputs = append(a.inputs, path)
	}
	return nil
}

// reserveOutput refuses a path that is an input or another output. It is for a
// file that the command writes by its own means; createOutput includes it.
func (a *app) reserveOutput(path string) error {
	for _, input := range a.inputs {
		if a.readsFrom(input, path) {
			return overwriteError(path)
		}
	}
	for _, other := range a.outputPaths {
		if sameFile(path, other) {
			return fmt.Errorf("two outputs would both be written to %s", path)
		}
	}
	a.outputPaths = append(a.outputPaths, path)
	return nil
}

// createOutput starts a file that appears on Commit, and is otherwise discarded
// when the command ends. Call it before long work, which a bad path would waste.
func (a *app) createOutput(path string) (*atomicfile.File, error) {
	if err := a.reserveOutput(path); err != nil {
		return nil, err
	}
	f, err := atomicfile.Create(path)
	if err == nil {
		a.outputs = append(a.outputs, f)
	}
	return f, err
}

func (a *app) discardOutputs() {
	for _, f := range a.outputs {
		f.Discard()
	}
}

func overwriteError(path string) error {
	return fmt.Errorf("%s is an input of this command: write to another file", path)
}

// readsFrom reports whether the input, which may be "-", is the file at path.
func (a *app) readsFrom(input, path string) bool {
	stdin, isFile := a.stdin.(*os.File)
	if input != "-" || !isFile {
		return sameFile(input, path)
	}
	in, errIn := stdin.Stat()
	out, errOut := os.Stat(path)
	return errIn == nil && errOut == nil && in.Mode().IsRegular() && os.SameFile(in, out)
}

// sameFile sees through links, and also compares files that do not exist yet.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	dirA, dirB := filepath.Dir(a), filepath.Dir(b)
	return filepath.Base(a) == filepath.Base(b) && (dirA == dirB || sameFile(dirA, dirB))
}

//go:build darwin || linux || freebsd

package glpk

import (
	"runtime"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// candidates lists the library's usual places. GLPK 4.58 to 5.0 are all
// version 40 of its binary interface.
func candidates(conda string) []string {
	name, folders := "libglpk.so.40", []string{"/usr/local/lib/", "/home/linuxbrew/.linuxbrew/lib/"}
	if runtime.GOOS == "darwin" {
		// A bare name would be looked for in the working directory as well.
		name, folders = "libglpk.40.dylib", []string{"/opt/homebrew/lib/", "/usr/local/lib/", "/opt/local/lib/"}
	} else {
		folders = append([]string{""}, folders...)
	}
	if conda != "" {
		folders = append(folders, conda+"/lib/")
	}
	for i := range folders {
		folders[i] += name
	}
	return folders
}

func open(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func lookUp(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

var bytePtrToString = unix.BytePtrToString

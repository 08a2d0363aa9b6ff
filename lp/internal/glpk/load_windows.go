package glpk

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// candidates lists the library's names in conda and along PATH. Only absolute
// folders count, so a DLL beside a downloaded game is never loaded.
func candidates(conda string) []string {
	var paths []string
	for _, folder := range append(filepath.SplitList(os.Getenv("PATH")), filepath.Join(conda, "Library", "bin")) {
		if filepath.IsAbs(folder) {
			// GLPK's own build, conda-forge's copy of it, MinGW's, and winglpk's last.
			for _, name := range []string{"glpk_5_0.dll", "glpk.dll", "libglpk-40.dll", "glpk_4_65.dll"} {
				paths = append(paths, filepath.Join(folder, name))
			}
		}
	}
	return paths
}

func open(path string) (uintptr, error) {
	library, err := windows.LoadLibraryEx(path, 0, windows.LOAD_WITH_ALTERED_SEARCH_PATH)
	return uintptr(library), err
}

func lookUp(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

var bytePtrToString = windows.BytePtrToString

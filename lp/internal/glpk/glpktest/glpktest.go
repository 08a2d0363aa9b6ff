// Package glpktest lets tests depend on GLPK.
package glpktest

import (
	"os"
	"testing"

	"github.com/omd/omd/lp/internal/glpk"
)

// Need returns GLPK. Without it the test is skipped, or fails if CI is meant to
// have it.
func Need(t testing.TB) *glpk.Library {
	t.Helper()
	lib, err := glpk.Load()
	if err != nil && os.Getenv("CI") != "" && os.Getenv(glpk.Env) != "off" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(err)
	}
	return lib
}

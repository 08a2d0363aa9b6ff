package celltext_test

import (
	"testing"

	"github.com/omd/omd/internal/celltext"
)

func TestProtect(t *testing.T) {
	for label, want := range map[string]string{
		"": "", "rock": "rock", "a=b": "a=b", "'tis": "'tis",
		"=1+1": "'=1+1", "  @A1": "'  @A1", "-x": "'-x", "\tx": "'\tx", "'=1": "''=1",
	} {
		if got := celltext.Protect(label); got != want || celltext.Unprotect(got) != label {
			t.Errorf("%q becomes %q and then %q, want %q", label, got, celltext.Unprotect(got), want)
		}
	}
}

package suggest_test

import (
	"strings"
	"testing"

	"github.com/omd/omd/internal/suggest"
)

func TestClosest(t *testing.T) {
	known := []string{"ogd", "gd", "shapley", "matching-pennies"}
	for name, want := range map[string]string{
		"shaply": "shapley", "SHAPLEY": "shapley", "odg": "ogd", "matching": "matching-pennies",
		"matching_penies": "matching-pennies", "chess": "", "x": "", "": "",
	} {
		if got := suggest.Closest(name, known); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestALongNameIsCut(t *testing.T) {
	if err := suggest.Unknown("game", strings.Repeat("x", 1<<20), []string{"a", "b"}); len(err.Error()) > 120 || !strings.HasSuffix(err.Error(), "choose from a, b") {
		t.Errorf("got %.200v", err)
	}
}

package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"-cases 50 -first 7", "50 cases from seed 7", 0},
		{"-cases 20 -learner gd", "cce-regret", 0},
		{"-learner odg", "ogd", 2},
	} {
		var out strings.Builder
		if status := run(t.Context(), strings.Fields(c.args), &out, &out); status != c.status || !strings.Contains(out.String(), c.want) {
			t.Errorf("%s: status %d\n%s", c.args, status, &out)
		}
	}
}

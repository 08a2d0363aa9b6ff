package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/omd/omd/verify"
)

func (a *app) printVerify(cmd *cobra.Command, run *runSummary, s *verifySummary) error {
	if a.json {
		return a.printJSON(cmd, run, s)
	}
	t := a.newTable()
	run.addTo(t)
	run.addJoint(t)
	if c := s.Comparison; c != nil {
		t.row()
		t.row("", "this run", "best CCE")
		t.row("strength", c.Strength, orSkipped(c, "best_strength", c.BestStrength))
		t.row("welfare", c.Welfare, orSkipped(c, "best_welfare", c.BestWelfare))
		t.row()
		t.row("last iterate to nearest Nash", orSkipped(c, "nash_distance", c.NashDistance))
	}
	all := slices.Concat(s.Claims, s.Checks)
	t.row()
	t.row("claim", "verdict", "tightness", "")
	for _, v := range all {
		addVerdict(t, v)
	}
	s.Trajectory.addTo(t)
	t.row()
	t.row(all.Summary())
	return t.flush()
}

func orSkipped(c *verify.Comparison, name string, v float64) any {
	if reason, skipped := c.Skipped[name]; skipped {
		return "skipped: " + reason
	}
	return v
}

// addVerdict gives each clause of a long explanation a line of its own.
func addVerdict(t *table, v verify.Verdict) {
	tightness := "-"
	if !math.IsNaN(v.Tightness) {
		tightness = fmt.Sprintf("%.4g", v.Tightness)
	}
	clauses := strings.Split(v.Detail(), "; ")
	t.row(v.ID, v.Status, tightness, clauses[0])
	for _, clause := range clauses[1:] {
		t.row("", "", "", clause)
	}
}

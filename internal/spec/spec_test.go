package spec_test

import (
	"strings"
	"testing"

	"github.com/omd/omd/internal/spec"
)

func params() []spec.Param {
	return []spec.Param{
		spec.Int("rows", new(int), ""), spec.Uint64("seed", new(uint64), ""), spec.Float("rho", new(float64), ""),
		spec.Bool("forced-last", new(bool), ""), spec.Choice("dist", new(int), "", "uniform", "normal"),
	}
}

func TestApplyAndFormat(t *testing.T) {
	const defaults, changed = "g:rows=0,seed=0,rho=0,forced-last=false,dist=uniform", "g:rows=-3,seed=18446744073709551615,rho=0.1,forced-last=true,dist=normal"
	for text, want := range map[string]string{
		"g": defaults, "g:": defaults, changed: changed,
		"G : Dist = Normal, rho=1e-1 ,forced_last=1,rows=-3,seed=18446744073709551615": changed,
	} {
		p := params()
		if err := spec.Apply(text, p...); err != nil || spec.Format(spec.Name(text), p...) != want {
			t.Errorf("%q gave %s, %v", text, spec.Format(spec.Name(text), p...), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"g:row=1":                      `g: unknown parameter "row": did you mean "rows"?`,
		"g:colour=1":                   "choose from rows, seed, rho",
		"g:rows=1,rows=1":              "rows is given twice",
		"g:4":                          `"4" is not key=value, as in g:rows=0`,
		"g:rows=1,":                    `"" is not key=value`,
		"g:rows=":                      `rows is "": it must be a whole number`,
		"g:rows=2.5":                   "it must be a whole number",
		"g:rows=100000000000000000000": "it is too large",
		"g:seed=-1":                    "from 0 to",
		"g:rho=nan":                    "a finite number",
		"g:rho=-inf":                   "a finite number",
		"g:forced-last=maybe":          "true or false",
		"g:dist=cauchy":                "one of uniform, normal",
	} {
		if err := spec.Apply(text, params()...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

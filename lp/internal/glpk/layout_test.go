package glpk

import (
	"math"
	"testing"
)

// The defaults that GLPK's manual lists must land in the fields of those names.
func TestParameterLayouts(t *testing.T) {
	lib, err := Load()
	if err != nil {
		t.Skip(err) // the other tests fail in CI
	}
	var s simplexParams
	lib.initSmcp(&s)
	if s.meth != glpPrimal || s.tolBnd != 1e-7 || s.tolDj != 1e-7 || s.objUL != math.MaxFloat64 || s.itLim != math.MaxInt32 || s.outDly != 0 {
		t.Errorf("glp_smcp is %+v", s)
	}
	var b branchParams
	lib.initIocp(&b)
	if b.tolInt != 1e-5 || b.tolObj != 1e-7 || b.tmLim != math.MaxInt32 || b.outFrq != 5000 || b.outDly != 10000 || b.cbFunc != 0 {
		t.Errorf("glp_iocp is %+v", b)
	}
}

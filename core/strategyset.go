package core

import (
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/internal/kernel"
	"github.com/omd/omd/core/internal/treeplex"
)

// StrategySet is a simplex or a treeplex. It best-responds as its Space does,
// projects, and knows its constants.
type StrategySet struct {
	*game.Space
	isa kernel.ISA
}

// NewStrategySet returns the set of strategies in the space.
func NewStrategySet(space *game.Space) StrategySet { return StrategySet{space, kernel.Best()} }

// Projector writes to dst the point of a strategy set that is nearest to
// centre + eta·u. It is fastest when that point's support is the same as at the
// last call, so give each sequence of iterates its own. dst may be centre.
type Projector func(dst, centre, u []float64, eta float64)

// NewProjector returns the exact projection in the norm √(Σwᵢxᵢ²). With nil
// weights it is Euclidean.
func (s StrategySet) NewProjector(weights []float64) Projector {
	if s.IsSimplex() && weights == nil {
		return s.isa.NewSimplex(s.Dim).Project
	}
	return treeplex.New(s.Space, weights).Project
}

// NewSoftmax returns entropy's Prox on a simplex: x is in proportion to
// exp(centre + eta·u), and its mirror is those logits less the largest.
func (s StrategySet) NewSoftmax() Prox { return s.isa.NewSoftmax(s.Dim).Step }

// Radius returns ‖X‖, the largest norm of a strategy.
func (s StrategySet) Radius(norm Norm) float64 {
	w := s.weights(norm)
	return norm.root(s.BestValue(w, w))
}

// Diameter returns Ω_X, the largest distance between two strategies.
func (s StrategySet) Diameter(norm Norm) float64 {
	// Vertices are 0/1, so distance is the weight of the sequences in which two
	// differ. heaviest[i] is the most that one vertex holds from sequence i down,
	// and apart[i] the most by which two that share i differ below it.
	heaviest, apart := s.weights(norm), make([]float64, s.Dim)
	s.BestValue(heaviest, heaviest)
	for k := len(s.Infosets) - 1; k >= 0; k-- {
		h := &s.Infosets[k]
		widest, top := apart[h.First], heaviest[h.First]
		for i := h.First + 1; i < h.End; i++ {
			widest, top = max(widest, apart[i], top+heaviest[i]), max(top, heaviest[i])
		}
		if h.Parent == game.NoParent {
			return norm.root(widest)
		}
		apart[h.Parent] += widest
	}
	return norm.root(apart[0])
}

func (s StrategySet) weights(norm Norm) []float64 {
	w := make([]float64, s.Dim)
	for i := range w {
		w[i] = norm.Weight(i)
	}
	return w
}

// HalfSquaredReach returns the largest ½‖x − from‖² over strategies x, in a
// norm that is not L1.
func (s StrategySet) HalfSquaredReach(norm Norm, from []float64) float64 {
	// At a vertex xᵢ² = xᵢ, so the square is linear in x.
	slope, constant := s.weights(norm), 0.0
	for i, c := range from {
		constant += slope[i] * c * c
		slope[i] *= 1 - 2*c
	}
	return max(0, s.BestValue(slope, slope)+constant) / 2
}

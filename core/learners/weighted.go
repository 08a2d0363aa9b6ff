package learners

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core"
	"github.com/omd/omd/internal/spec"
)

// Limits of a weight.
const (
	MinWeight = 1e-6
	MaxWeight = 1e6
)

// Weighted returns OMD with the regularizer ½Σwᵢxᵢ², which is 1-smooth in the
// norm √(Σwᵢxᵢ²). The weights repeat along each player's actions or sequences.
// With none given they are 1, 2, 4. A run refuses weights past the limits.
func Weighted(weights ...float64) core.Algorithm {
	if weights = slices.Clone(weights); len(weights) == 0 {
		weights = []float64{1, 2, 4}
	}
	return core.Algorithm{
		Name: spec.Format("weighted", weightsParam(&weights)),
		Regularizer: func(set core.StrategySet) (core.Regularizer, error) {
			w := make([]float64, set.Dim)
			for i := range w {
				w[i] = weights[i%len(weights)]
			}
			return diagonal{set, w}, checkWeights(weights)
		},
	}
}

func parseWeighted(text string) (core.Algorithm, error) {
	var weights []float64
	err := spec.Apply(text, weightsParam(&weights))
	return Weighted(weights...), cmp.Or(err, checkWeights(weights))
}

func weightsParam(weights *[]float64) spec.Param {
	parse := func(text string) (list []float64, _ error) {
		for field := range strings.SplitSeq(text, ":") {
			w, err := strconv.ParseFloat(field, 64)
			if err != nil {
				return nil, errors.New("it must be numbers with colons between them, as in 1:2:4")
			}
			list = append(list, w)
		}
		return list, nil
	}
	return spec.Custom("weights", weights, "", parse, func(list []float64) string {
		fields := make([]string, len(list))
		for i, w := range list {
			fields[i] = strconv.FormatFloat(w, 'g', -1, 64)
		}
		return strings.Join(fields, ":")
	})
}

func checkWeights(weights []float64) (err error) {
	for _, w := range weights {
		err = cmp.Or(err, within("weighted", "a weight", w, MinWeight, MaxWeight))
	}
	return err
}

type diagonal struct {
	set     core.StrategySet
	weights []float64
}

func (d diagonal) Norm() core.Norm               { return core.Norm{Weights: d.weights} }
func (diagonal) Smoothness() float64             { return 1 }
func (d diagonal) Range(start []float64) float64 { return d.set.HalfSquaredReach(d.Norm(), start) }
func (d diagonal) Mirror(dst, x []float64)       { floats.MulTo(dst, d.weights, x) }

func (d diagonal) NewProx() core.Prox {
	project, point := d.set.NewProjector(d.weights), make([]float64, d.set.Dim)
	return func(x, mirror, centre, u []float64, eta float64) {
		floats.AddScaledTo(point, centre, eta, u)
		floats.Div(point, d.weights)
		project(x, point, point, 0)
		if mirror != nil {
			d.Mirror(mirror, x)
		}
	}
}

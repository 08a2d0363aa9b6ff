package learners_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/learners"
)

// report plays the paper's example. A negative gap is a strong CCE.
func report(a core.Algorithm) {
	r, err := core.Play(context.Background(), catalog.Example(), core.Config{Algorithm: a, Eta: 0.1}, 1000)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: CCE gap %+.3f\n", a.Name, r.CCEGap)
}

func ExampleParse() {
	for _, spec := range []string{"ogd", "weighted", "smooth-entropy:d=0.01", "gd"} {
		algorithm, err := learners.Parse(spec)
		if err != nil {
			log.Fatal(err)
		}
		report(algorithm)
	}
	// Output:
	// ogd: CCE gap -0.152
	// weighted:weights=1:2:4: CCE gap -0.070
	// smooth-entropy:d=0.01: CCE gap -0.111
	// gd: CCE gap -0.149
}

// OMWU that predicts a moving average of the utilities.
func Example_prediction() {
	report(core.Algorithm{
		Name:        "smoothed-omwu",
		Regularizer: learners.Entropy,
		Prediction: func(core.Seat) core.Predictor {
			return func(guess, u []float64) {
				floats.Scale(0.5, guess)
				floats.AddScaled(guess, 0.5, u)
			}
		},
	})
	// Output:
	// smoothed-omwu: CCE gap +0.010
}

// doubled is twice another regularizer.
type doubled struct{ core.Regularizer }

func (d doubled) Smoothness() float64           { return 2 * d.Regularizer.Smoothness() }
func (d doubled) Range(start []float64) float64 { return 2 * d.Regularizer.Range(start) }

func (d doubled) Mirror(dst, x []float64) {
	d.Regularizer.Mirror(dst, x)
	floats.Scale(2, dst)
}

func (d doubled) NewProx() core.Prox {
	prox, half := d.Regularizer.NewProx(), []float64(nil)
	return func(x, mirror, centre, u []float64, eta float64) {
		half = append(half[:0], centre...)
		floats.Scale(0.5, half)
		prox(x, mirror, half, u, eta/2)
		floats.Scale(2, mirror)
	}
}

func Example_regularizer() {
	report(core.Algorithm{Name: "doubled", Regularizer: func(set core.StrategySet) (core.Regularizer, error) {
		plain, err := core.Euclidean(set)
		return doubled{plain}, err
	}})
	// Output:
	// doubled: CCE gap -0.139
}

// fictitious best-responds to the sum of the utilities so far.
type fictitious struct {
	set   core.StrategySet
	total []float64
}

func (f *fictitious) Prime(u []float64)   { f.Observe(u) }
func (f *fictitious) Observe(u []float64) { floats.Add(f.total, u) }

func (f *fictitious) Propose(x []float64) {
	best, _ := f.set.BestResponse(f.total)
	copy(x, best)
}

func Example_learner() {
	report(core.Algorithm{Name: "fictitious play", Control: true, New: func(seat core.Seat) (core.Learner, error) {
		return &fictitious{seat.Set, make([]float64, seat.Set.Dim)}, nil
	}})
	// Output:
	// fictitious play: CCE gap +0.004
}

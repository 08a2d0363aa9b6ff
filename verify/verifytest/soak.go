package verifytest

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/omd/omd/verify"
)

// Failure is a case with a violation. Suite.Cases().Example(Seed) draws it again.
type Failure struct {
	Seed     int
	Case     Case
	Violated verify.Verdicts
}

// Soaked is the outcome of a soak.
type Soaked struct {
	Cases  int
	Counts Counts
	// Failures holds those with the lowest seeds, at most MaxFailures.
	Failures []Failure
}

// MaxFailures is how many failures a soak keeps.
const MaxFailures = 10

// Soak verifies the cases of count seeds from first, on every core. A case
// depends on its seed alone, so ranges of seeds can be run apart and added up.
// If the context ends, Soak returns the error beside the cases done.
func (s Suite) Soak(ctx context.Context, first, count int) (Soaked, error) {
	var (
		soaked Soaked
		mutex  sync.Mutex
		next   atomic.Int64
	)
	group, ctx := errgroup.WithContext(ctx)
	cases := s.Cases()
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			for k := int(next.Add(1)) - 1; k < count; k = int(next.Add(1)) - 1 {
				c := cases.Example(first + k)
				verdicts, err := c.Verify(ctx, s.options())
				if err = cmp.Or(ctx.Err(), err); err != nil {
					return fmt.Errorf("seed %d: %w", first+k, err)
				}
				mutex.Lock()
				soaked.add(first+k, c, verdicts)
				mutex.Unlock()
			}
			return nil
		})
	}
	err := group.Wait()
	return soaked, err
}

func (s *Soaked) add(seed int, c Case, verdicts verify.Verdicts) {
	s.Cases++
	s.Counts.add(verdicts)
	if violated := verdicts.With(verify.Violated); violated != nil {
		s.Failures = append(s.Failures, Failure{seed, c, violated})
		slices.SortFunc(s.Failures, func(a, b Failure) int { return a.Seed - b.Seed })
		s.Failures = s.Failures[:min(len(s.Failures), MaxFailures)]
	}
}

// Package learners holds the built-in algorithms, and finds them by name.
package learners

import (
	"github.com/omd/omd/core"
	"github.com/omd/omd/internal/spec"
	"github.com/omd/omd/internal/suggest"
)

// Names lists the built-in algorithms.
func Names() []string { return []string{"ogd"} }

// Parse returns the algorithm that a spec names.
func Parse(text string) (core.Algorithm, error) {
	if spec.Name(text) != "ogd" {
		return core.Algorithm{}, suggest.Unknown("learner", spec.Name(text), Names())
	}
	return core.OGD(), spec.Apply(text)
}

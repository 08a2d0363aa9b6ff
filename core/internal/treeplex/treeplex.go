// Package treeplex projects onto sequence-form polytopes, exactly.
package treeplex

import "github.com/omd/omd/core/game"

// Projector projects onto one space.
type Projector struct{}

// New returns the projector in the norm √(Σwᵢxᵢ²); nil weights are all ones.
func New(*game.Space, []float64) *Projector { panic("treeplex: not built yet") }

// Project writes to dst the strategy nearest to centre + eta·u. dst may be centre.
func (*Projector) Project(dst, centre, u []float64, eta float64) {}

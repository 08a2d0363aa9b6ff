package verify

import "github.com/omd/omd/core"

// NewExact returns the verifier of an exact replay from the set-up's starts.
func NewExact(setup core.Setup, claims []Claim) (*exactVerifier, error) {
	v, err := New(setup, Options{Claims: claims})
	if err != nil {
		return nil, err
	}
	return v.exactFrom(claims, [2][]float64{setup.Seats[0].Start, setup.Seats[1].Start}), nil
}

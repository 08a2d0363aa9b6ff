package linear

import (
	"errors"
	"fmt"
	"math/big"
)

// Proof is a solution and a multiplier for each row. The multipliers apply to
// the integer coefficients and costs, before any Unit divides them.
type Proof struct{ Primal, Dual Vector }

// Check returns the program's optimum if the proof establishes it: the primal
// and the dual solution are both feasible, and have the same value.
func (p *Program) Check(proof Proof) (*big.Rat, error) {
	value, err := p.checkPrimal(proof.Primal)
	if err != nil {
		return nil, err
	}
	bound, err := p.checkDual(proof.Dual, proof.Dual.Den)
	if err != nil {
		return nil, err
	}
	if value.Cmp(bound) != 0 {
		return nil, errors.New("the primal and the dual value differ")
	}
	return value, nil
}

// CheckInfeasible returns nil if the multipliers combine the rows into a
// contradiction (Farkas's lemma).
func (p *Program) CheckInfeasible(dual Vector) error {
	bound, err := p.checkDual(dual, new(big.Int))
	if err == nil && bound.Sign() >= 0 {
		return errors.New("the rows do not combine into a contradiction")
	}
	return err
}

func (p *Program) checkPrimal(z Vector) (*big.Rat, error) {
	var value, term big.Int
	sums := make([]big.Int, len(p.Rows))
	for j := range p.Cols {
		c, zj := &p.Cols[j], &z.Num[j]
		if zj.Sign() == 0 {
			continue
		}
		if zj.Sign() < 0 && !c.Free {
			return nil, fmt.Errorf("variable %v is negative", c.Name)
		}
		if c.Cost != nil {
			value.Add(&value, term.Mul(c.Cost, zj))
		}
		for _, e := range c.Entries {
			sums[e.Row].Add(&sums[e.Row], term.Mul(e.Coef, zj))
		}
	}
	limits := p.Limits()
	for i, r := range p.Rows {
		over := sums[i].Mul(&sums[i], limits.Den).Cmp(term.Mul(&limits.Num[i], z.Den))
		if over > 0 || over < 0 && r.Equal {
			return nil, fmt.Errorf("constraint %v is broken", r.Name)
		}
	}
	return Fraction(&value, z.Den, p.Unit), nil
}

// checkDual returns the bound that feasible multipliers give, with the costs
// weighted by costWeight/y.Den.
func (p *Program) checkDual(y Vector, costWeight *big.Int) (*big.Rat, error) {
	for i, r := range p.Rows {
		if y.Num[i].Sign() < 0 && !r.Equal {
			return nil, fmt.Errorf("the multiplier of %v is negative", r.Name)
		}
	}
	var gain, scratch big.Int
	for j := range p.Cols {
		c := &p.Cols[j]
		if c.reducedCost(&gain, &scratch, y.Num, costWeight); c.improves(&gain) {
			return nil, fmt.Errorf("moving variable %v would improve the value", c.Name)
		}
	}
	return p.dualValue(y), nil
}

// UpperBound returns a proven bound on the optimum from any multipliers, by
// charging each column that they misprice at its full Size. Approximately
// optimal multipliers give an approximately tight bound.
func (p *Program) UpperBound(y Vector) *big.Rat {
	for i, r := range p.Rows {
		if y.Num[i].Sign() < 0 && !r.Equal {
			y.Num[i].SetInt64(0)
		}
	}
	var gain, scratch big.Int
	mispriced := map[float64]*big.Int{} // by Size, of which there are few
	for j := range p.Cols {
		c := &p.Cols[j]
		if c.reducedCost(&gain, &scratch, y.Num, y.Den); !c.improves(&gain) {
			continue
		}
		if mispriced[c.Size] == nil {
			mispriced[c.Size] = new(big.Int)
		}
		mispriced[c.Size].Add(mispriced[c.Size], gain.Abs(&gain))
	}
	bound := p.dualValue(y)
	for size, total := range mispriced {
		charge := Fraction(total, y.Den, p.Unit)
		bound.Add(bound, charge.Mul(charge, new(big.Rat).SetFloat64(size)))
	}
	return bound
}

func (p *Program) dualValue(y Vector) *big.Rat {
	limits := p.Limits()
	return Fraction(Dot(y.Num, limits.Num), y.Den, limits.Den, p.Unit)
}

func (c *Column) reducedCost(gain, scratch *big.Int, y []big.Int, costWeight *big.Int) {
	gain.SetInt64(0)
	if c.Cost != nil {
		gain.Mul(c.Cost, costWeight)
	}
	c.Charge(gain, scratch, y)
}

// Charge subtracts from z what the column costs at the rows' prices y.
func (c *Column) Charge(z, scratch *big.Int, y []big.Int) {
	for _, e := range c.Entries {
		if y[e.Row].Sign() != 0 {
			z.Sub(z, scratch.Mul(e.Coef, &y[e.Row]))
		}
	}
}

func (c *Column) improves(gain *big.Int) bool { return gain.Sign() > 0 || c.Free && gain.Sign() < 0 }

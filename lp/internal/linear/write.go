package linear

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
)

type term struct {
	col  int
	coef *big.Int
}

// Write writes the program in the CPLEX LP format. That has no fractions, so
// each coefficient becomes the nearest float64.
func (p *Program) Write(w io.Writer, comment string) error {
	var costs []term
	rows := make([][]term, len(p.Rows))
	for j, c := range p.Cols {
		if c.Cost != nil && c.Cost.Sign() != 0 {
			costs = append(costs, term{j, c.Cost})
		}
		for _, e := range c.Entries {
			rows[e.Row] = append(rows[e.Row], term{j, e.Coef})
		}
	}
	b := bufio.NewWriter(w) // it keeps the first error for Flush
	printf := func(format string, args ...any) { _, _ = fmt.Fprintf(b, format, args...) }
	sum := func(terms []term, unit *big.Int) {
		if len(terms) == 0 {
			terms = []term{{0, new(big.Int)}} // the format has no empty sum
		}
		for k, t := range terms {
			if k > 0 && k%4 == 0 {
				printf("\n  ") // some readers limit a line's length
			}
			coef, _ := Fraction(t.coef, unit).Float64()
			sign := '+'
			if coef < 0 {
				sign = '-'
			}
			printf(" %c %s %v", sign, strconv.FormatFloat(math.Abs(coef), 'g', -1, 64), p.Cols[t.col].Name)
		}
	}

	sense, unit := "Maximize", p.Unit
	if p.Negated {
		sense, unit = "Minimize", new(big.Int).Neg(unit)
	}
	printf("\\ %s\n%s\n objective:", comment, sense)
	sum(costs, unit)
	printf("\nSubject To\n")
	for i, r := range p.Rows {
		printf(" %v:", r.Name)
		sum(rows[i], r.Unit)
		relation := "<="
		if r.Equal {
			relation = "="
		}
		limit, _ := r.Limit.Float64()
		printf(" %s %v\n", relation, limit)
	}
	printf("Bounds\n")
	for _, c := range p.Cols {
		if c.Free {
			printf(" %v free\n", c.Name)
		}
	}
	heading := "Binary\n"
	for _, c := range p.Cols {
		if c.Binary {
			printf("%s %v\n", heading, c.Name)
			heading = ""
		}
	}
	printf("End\n")
	return b.Flush()
}

package kernel

import (
	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core/game"
)

// Product turns the opponent's strategy into a player's utility vector.
type Product struct{ table *game.Table }

// NewProduct returns the product with a player's table.
func (ISA) NewProduct(table *game.Table) *Product { return &Product{table} }

// Multiply writes the utility against the strategy other to dst.
func (p *Product) Multiply(dst, other []float64) {
	clear(dst)
	for j, weight := range other {
		floats.AddScaled(dst, weight, p.table.Against(j))
	}
}

package polytope

import (
	"context"
	"math/big"
)

// partners returns every vertex that may be in equilibrium with one of the
// opponent's. It looks only at the face on which the best responses to each are
// played, which in a lopsided game is far less than the whole polytope.
func (p *polytope) partners(ctx context.Context, opponents []vertex, budget int) ([]vertex, error) {
	s := &search{budget: budget, seen: map[labels]bool{}, inFaces: true}
	walked := map[labels]bool{}
	for _, x := range opponents {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.polytope = p.face(x.labels)
		if x.labels == x.nonbasic {
			// The equations usually leave one point. Otherwise search the face.
			if d := s.reach(s.all.without(x.labels)); d != nil {
				if d.feasible() {
					s.record(d)
				}
				continue
			}
		}
		if !walked[s.absent] {
			walked[s.absent] = true
			if err := s.walk(ctx); err != nil {
				return nil, err
			}
		}
	}
	return s.vertices, nil
}

// face returns the part of the polytope where only these actions are played.
func (p *polytope) face(played labels) *polytope {
	f := &polytope{rows: make([][]big.Int, len(p.rows)), all: p.all}
	for v, label := range p.label {
		isCoordinate := v < len(p.rows[0])
		if isCoordinate && !played.has(label) {
			f.absent.add(label)
			continue
		}
		f.label = append(f.label, label)
		for r := 0; isCoordinate && r < len(p.rows); r++ {
			f.rows[r] = append(f.rows[r], p.rows[r][v]) // shared, and only read
		}
	}
	return f
}

// reach pivots from the origin to the basis in which the variables with these
// labels are nonbasic. It returns nil if that is singular.
func (p *polytope) reach(nonbasic labels) *dictionary {
	d := origin(p.rows)
	for c := range d.nonbasic {
		for r := 0; !nonbasic.has(p.label[d.nonbasic[c]]); r++ {
			if r == len(d.basic) {
				return nil
			}
			if nonbasic.has(p.label[d.basic[r]]) && d.sign(r, c) != 0 {
				next := blank(len(d.basic), len(d.nonbasic))
				d.pivotInto(next, r, c)
				d = next
			}
		}
	}
	return d
}

func (d *dictionary) feasible() bool {
	for r := range d.basic {
		if d.sign(r, len(d.nonbasic)) < 0 {
			return false
		}
	}
	return true
}

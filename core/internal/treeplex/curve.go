package treeplex

// The coordinates of a curve.
const (
	massAxis  = 0
	priceAxis = 1
)

// negligible is the extent of breakpoints that count as one. Leaving them
// together keeps the pending maps finite in trees of any depth.
const negligible = 1e-150

// curve is an increasing, piecewise linear price of mass, from the origin. Its
// breakpoints are a splay tree, so adding a curve of m to one of n takes time
// m·log n, and a whole tree of any shape takes n·log² n.
type curve struct {
	root int32
	size int32   // counts the breakpoints that were cut off, too
	ray  float64 // the slope after the last breakpoint
}

// breakpoint is a node of a curve. No number in it is negative, so its sums do
// not cancel.
type breakpoint struct {
	step        [2]float64    // from the breakpoint before
	span        [2]float64    // the sum of the subtree's steps
	pending     [2][2]float64 // a linear map that the children still need
	left, right int32
}

var identity = [2][2]float64{{1, 0}, {0, 1}}

// forest is the memory of the curves. Node 0 is the empty tree.
type forest struct {
	nodes  []breakpoint
	prices []curve
	path   []int32
}

func newForest(l *layout) forest {
	var most int32
	for top := 0; top < len(l.sets); top = int(l.sets[top].after) {
		first, end := l.slots(top)
		most = max(most, end-first)
	}
	return forest{make([]breakpoint, most+1), make([]curve, most+1), make([]int32, most)}
}

// prepend makes node n the first breakpoint of c, at the given price and no mass.
func (f *forest) prepend(c curve, n int32, price float64) curve {
	f.nodes[n] = breakpoint{step: [2]float64{priceAxis: price}, pending: identity, right: c.root}
	f.total(n)
	return curve{n, c.size + 1, c.ray}
}

// add returns the curve that, at each point of the axis, is the sum of a and b.
// It uses them up, and keeps only the breakpoints up to a mass of 1.
func (f *forest) add(a, b curve, axis int) curve {
	if a.size < b.size {
		a, b = b, a
	}
	slopeA, slopeB := a.ray, b.ray
	if axis == priceAxis {
		slopeA, slopeB = 1/a.ray, 1/b.ray
	}
	// Each of b's breakpoints in turn becomes the root of all that is before it.
	var done int32
	ahead := a.root
	for n, rest := f.pop(b.root); n != 0; n, rest = f.pop(rest) {
		node := &f.nodes[n]
		slope := 0.0
		if node.step[axis] > 0 {
			slope = node.step[1-axis] / node.step[axis]
		}
		var passed int32
		passed, ahead, node.step = f.cut(ahead, axis, node.step[axis], slopeA)
		node.step[1-axis] += slope * node.step[axis]
		node.left, node.right = f.attach(done, passed, axis, slope), 0
		f.total(n)
		done = n
	}
	sum := curve{f.attach(done, ahead, axis, slopeB), a.size + b.size, slopeA + slopeB}
	if axis == priceAxis {
		sum.ray = 1 / sum.ray
	}
	if f.nodes[sum.root].span[massAxis] > 1 {
		var beyond int32
		sum.root, beyond, _ = f.cut(sum.root, massAxis, 1, sum.ray)
		if n, _ := f.pop(beyond); f.nodes[n].step[massAxis] > 0 {
			sum.ray = f.nodes[n].step[priceAxis] / f.nodes[n].step[massAxis]
		}
	}
	return sum
}

// attach adds a line of the given slope to the tree tail, and puts it after the
// tree head, whose root is its last node.
func (f *forest) attach(head, tail int32, axis int, slope float64) int32 {
	shear := identity
	shear[1-axis][axis] = slope
	f.apply(tail, &shear)
	if head == 0 {
		return tail
	}
	f.nodes[head].right = tail
	f.total(head)
	return head
}

// cut splits a tree at a distance along the axis, by top-down splaying. It also
// returns the step from the last breakpoint before to the cut. Past the last of
// all, the curve has the given slope.
func (f *forest) cut(n int32, axis int, distance, slope float64) (before, after int32, step [2]float64) {
	var roots [2]int32
	hooks, path, next := [2]*int32{&roots[0], &roots[1]}, f.path[:0], int32(0)
	reach := func(n int32) float64 {
		f.push(n)
		return f.nodes[f.nodes[n].left].span[axis] + f.nodes[n].step[axis]
	}
	for n != 0 {
		node := &f.nodes[n]
		side := 0
		if r := reach(n); r <= distance {
			distance -= r
			if c := node.right; c != 0 && reach(c) <= distance {
				distance -= reach(c)
				node.right, f.nodes[c].left = f.nodes[c].left, n
				f.total(n)
				n = c
			}
		} else {
			if c := node.left; c != 0 && reach(c) > distance {
				node.left, f.nodes[c].right = f.nodes[c].right, n
				f.total(n)
				n = c
			}
			side, next = 1, n
		}
		path, *hooks[side] = append(path, n), n
		if hooks[side] = &f.nodes[n].right; side == 1 {
			hooks[side] = &f.nodes[n].left
		}
		n = *hooks[side]
	}
	*hooks[0], *hooks[1] = 0, 0
	if crossed := &f.nodes[next].step; crossed[axis] > 0 {
		slope = crossed[1-axis] / crossed[axis]
		// What is left keeps its slope, even if rounding says that nothing is.
		crossed[axis] = max(crossed[axis]-distance, crossed[axis]*0x1p-60)
		crossed[1-axis] = slope * crossed[axis]
	}
	step[axis], step[1-axis] = distance, slope*distance
	for k := len(path) - 1; k >= 0; k-- {
		f.total(path[k])
	}
	return roots[0], roots[1], step
}

// pop takes the first node from a tree that is being used up: the spans of the
// rest are not kept. Popping every node takes linear time.
func (f *forest) pop(n int32) (first, rest int32) {
	for n != 0 {
		f.push(n)
		c := f.nodes[n].left
		if c == 0 {
			break
		}
		f.push(c)
		f.nodes[n].left, f.nodes[c].right = f.nodes[c].right, n
		// apply reads the span, to tell whether anything is there.
		f.total(n)
		n = c
	}
	return n, f.nodes[n].right
}

func (f *forest) total(n int32) {
	node := &f.nodes[n]
	left, right := &f.nodes[node.left].span, &f.nodes[node.right].span
	node.span = [2]float64{left[0] + node.step[0] + right[0], left[1] + node.step[1] + right[1]}
}

// push hands a node's pending map to its children.
func (f *forest) push(n int32) {
	if node := &f.nodes[n]; node.pending != identity {
		f.apply(node.left, &node.pending)
		f.apply(node.right, &node.pending)
		node.pending = identity
	}
}

// apply maps every step of a tree.
func (f *forest) apply(n int32, m *[2][2]float64) {
	node := &f.nodes[n]
	if !(node.span[priceAxis] > negligible) {
		return
	}
	times := func(x, y float64) (float64, float64) { return m[0][0]*x + m[0][1]*y, m[1][0]*x + m[1][1]*y }
	node.step[0], node.step[1] = times(node.step[0], node.step[1])
	node.span[0], node.span[1] = times(node.span[0], node.span[1])
	for j := range 2 {
		node.pending[0][j], node.pending[1][j] = times(node.pending[0][j], node.pending[1][j])
	}
}

package kernel

import (
	"runtime"
	"sync/atomic"
)

// crew runs the same few tasks round after round. A round takes microseconds,
// less than waking a goroutine does, so helpers spin between rounds, and leave
// when none has come for a while. Whoever is free takes a task that nobody has
// begun, so a helper that has no core delays nothing.
type crew struct {
	do    func(task int)
	begun atomic.Int64 // the current round
	tasks []crewTask
}

type crewTask struct {
	taken, done atomic.Int64 // the last round in which it was
	staffed     atomic.Bool
	_           [128]byte // keeps tasks off each other's cache lines
}

// patience is how many times a goroutine polls before it gives way.
const patience = 1 << 17

func newCrew(tasks int, do func(task int)) *crew {
	return &crew{do: do, tasks: make([]crewTask, tasks)}
}

// round runs every task once, and returns when all are done.
func (c *crew) round() {
	round := c.begun.Add(1)
	for i := 1; i < len(c.tasks); i++ {
		if task := &c.tasks[i]; !task.staffed.Load() {
			task.staffed.Store(true)
			go c.help(i)
		}
	}
	for i := range c.tasks {
		c.try(i, round)
	}
	for i := range c.tasks {
		for polls := 1; c.tasks[i].done.Load() != round; polls++ {
			if polls%patience == 0 {
				runtime.Gosched()
			}
		}
	}
}

func (c *crew) try(i int, round int64) {
	if task := &c.tasks[i]; task.taken.CompareAndSwap(round-1, round) {
		c.do(i)
		task.done.Store(round)
	}
}

// help keeps to one task, whose data then stays in its core's cache.
func (c *crew) help(i int) {
	defer c.tasks[i].staffed.Store(false)
	for seen, polls := int64(0), 0; polls < patience; polls++ {
		if round := c.begun.Load(); round != seen {
			c.try(i, round)
			seen, polls = round, 0
		}
	}
}

package demo

import (
	"math/rand/v2"
	"slices"
)

// choice draws values by weight.
type choice[T any] struct {
	values []T
	// upTo holds the running sums of the weights.
	upTo []float64
}

// ranked makes the second value half as common as the first, the third a third as common, and so on.
func ranked[T any](values ...T) choice[T] {
	var c choice[T]
	for i, value := range values {
		c.add(value, 1/float64(i+1))
	}
	return c
}

func (c *choice[T]) add(value T, weight float64) {
	if weight > 0 {
		c.values, c.upTo = append(c.values, value), append(c.upTo, c.total()+weight)
	}
}

func (c *choice[T]) reset() { c.values, c.upTo = c.values[:0], c.upTo[:0] }

func (c *choice[T]) total() float64 {
	if len(c.upTo) == 0 {
		return 0
	}
	return c.upTo[len(c.upTo)-1]
}

func (c *choice[T]) pick(r *rand.Rand) T {
	i, _ := slices.BinarySearch(c.upTo, r.Float64()*c.total())
	return c.values[i]
}

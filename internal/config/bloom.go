package config

import (
	"errors"

	"miniredisd/internal/number"
)

// Bloom is the shape of a Bloom filter that is created without one being given.
type Bloom struct {
	ErrorRate       float64
	InitialSize     int
	ExpansionFactor int
}

func (b *Bloom) settings() table {
	return table{
		{
			Name: "bf-error-rate", Default: "0.01",
			Doc:   "The share of false positives in a Bloom filter that is not given one; above 0.25 it counts as 0.25.",
			value: probability(&b.ErrorRate),
		},
		{
			Name: "bf-initial-size", Default: "100",
			Doc:   "How many items such a filter holds before it first grows.",
			value: integer(&b.InitialSize, 1, 1<<30),
		},
		{
			Name: "bf-expansion-factor", Default: "2",
			Doc:   "How many times larger each new part of such a filter is; with 0 it never grows.",
			value: integer(&b.ExpansionFactor, 0, 1<<15),
		},
	}
}

func probability(field *float64) value {
	return value{
		parse: func(word string) error {
			var ok bool
			if *field, ok = number.ParseDouble([]byte(word)); !ok || *field <= 0 || *field >= 1 {
				return errors.New("argument must be a number between 0 and 1 exclusive")
			}
			return nil
		},
		format: func() string { return string(number.AppendDouble(nil, *field)) },
	}
}

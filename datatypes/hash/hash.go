package hash

import "miniredisd/datatypes"

type Hash struct{ datatypes.Collection }

func Create(v *datatypes.Value) Hash { panic("unfinished") }
func Of(v *datatypes.Value) Hash     { panic("unfinished") }

func (Hash) Earliest() int64          { panic("unfinished") }
func (Hash) ExpireSome(now int64) int { panic("unfinished") }
func EarliestIn(tail []byte) int64    { panic("unfinished") }

package zset

import "miniredisd/datatypes"

type ZSet struct{ datatypes.Collection }

func Create(v *datatypes.Value) ZSet { panic("unfinished") }
func Of(v *datatypes.Value) ZSet     { panic("unfinished") }

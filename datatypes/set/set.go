package set

import "miniredisd/datatypes"

type Set struct{ datatypes.Collection }

func Create(v *datatypes.Value) Set { panic("unfinished") }
func Of(v *datatypes.Value) Set     { panic("unfinished") }

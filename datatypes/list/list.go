package list

import "miniredisd/datatypes"

type List struct{ datatypes.Collection }

func Create(v *datatypes.Value) List { panic("unfinished") }
func Of(v *datatypes.Value) List     { panic("unfinished") }

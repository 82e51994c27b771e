package stream

import "miniredisd/datatypes"

type Stream struct{ datatypes.Collection }

func Create(v *datatypes.Value) Stream { panic("unfinished") }
func Of(v *datatypes.Value) Stream     { panic("unfinished") }

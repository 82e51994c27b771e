package bloom

import "miniredisd/datatypes"

type Chain struct{ datatypes.Collection }

func Create(v *datatypes.Value) Chain { panic("unfinished") }
func Of(v *datatypes.Value) Chain     { panic("unfinished") }

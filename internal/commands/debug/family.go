package debug

import "miniredisd/internal/engine"

func Family() engine.Family { return engine.Family{Group: "server"} }

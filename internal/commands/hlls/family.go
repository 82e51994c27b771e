package hlls

import "miniredisd/internal/engine"

func Family() engine.Family { return engine.Family{Group: "hyperloglog"} }

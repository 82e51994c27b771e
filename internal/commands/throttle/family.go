package throttle

import "miniredisd/internal/engine"

func Family() engine.Family { return engine.Family{Group: "cell"} }

package streams

import "miniredisd/internal/engine"

func Family() engine.Family { return engine.Family{Group: "stream"} }

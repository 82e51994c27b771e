package engine

func (*Ctx) endTrackedRequest(*Command) {}

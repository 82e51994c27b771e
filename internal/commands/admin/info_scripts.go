package admin

import "miniredisd/internal/engine"

func scriptMemoryInfo(*engine.Ctx, *report) {}

func scriptStats(*engine.Ctx, *report) {}

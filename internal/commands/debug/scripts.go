package debug

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/script"
)

func scriptActions() []action {
	return []action{{
		Name: "set-disable-deny-scripts", Syntax: "on:int", Arity: 3,
		Summary: "With 1, scripts may call DEBUG PROTOCOL and DEBUG SLEEP.",
		Run:     toggle(func(c *engine.Ctx, on bool) { script.Of(c).AllowDebug = on }),
	}}
}

package admin

import (
	"miniredisd/internal/acl"
	"miniredisd/internal/engine"
)

func accessStats(c *engine.Ctx, r *report) {
	denied := &c.Engine.Stats.Denied
	r.int64("acl_access_denied_auth", denied[acl.DeniedLogin])
	r.int64("acl_access_denied_cmd", denied[acl.DeniedCommand])
	r.int64("acl_access_denied_key", denied[acl.DeniedKey])
	r.int64("acl_access_denied_channel", denied[acl.DeniedChannel])
}

package connection

import (
	"fmt"
	"slices"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/tracking"
)

// Every change is compared with every prefix, and a client's prefixes with each other.
const maxPrefixes = 4096

func trackingSubcommands() []engine.Command {
	return []engine.Command{{
		Name: "tracking", Since: "6.0.0",
		Syntax:  "<ON | OFF> [REDIRECT client-id:int] [PREFIX prefix [PREFIX prefix ...]] [BCAST] [OPTIN] [OPTOUT] [NOLOOP]",
		Summary: "Has this connection told when a key that it may have cached changes.",
		Arity:   -3, Flags: clientFlags,
		Run: setTracking,
	}, {
		Name: "caching", Syntax: "<YES | NO>", Since: "6.0.0",
		Summary: "Says whether to track the keys of the next command, with OPTIN or OPTOUT.",
		Arity:   3, Flags: clientFlags,
		Run: setCaching,
	}, {
		Name: "getredir", Since: "6.0.0",
		Summary: "Gives the connection that gets this one's invalidations: 0 for itself, -1 for none.",
		Arity:   2, Flags: clientFlags,
		Run: func(c *engine.Ctx) error { return c.Reply.Int64(c.Client.Redirect()) },
	}, {
		Name: "trackinginfo", Since: "6.2.0",
		Summary: "Gives this connection's tracking options.",
		Arity:   2, Flags: clientFlags,
		Run: trackingInfo,
	}}
}

func setTracking(c *engine.Ctx) error {
	o, prefixes, err := parseTracking(c, c.Args(3))
	switch {
	case err != nil:
		return err
	case engine.Is(c.Arg(2), "off"):
		c.Client.StopTracking()
		return c.Reply.OK()
	case !engine.Is(c.Arg(2), "on"):
		return args.ErrSyntax
	}
	if err := checkTracking(c.Client, o, len(prefixes) > 0); err != nil {
		return err
	}
	_, _, tracked := c.Tracked()
	if err := checkPrefixes(prefixes, tracked.Names(c.Client)); err != nil {
		return err
	}
	if err := c.RoomForNames(prefixes); err != nil {
		return err
	}
	if o.Broadcast && len(prefixes) == 0 {
		prefixes = [][]byte{{}}
	}
	c.Client.StartTracking(o, prefixes)
	return c.Reply.OK()
}

func parseTracking(c *engine.Ctx, options args.Options) (o engine.TrackingOptions, prefixes [][]byte, err error) {
	for options.More() && err == nil {
		switch {
		case options.Keyword("redirect", 1):
			if o.Redirect != 0 {
				return o, nil, engine.Error("ERR A client can only redirect to a single other client")
			}
			if o.Redirect, err = args.Int(options.Next()); err == nil && c.ClientByID(o.Redirect) == nil {
				err = engine.Error("ERR The client ID you want redirect to does not exist")
			}
		case options.Keyword("prefix", 1):
			prefixes = append(prefixes, options.Next())
		case options.Flag("bcast"):
			o.Broadcast = true
		case options.Flag("optin"):
			o.OptIn = true
		case options.Flag("optout"):
			o.OptOut = true
		case options.Flag("noloop"):
			o.NoLoop = true
		default:
			err = args.ErrSyntax
		}
	}
	return o, prefixes, err
}

func checkTracking(client *engine.Client, o engine.TrackingOptions, prefixed bool) error {
	const switchOffFirst = " before disabling tracking for this client, and then re-enabling it with a different mode."
	switch old := client.Tracking; {
	case prefixed && !o.Broadcast:
		return engine.Error("ERR PREFIX option requires BCAST mode to be enabled")
	case client.Has(engine.Tracking) && old.Broadcast != o.Broadcast:
		return engine.Error("ERR You can't switch BCAST mode on/off" + switchOffFirst)
	case o.Broadcast && (o.OptIn || o.OptOut):
		return engine.Error("ERR OPTIN and OPTOUT are not compatible with BCAST")
	case o.OptIn && o.OptOut:
		return engine.Error("ERR You can't specify both OPTIN mode and OPTOUT mode")
	case o.OptIn && old.OptOut || o.OptOut && old.OptIn:
		return engine.Error("ERR You can't switch OPTIN/OPTOUT mode" + switchOffFirst)
	}
	return nil
}

// checkPrefixes refuses those that would report one key twice.
func checkPrefixes(added, existing [][]byte) error {
	const format = "ERR Prefix '%s' overlaps with %s prefix '%s'. Prefixes for a single client must not overlap."
	if len(added)+len(existing) > maxPrefixes {
		return fmt.Errorf("ERR A client may have at most %d prefixes", maxPrefixes)
	}
	for i, prefix := range added {
		if other, found := tracking.Overlap(prefix, existing); found {
			return fmt.Errorf(format, engine.Shown(prefix), "an existing", engine.Shown(other))
		}
		if other, found := tracking.Overlap(prefix, added[i+1:]); found {
			return fmt.Errorf(format, engine.Shown(prefix), "another provided", engine.Shown(other))
		}
	}
	return nil
}

func setCaching(c *engine.Ctx) error {
	o := &c.Client.Tracking
	switch yes, no := engine.Is(c.Arg(2), "yes"), engine.Is(c.Arg(2), "no"); {
	case !c.Client.Has(engine.Tracking):
		return engine.Error("ERR CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode enabled")
	case yes && !o.OptIn:
		return engine.Error("ERR CLIENT CACHING YES is only valid when tracking is enabled in OPTIN mode.")
	case no && !o.OptOut:
		return engine.Error("ERR CLIENT CACHING NO is only valid when tracking is enabled in OPTOUT mode.")
	case !yes && !no:
		return args.ErrSyntax
	}
	o.Caching = true
	return c.Reply.OK()
}

func trackingInfo(c *engine.Ctx) error {
	type flag struct {
		name string
		set  bool
	}
	o, on := c.Client.Tracking, c.Client.Has(engine.Tracking)
	flags := slices.DeleteFunc([]flag{
		{"on", on}, {"off", !on}, {"bcast", o.Broadcast},
		{"optin", o.OptIn}, {"caching-yes", o.OptIn && o.Caching}, {"optout", o.OptOut}, {"caching-no", o.OptOut && o.Caching},
		{"noloop", o.NoLoop}, {"broken_redirect", o.RedirectBroken},
	}, func(f flag) bool { return !f.set })

	r := c.Reply
	r.Map(3)
	r.Field("flags").Set(len(flags))
	for _, f := range flags {
		r.BulkString(f.name)
	}
	r.Field("redirect").Int64(c.Client.Redirect())
	_, _, tracked := c.Tracked()
	r.Field("prefixes").Array(tracked.Count(c.Client))
	for _, prefix := range tracked.Names(c.Client) {
		r.Bulk(prefix)
	}
	return nil
}

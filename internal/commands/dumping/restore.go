package dumping

import (
	"errors"
	"fmt"

	"miniredisd/datatypes/hash"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/object"
	"miniredisd/persist/rdb"
)

const (
	errBusyKey   = engine.Error("BUSYKEY Target key name already exists.")
	errTTL       = engine.Error("ERR Invalid TTL value, must be >= 0")
	errIdleTime  = engine.Error("ERR Invalid IDLETIME value, must be >= 0")
	errFrequency = engine.Error("ERR Invalid FREQ value, must be >= 0 and <= 255")
	errFooter    = engine.Error("ERR DUMP payload version or checksum are wrong")
	errFormat    = engine.Error("ERR Bad data format")
)

type restoreOptions struct {
	replace bool
	unit    args.TimeUnit
	use     rdb.Use
}

func parseRestoreOptions(options args.Options) (o restoreOptions, err error) {
	o.unit = args.PX
	for hasIdle := false; err == nil && options.More(); {
		switch {
		case options.Flag("replace"):
			o.replace = true
		case options.Flag("absttl"):
			o.unit = args.PXAT
		case !o.use.HasFrequency && options.Keyword("idletime", 1):
			hasIdle = true
			if o.use.Idle, err = args.Int(options.Next()); o.use.Idle < 0 {
				err = errIdleTime
			}
		case !hasIdle && options.Keyword("freq", 1):
			var frequency int64
			if frequency, err = args.Int(options.Next()); frequency < 0 || frequency > 255 {
				err = errFrequency
			}
			o.use.Frequency, o.use.HasFrequency = uint8(frequency), true
		default:
			err = args.ErrSyntax
		}
	}
	return o, err
}

func (o restoreOptions) deadline(c *engine.Ctx, arg []byte) (int64, error) {
	switch ttl, err := args.Int(arg); {
	case err != nil || ttl == 0:
		return object.NoDeadline, err
	case ttl < 0:
		return 0, errTTL
	default:
		return o.unit.Deadline(c, ttl)
	}
}

func restore(c *engine.Ctx) error {
	options, err := parseRestoreOptions(c.Args(4))
	if err != nil {
		return err
	}
	key := c.Write(c.Arg(1))
	if key.Exists() && !options.replace {
		return errBusyKey
	}
	deadline, err := options.deadline(c, c.Arg(2))
	if err != nil {
		return err
	}
	var value object.Object
	if err := rdb.Restore(&value, c.Arg(3), c.Engine.Keyspace, c.Engine.Config(), c.Now); err != nil {
		return replyFor(err)
	}

	if deadline != object.NoDeadline && deadline <= c.Horizon {
		c.Engine.Keyspace.FreeLoose(&value)
		key.Delete("del")
		key.LogDeleted()
		return c.Reply.OK()
	}
	key.Take(&value)
	if deadline != object.NoDeadline {
		key.SetDeadline(deadline)
	}
	if c.Logging() {
		logRestored(c, key)
	}
	key.Commit("restore")
	options.use.Apply(c.Engine.Meter(), &key.Object)
	return c.Reply.OK()
}

// logRestored gives the forms of a RESTORE that cannot be logged as it came.
func logRestored(c *engine.Ctx, key *engine.Key) {
	switch {
	case key.Type() == object.TypeHash && hash.Of(key.Value()).Earliest() != hash.Never:
		// Redis and Valkey each reject the other's payload for such a hash.
		key.LogDeleted()
		encoder := rdb.Encoder{Now: c.Now}
		encoder.Recipe(&key.Object, func(args [][]byte) {
			form := c.Log(string(args[0]))
			for _, arg := range args[1:] {
				form.Copy(arg)
			}
		})
	case key.Deadline() != object.NoDeadline:
		c.Log("RESTORE").Args(c.Arg(1)).Int(c.Now.ToWall(key.Deadline())).Args(c.Args(3)...).Word("ABSTTL")
	}
}

// replyFor words a payload's fault as Redis does, and adds the cause if it is no damage.
func replyFor(err error) error {
	var failure *rdb.Error
	switch {
	case !errors.As(err, &failure):
		return errFooter
	case errors.Is(err, rdb.ErrUnsupported):
		return fmt.Errorf("%w: %w", errFormat, failure.Cause)
	}
	return errFormat
}

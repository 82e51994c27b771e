package geos

import (
	"miniredisd/datatypes"
	"miniredisd/datatypes/geo"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/zsets"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func placeCommands() []engine.Command {
	read := spec.Key(1, spec.RO|spec.Access)
	return []engine.Command{{
		Name: "geoadd", Since: "3.2.0",
		Syntax:  "key [NX | XX] [CH] longitude latitude member [longitude latitude member ...]",
		Summary: "Puts members on the map, or moves them.",
		Arity:   -5, Flags: spec.Write | spec.DenyOOM, Keys: spec.Key(1, spec.RW|spec.Update), Member: 4,
		Run: geoAdd,
	}, {
		Name: "geopos", Syntax: "key [member [member ...]]", Since: "3.2.0",
		Summary: "Tells where members are, as longitudes and latitudes.",
		Arity:   -2, Flags: spec.ReadOnly, Keys: read, Member: 2,
		Run: geoPos,
	}, {
		Name: "geohash", Syntax: "key [member [member ...]]", Since: "3.2.0",
		Summary: "Tells where members are, as standard geohashes.",
		Arity:   -2, Flags: spec.ReadOnly, Keys: read, Member: 2,
		Run: geoHash,
	}, {
		Name: "geodist", Syntax: "key member1 member2 [" + unitSyntax + "]", Since: "3.2.0",
		Summary: "Measures how far apart two members are.",
		Arity:   -4, Flags: spec.ReadOnly, Keys: read, Member: 2,
		Run: geoDist,
	}}
}

func geoAdd(c *engine.Ctx) error {
	places := args.Options(c.Args(2))
	options, countMoved := takeAddOptions(&places)
	if len(places) == 0 || len(places)%3 != 0 || options.OnlyNew && options.OnlyExisting {
		return args.ErrSyntax
	}
	var room [16]float64
	scores := room[:0]
	for i := 0; i < len(places); i += 3 {
		p, err := parsePoint(places[i], places[i+1])
		if err != nil {
			return err
		}
		scores = append(scores, p.Hash().Score())
	}

	key, err := c.WriteCollection(c.Arg(1), object.TypeZSet)
	if err != nil {
		return err
	}
	z, count, changed := zset.Of(key.OrCreate()), 0, 0
	z.Expect(len(scores), zsets.Limits(c))
	var form *engine.Forms
	if c.Logging() {
		form = c.Log("ZADD").Args(key.Name())
	}
	for i, score := range scores {
		_, outcome := z.Add(places[3*i+2], score, options, zsets.Limits(c))
		if outcome.Changed() {
			if changed++; form != nil {
				form.Double(score).Args(places[3*i+2])
			}
		}
		if outcome == zset.Added || countMoved && outcome == zset.Updated {
			count++
		}
	}
	if changed > 0 {
		key.CommitMany("zadd", changed)
	}
	return c.Reply.Int(count)
}

func takeAddOptions(rest *args.Options) (options zset.Options, countMoved bool) {
	for {
		switch {
		case rest.Flag("nx"):
			options.OnlyNew = true
		case rest.Flag("xx"):
			options.OnlyExisting = true
		case rest.Flag("ch"):
			countMoved = true
		default:
			return options, countMoved
		}
	}
}

func geoPos(c *engine.Ctx) error {
	return locateEach(c, func(p geo.Point, found bool) {
		if found {
			replyWithPoint(c, p)
		} else {
			c.Reply.NullArray()
		}
	})
}

func geoHash(c *engine.Ctx) error {
	return locateEach(c, func(p geo.Point, found bool) {
		text := p.Geohash()
		c.Reply.BulkOrNull(text[:], found)
	})
}

// locateEach replies with an array that has an element for each member named.
func locateEach(c *engine.Ctx, reply func(p geo.Point, found bool)) error {
	v, err := c.ReadCollection(c.Arg(1), object.TypeZSet)
	if err != nil {
		return err
	}
	c.Reply.Array(c.Argc() - 2)
	for _, member := range c.Args(2) {
		reply(locate(v, member))
	}
	return nil
}

func geoDist(c *engine.Ctx) (err error) {
	unit := 1.0
	if c.Argc() > 5 {
		return args.ErrSyntax
	}
	if c.Argc() == 5 {
		if unit, err = parseUnit(c.Arg(4)); err != nil {
			return err
		}
	}
	v, err := c.ReadCollection(c.Arg(1), object.TypeZSet)
	if err != nil {
		return err
	}
	from, foundFrom := locate(v, c.Arg(2))
	to, foundTo := locate(v, c.Arg(3))
	if !foundFrom || !foundTo {
		return c.Reply.Null()
	}
	replyWithDistance(c, geo.Distance(from, to)/unit)
	return nil
}

// locate returns where a member is. The sorted set may be nil.
func locate(v *datatypes.Value, member []byte) (p geo.Point, found bool) {
	if v == nil {
		return p, false
	}
	score, found := zset.Of(v).Score(member)
	return geo.HashOf(score).Point(), found
}

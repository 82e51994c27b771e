package geos

import (
	"cmp"

	"miniredisd/datatypes"
	"miniredisd/datatypes/geo"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/commands/zsets"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func searchCommands() []engine.Command {
	const (
		radius = "radius <" + unitSyntax + ">"
		area   = "<FROMMEMBER member | FROMLONLAT longitude latitude> " +
			"<BYRADIUS " + radius + " | BYBOX width height <" + unitSyntax + ">> [ASC | DESC] [COUNT count [ANY]]"
		withs    = " [WITHCOORD] [WITHDIST] [WITHHASH]"
		inCircle = radius + withs + " [COUNT count [ANY]] [ASC | DESC]"
		store    = " [STORE key | STOREDIST key]"

		read, overwrite = spec.RO | spec.Access, spec.OW | spec.Update
	)
	storeKeys := func(from int) spec.Keys {
		options := spec.Options{First: from, WithOperands: []spec.Option{
			{Keyword: "COUNT", Operands: 1}, {Keyword: "STORE", Operands: 1}, {Keyword: "STOREDIST", Operands: 1},
		}}
		after := func(keyword string) spec.Keys { return spec.KeyAfter(keyword, from, overwrite).Among(options) }
		return spec.Key(1, read).And(after("STORE")).And(after("STOREDIST"))
	}
	return []engine.Command{{
		Name: "geosearch", Syntax: "key " + area + withs, Since: "6.2.0",
		Summary: "Lists the members inside a circle or a box.",
		Arity:   -7, Flags: spec.ReadOnly, Keys: spec.Key(1, read),
		Run: geoSearch,
	}, {
		Name: "geosearchstore", Syntax: "destination source " + area + " [STOREDIST]", Since: "6.2.0",
		Summary: "Stores the members inside a circle or a box.",
		Arity:   -8, Flags: spec.Write | spec.DenyOOM, Keys: spec.Key(1, overwrite).And(spec.Key(2, read)),
		Run: geoSearchStore,
	}, {
		Name: "georadius", Syntax: "key longitude latitude " + inCircle + store, Since: "3.2.0",
		Summary: "Lists or stores the members near a point. GEOSEARCH and GEOSEARCHSTORE are newer.",
		Arity:   -6, Flags: spec.Write | spec.DenyOOM, Keys: storeKeys(6),
		Run: storeClause.aroundPoint,
	}, {
		Name: "georadius_ro", Syntax: "key longitude latitude " + inCircle, Since: "3.2.10",
		Summary: "Lists the members near a point. GEOSEARCH is newer.",
		Arity:   -6, Flags: spec.ReadOnly, Keys: spec.Key(1, read),
		Run: noClause.aroundPoint,
	}, {
		Name: "georadiusbymember", Syntax: "key member " + inCircle + store, Since: "3.2.0",
		Summary: "Lists or stores the members near another. GEOSEARCH and GEOSEARCHSTORE are newer.",
		Arity:   -5, Flags: spec.Write | spec.DenyOOM, Keys: storeKeys(5), Member: 2,
		Run: storeClause.aroundMember,
	}, {
		Name: "georadiusbymember_ro", Syntax: "key member " + inCircle, Since: "3.2.10",
		Summary: "Lists the members near another. GEOSEARCH is newer.",
		Arity:   -5, Flags: spec.ReadOnly, Keys: spec.Key(1, read), Member: 2,
		Run: noClause.aroundMember,
	}}
}

func geoSearch(c *engine.Ctx) error {
	source, err := c.ReadCollection(c.Arg(1), object.TypeZSet)
	if err != nil {
		return err
	}
	q := query{source: source}
	return q.run(c, c.Args(2), areaClause)
}

func geoSearchStore(c *engine.Ctx) error {
	source, err := c.ReadCollection(c.Arg(2), object.TypeZSet)
	if err != nil {
		return err
	}
	q := query{source: source, stores: true, destination: c.Arg(1)}
	return q.run(c, c.Args(3), areaClause)
}

func (extra clause) aroundPoint(c *engine.Ctx) error {
	source, err := c.ReadCollection(c.Arg(1), object.TypeZSet)
	q := query{source: source}
	if err := cmp.Or(err, q.takePoint(c.Arg(2), c.Arg(3)), q.takeRadius(c.Arg(4), c.Arg(5))); err != nil {
		return err
	}
	return q.run(c, c.Args(6), extra)
}

func (extra clause) aroundMember(c *engine.Ctx) error {
	source, err := c.ReadCollection(c.Arg(1), object.TypeZSet)
	q := query{source: source}
	if source != nil { // Like Redis, judge the radius only once the key is found.
		err = cmp.Or(q.takeMember(c.Arg(2)), q.takeRadius(c.Arg(3), c.Arg(4)))
	}
	if err != nil {
		return err
	}
	return q.run(c, c.Args(5), extra)
}

// run completes the query from its options, and carries it out.
func (q *query) run(c *engine.Ctx, options [][]byte, extra clause) error {
	if err := cmp.Or(q.parseOptions(options, extra), q.check(c.Arg(0), extra)); err != nil {
		return err
	}
	var room [128]geo.Hit
	switch hits := q.search(room[:]); {
	case !q.stores:
		return q.reply(c, hits)
	case extra == areaClause:
		return q.store(c, hits, "geosearchstore")
	default:
		return q.store(c, hits, "georadiusstore")
	}
}

func (q *query) search(room []geo.Hit) (hits []geo.Hit) {
	if q.source == nil {
		return nil
	}
	z, count, order := zset.Of(q.source), cmp.Or(q.count, geo.NoLimit), q.order
	switch {
	case q.anyWillDo:
		hits = q.shape().Search(z, count, room)
	case q.count > 0 && order != geo.FarthestFirst:
		hits, order = q.shape().Nearest(z, count, room), geo.NearestFirst
	default:
		hits = q.shape().Search(z, geo.NoLimit, room)
	}
	if order != 0 {
		order.Sort(hits)
	}
	return hits[:min(len(hits), count)]
}

func (q *query) reply(c *engine.Ctx, hits []geo.Hit) error {
	var digits datatypes.Digits
	details := q.details()
	c.Reply.Array(len(hits))
	for _, hit := range hits {
		if details > 0 {
			c.Reply.Array(1 + details)
		}
		c.Reply.Bulk(hit.Member.Text(&digits))
		if q.withDist {
			replyWithDistance(c, hit.Distance/q.unit)
		}
		if q.withHash {
			c.Reply.Int64(int64(hit.Score))
		}
		if q.withCoord {
			replyWithPoint(c, geo.HashOf(hit.Score).Point())
		}
	}
	return nil
}

func (q *query) store(c *engine.Ctx, hits []geo.Hit, event engine.Event) error {
	var digits datatypes.Digits
	draft := c.NewDraft(object.TypeZSet)
	result := zset.Of(draft.Value())
	result.Expect(len(hits), zsets.Limits(c))
	form := q.logStore(c, len(hits))
	for _, hit := range hits {
		if q.storesDist {
			hit.Score = hit.Distance / q.unit
		}
		member := hit.Member.Text(&digits)
		result.Add(member, hit.Score, zset.Options{}, zsets.Limits(c))
		if form != nil {
			form.Double(hit.Score).Copy(member)
		}
	}
	c.Write(q.destination).StoreMany(draft, event, len(hits))
	return c.Reply.Int(len(hits))
}

// logStore records the result in place of the request, since another server may pick other members
// for a COUNT, or round distances otherwise. It returns the form to add the members to, if any.
func (q *query) logStore(c *engine.Ctx, members int) *engine.Forms {
	if !c.Logging() {
		return nil
	}
	if c.Log("DEL").Args(q.destination); members == 0 {
		return nil
	}
	return c.Log("ZADD").Args(q.destination)
}

package geos

import (
	"fmt"

	"miniredisd/datatypes"
	"miniredisd/datatypes/geo"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
)

// A query is the arguments of any of the commands that search.
type query struct {
	source *datatypes.Value // nil if there is no such key

	fromMember, fromPoint bool
	centre                geo.Point

	byRadius, byBox       bool
	radius, width, height float64
	unit                  float64 // in metres

	order     geo.Order // zero for any
	count     int       // zero for all
	anyWillDo bool

	withDist, withHash, withCoord bool

	stores, storesDist bool
	destination        []byte
}

// A clause is a group of options that only some of the commands have.
type clause int

const (
	noClause    clause = iota
	storeClause        // STORE key, STOREDIST key
	areaClause         // FROMMEMBER, FROMLONLAT, BYRADIUS, BYBOX, and a bare STOREDIST if storing
)

func (q *query) parseOptions(options args.Options, extra clause) (err error) {
	for options.More() && err == nil {
		switch {
		case options.Flag("withdist"):
			q.withDist = true
		case options.Flag("withhash"):
			q.withHash = true
		case options.Flag("withcoord"):
			q.withCoord = true
		case options.Flag("asc"):
			q.order = geo.NearestFirst
		case options.Flag("desc"):
			q.order = geo.FarthestFirst
		case options.Flag("any"):
			q.anyWillDo = true
		case options.Keyword("count", 1):
			err = q.takeCount(options.Next())
		case extra == storeClause && options.Keyword("store", 1):
			q.stores, q.storesDist, q.destination = true, false, options.Next()
		case extra == storeClause && options.Keyword("storedist", 1):
			q.stores, q.storesDist, q.destination = true, true, options.Next()
		case extra == areaClause:
			options, err = q.takeArea(options)
		default:
			err = args.ErrSyntax
		}
	}
	return err
}

func (q *query) takeArea(options args.Options) (rest args.Options, err error) {
	switch {
	case q.stores && options.Flag("storedist"):
		q.storesDist = true
	case !q.fromPoint && options.Keyword("frommember", 1):
		err = q.takeMember(options.Next())
	case !q.fromMember && options.Keyword("fromlonlat", 2):
		err = q.takePoint(options.Next(), options.Next())
	case !q.byBox && options.Keyword("byradius", 2):
		err = q.takeRadius(options.Next(), options.Next())
	case !q.byRadius && options.Keyword("bybox", 3):
		err = q.takeBox(options.Next(), options.Next(), options.Next())
	default:
		err = args.ErrSyntax
	}
	return options, err
}

func (q *query) takeCount(arg []byte) error {
	count, err := args.Int(arg)
	if q.count = int(count); err == nil && count <= 0 {
		return engine.Error("ERR COUNT must be > 0")
	}
	return err
}

func (q *query) takeMember(member []byte) error {
	centre, found := locate(q.source, member)
	if q.fromMember, q.centre = true, centre; !found && q.source != nil {
		return engine.Error("ERR could not decode requested zset member")
	}
	return nil
}

func (q *query) takePoint(longitude, latitude []byte) (err error) {
	q.fromPoint = true
	q.centre, err = parsePoint(longitude, latitude)
	return err
}

func (q *query) takeRadius(radius, unit []byte) (err error) {
	q.byRadius = true
	if q.radius, err = parseLength(radius, "radius"); err != nil {
		return err
	}
	if q.radius < 0 {
		return engine.Error("ERR radius cannot be negative")
	}
	q.unit, err = parseUnit(unit)
	return err
}

func (q *query) takeBox(width, height, unit []byte) (err error) {
	q.byBox = true
	if q.width, err = parseLength(width, "width"); err != nil {
		return err
	}
	if q.height, err = parseLength(height, "height"); err != nil {
		return err
	}
	if q.width < 0 || q.height < 0 {
		return engine.Error("ERR height or width cannot be negative")
	}
	q.unit, err = parseUnit(unit)
	return err
}

// check judges how the options go together. name is the command's, as the client spelled it.
func (q *query) check(name []byte, extra clause) error {
	const withs = " is not compatible with WITHDIST, WITHHASH and WITHCOORD options"
	switch {
	case q.stores && q.details() > 0 && extra == areaClause:
		return engine.Error("ERR GEOSEARCHSTORE" + withs)
	case q.stores && q.details() > 0:
		return engine.Error("ERR STORE option in GEORADIUS" + withs)
	case extra == areaClause && !q.fromMember && !q.fromPoint:
		return fmt.Errorf("ERR exactly one of FROMMEMBER or FROMLONLAT can be specified for %s", string(name))
	case extra == areaClause && !q.byRadius && !q.byBox:
		return fmt.Errorf("ERR exactly one of BYRADIUS and BYBOX can be specified for %s", string(name))
	case q.anyWillDo && q.count == 0:
		return engine.Error("ERR the ANY argument requires COUNT argument")
	}
	return nil
}

// details returns how many things are told about each member besides its name.
func (q *query) details() (n int) {
	for _, wanted := range [...]bool{q.withDist, q.withHash, q.withCoord} {
		if wanted {
			n++
		}
	}
	return n
}

func (q *query) shape() geo.Shape {
	if q.byBox {
		return geo.Box(q.centre, q.width*q.unit, q.height*q.unit)
	}
	return geo.Circle(q.centre, q.radius*q.unit)
}

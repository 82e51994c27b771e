package geos

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"miniredisd/datatypes/geo"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
)

const unitSyntax = "M | KM | FT | MI"

// parseUnit returns the metres in a unit.
func parseUnit(arg []byte) (float64, error) {
	switch {
	case engine.Is(arg, "m"):
		return 1, nil
	case engine.Is(arg, "km"):
		return 1000, nil
	case engine.Is(arg, "ft"):
		return 0.3048, nil
	case engine.Is(arg, "mi"):
		return 1609.34, nil // Redis's mile, 4 mm short of the real one
	}
	return 0, engine.Error("ERR unsupported unit provided. please use M, KM, FT, MI")
}

func parseLength(arg []byte, name string) (float64, error) {
	length, ok := number.ParseDouble(arg)
	if !ok {
		return 0, engine.Error("ERR need numeric " + name)
	}
	return length, nil
}

func parsePoint(longitude, latitude []byte) (p geo.Point, err error) {
	if p.Longitude, err = args.Double(longitude); err != nil {
		return p, err
	}
	if p.Latitude, err = args.Double(latitude); err != nil || p.Valid() {
		return p, err
	}
	pair := strings.NewReplacer("+Inf", "inf", "-Inf", "-inf").Replace(fmt.Sprintf("%f,%f", p.Longitude, p.Latitude))
	return p, engine.Error("ERR invalid longitude,latitude pair " + pair)
}

func replyWithPoint(c *engine.Ctx, p geo.Point) {
	c.Reply.Array(2)
	c.Reply.Double(p.Longitude)
	c.Reply.Double(p.Latitude)
}

// replyWithDistance writes four decimal places. Like Redis, it scales first and rounds then.
func replyWithDistance(c *engine.Ctx, distance float64) {
	const scale = 10_000
	var room [24]byte
	scaled := int64(math.RoundToEven(distance * scale))
	text := strconv.AppendInt(room[:0], scaled/scale, 10)
	point := len(text)
	text = strconv.AppendInt(text, scale+scaled%scale, 10) // The 1 in front keeps any zeros.
	text[point] = '.'
	c.Reply.Bulk(text)
}

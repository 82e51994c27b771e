package hashes

import (
	"math"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
)

// The newer commands list their fields as FIELDS numfields field [field ...]. In some the list is
// all that follows the key, and in others it may come anywhere among the options.

const fieldsSyntax = "FIELDS numfields:int field [field ...]"

// parseOnlyFields parses a list that is all that follows the key.
func parseOnlyFields(c *engine.Ctx) ([][]byte, error) {
	options := args.Options(c.Args(2))
	if !options.Flag("fields") {
		return nil, engine.Error("ERR Mandatory argument FIELDS is missing or not at the right position")
	}
	n, err := args.AtLeast(options.Next(), 1, "ERR Number of fields must be a positive integer")
	if err == nil && n != int64(len(options)) {
		err = engine.Error("ERR The `numfields` parameter must match the number of arguments")
	}
	return options, err
}

// editOnlyFields is edit for such a list. Like Redis, it judges the key's type first.
func editOnlyFields(c *engine.Ctx) (editor, [][]byte, error) {
	fields, malformed := parseOnlyFields(c)
	e, err := edit(c, fields, fieldsAlone)
	if err == nil {
		err = malformed
	}
	return e, fields, err
}

// A listFormat describes a list that comes among options. Redis words its errors by the command.
type listFormat struct {
	step               int
	least              int // with fewer arguments than this after FIELDS, it is cut short
	cutShort, badCount engine.Error
}

// parse reads all the options. It hands those that are not the list to option, which reports
// whether it took any, and returns the list.
func (f listFormat) parse(options *args.Options, option func() (taken bool, err error)) (list [][]byte, err error) {
	for options.More() && err == nil {
		var taken bool
		switch {
		case !options.Flag("fields"):
			if taken, err = option(); !taken {
				err = engine.Error("ERR unknown argument: " + engine.Shown(options.Next()))
			}
		case list != nil:
			err = engine.Error("ERR FIELDS keyword specified multiple times")
		default:
			list, err = f.take(options)
		}
	}
	if list == nil && err == nil {
		err = engine.Error("ERR missing FIELDS argument")
	}
	return list, err
}

// take reads what follows the keyword FIELDS.
func (f listFormat) take(options *args.Options) (list [][]byte, err error) {
	if len(*options) < f.least {
		return nil, f.cutShort
	}
	n, ok := number.ParseInt(options.Next())
	if !ok || n < 1 || n > math.MaxInt32 {
		return nil, f.badCount
	}
	length := int(n) * f.step
	if length > len(*options) {
		return nil, engine.Error("ERR wrong number of arguments")
	}
	list, *options = (*options)[:length], (*options)[length:]
	return list, nil
}

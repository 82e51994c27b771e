package debug

import (
	"strings"

	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
)

// sampleReply sends the samples that Redis does, since client libraries' tests expect them.
func sampleReply(c *engine.Ctx) error {
	w := c.Reply
	switch strings.ToLower(string(c.Arg(2))) {
	case "string":
		return w.BulkString("Hello World")
	case "integer":
		return w.Int(12345)
	case "double":
		return w.Double(3.141)
	case "bignum":
		return w.BigNumber("1234567999999999999999999999999999999")
	case "null":
		return w.Null()
	case "array":
		return countToThree(w, w.Array, false)
	case "set":
		return countToThree(w, w.Set, false)
	case "map":
		return countToThree(w, w.Map, true)
	case "attrib":
		return sampleAttribute(w)
	case "push":
		return samplePush(w)
	case "verbatim":
		return w.Text("This is a verbatim\nstring")
	case "true":
		return w.Bool(true)
	case "false":
		return w.Bool(false)
	}
	return engine.Error("ERR Wrong protocol type name. Please use one of the following: " +
		"string|integer|double|bignum|null|array|set|map|attrib|push|verbatim|true|false")
}

func countToThree(w *resp.Writer, start func(n int) error, withValues bool) error {
	err := start(3)
	for i := range 3 {
		if w.Int(i); withValues {
			w.Bool(i == 1)
		}
	}
	return err
}

func sampleAttribute(w *resp.Writer) error {
	if w.RESP3 {
		w.Attributes(1)
		w.Field("key-popularity").Array(2)
		w.Field("key:123").Int(90)
	}
	return w.BulkString("Some real reply following the attribute")
}

func samplePush(w *resp.Writer) error {
	if !w.RESP3 {
		return engine.Error("ERR RESP2 is not supported by this command")
	}
	w.BulkString("Some real reply following the push reply")
	w.Push(2)
	return w.Field("server-cpu-usage").Int(42)
}

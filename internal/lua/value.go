package lua

import glua "github.com/yuin/gopher-lua"

// Value is a Lua value: Nil, a Bool, a Number, a String, a *Table, a *Function, a *Userdata or a
// coroutine. It is never Go's nil. Tell them apart with a type switch, and test for nil with
// v == Nil. Do not call its String method, which spells numbers wrongly: use ToString.
type Value = glua.LValue

type (
	// Bool is true or false.
	Bool = glua.LBool
	// Number is a float64. NumberValue makes a Value of a small integer without allocating.
	Number = glua.LNumber
	// String is a string of any bytes.
	String = glua.LString
	// Function comes from Machine.Compile, Machine.NewFunction or a script, and belongs to the
	// machine that made it.
	Function = glua.LFunction
)

// Nil is Lua's nil.
var Nil = glua.LNil

// The two booleans.
const (
	True  = Bool(true)
	False = Bool(false)
)

// Userdata is a value that scripts can only pass around and compare, such as cjson.null.
type Userdata struct {
	// Text is what tostring gives for it.
	Text string
}

// Type makes a *Userdata a Value.
func (*Userdata) Type() glua.LValueType { return glua.LTUserData }

func (u *Userdata) String() string { return u.Text }

// TypeName is what Lua's type function returns for v.
func TypeName(v Value) string { return v.Type().String() }

// Truth reports whether v is neither nil nor false.
func Truth(v Value) bool {
	switch v := v.(type) {
	case Bool:
		return bool(v)
	case *glua.LNilType:
		return false
	}
	return true
}

// isNil is v == Nil, without the call that comparing two interfaces costs.
func isNil(v Value) bool {
	_, is := v.(*glua.LNilType)
	return is
}

// ToString returns a string as it is and a number as FormatNumber spells it.
func ToString(v Value) (string, bool) {
	switch v := v.(type) {
	case String:
		return string(v), true
	case Number:
		return FormatNumber(float64(v)), true
	}
	return "", false
}

// ToNumber returns a number as it is and a string as ParseNumber reads it.
func ToNumber(v Value) (float64, bool) {
	switch v := v.(type) {
	case Number:
		return float64(v), true
	case String:
		return ParseNumber(string(v))
	}
	return 0, false
}

// typeNames are boxed once, for the function type.
var typeNames = func() (boxed [glua.LTTable + 1]Value) {
	for i := range boxed {
		boxed[i] = String(glua.LValueType(i).String())
	}
	return boxed
}()

package engine

import (
	"strconv"

	"miniredisd/internal/number"
	"miniredisd/object"
)

// A handler whose request would not do the same again says what to record in its place:
//
//	if c.Logging() {
//		c.Log("PEXPIREAT").Args(name).Int(c.Now.ToWall(deadline))
//	}
//
// The forms that it gives replace the request, and are dropped unless the call commits something.

// Logging reports whether there is a journal to give forms to.
func (c *Ctx) Logging() bool { return c.journal != nil }

// Log begins a form with a command's name, and ends the one before. Logging must be true.
func (c *Ctx) Log(command string) *Forms { return c.forms.begin(command) }

// maxText is the most room for text that Forms keep between uses, or add ahead of need.
const maxText = 1 << 20

// Forms are commands that are being put together. Each method adds to the last of them.
type Forms struct {
	args   [][]byte // of all the commands, end to end
	starts []int    // where each command's are
	text   []byte   // the arguments that were copied; growing it leaves the earlier ones in place
}

func (f *Forms) begin(command string) *Forms {
	f.starts = append(f.starts, len(f.args))
	return f.Word(command)
}

// add copies a whole command.
func (f *Forms) add(args [][]byte) {
	f.starts = append(f.starts, len(f.args))
	for _, arg := range args {
		f.Copy(arg)
	}
}

func (f *Forms) at(i int) [][]byte {
	if i+1 < len(f.starts) {
		return f.args[f.starts[i]:f.starts[i+1]]
	}
	return f.args[f.starts[i]:]
}

func (f *Forms) clear() {
	if len(f.args) == 0 {
		return
	}
	if cap(f.args) > maxScratch || cap(f.text) > maxText {
		*f = Forms{}
	}
	clear(f.args) // They may refer to a client's input.
	f.args, f.starts, f.text = f.args[:0], f.starts[:0], f.text[:0]
}

// Args adds arguments that stay as they are until the handler has returned, as the request's do.
func (f *Forms) Args(args ...[]byte) *Forms {
	f.args = append(f.args, args...)
	return f
}

// Copy adds an argument that may not last.
func (f *Forms) Copy(arg []byte) *Forms {
	if len(arg) > cap(f.text)-len(f.text) { // Append would copy the earlier ones too, and each copy would stay.
		f.text = make([]byte, 0, max(len(arg), min(2*cap(f.text), maxText)))
	}
	return f.extend(append(f.text, arg...))
}

// Word adds a keyword.
func (f *Forms) Word(word string) *Forms { return f.extend(append(f.text, word...)) }

// Int adds a whole number.
func (f *Forms) Int(n int64) *Forms { return f.extend(strconv.AppendInt(f.text, n, 10)) }

// Double adds a number with all the digits that it takes to read it back.
func (f *Forms) Double(x float64) *Forms { return f.extend(number.AppendDouble(f.text, x)) }

// extend makes an argument of what has been appended to the text.
func (f *Forms) extend(text []byte) *Forms {
	f.args, f.text = append(f.args, text[len(f.text):len(text):len(text)]), text
	return f
}

// LogString gives the form that makes the key what it now is: a string with its deadline, or gone.
// The handler must open no other key afterwards.
func (k *Key) LogString() {
	switch c := k.ctx; {
	case !c.Logging():
	case !k.Exists():
		k.LogDeleted()
	case k.Deadline() == object.NoDeadline:
		c.Log("SET").Args(k.Name(), k.Text())
	default:
		c.Log("SET").Args(k.Name(), k.Text()).Word("PXAT").Int(c.Now.ToWall(k.Deadline()))
	}
}

// LogDeadline gives the form of what Expire or Persist has done to the key.
func (k *Key) LogDeadline() {
	switch c := k.ctx; {
	case !c.Logging():
	case !k.Exists():
		k.LogDeleted()
	case k.Deadline() == object.NoDeadline:
		c.Log("PERSIST").Args(k.Name())
	default:
		c.Log("PEXPIREAT").Args(k.Name()).Int(c.Now.ToWall(k.Deadline()))
	}
}

// LogDeleted gives the form that deletes the key.
func (k *Key) LogDeleted() {
	if k.ctx.Logging() {
		k.ctx.Log("DEL").Args(k.Name())
	}
}

package lua

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"miniredisd/internal/lua/parser"
)

// chunk is what errors need to know about one piece of compiled source. It is the first constant
// of each of its functions, which is how a running function leads to it.
type chunk struct {
	name  string
	sites []site // Site 0 stands for no site.
}

func (*chunk) Type() glua.LValueType { return glua.LTUserData }
func (c *chunk) String() string      { return c.name }

// site describes a node of the rewritten tree. The node carries the site's number in place of its
// line, and the compiler copies that to each instruction that it makes of the node.
type site struct {
	line     int
	operands []variable // What an error calls each operand. A call's is the function.
	constant Value      // What a placeholder stands for, or nil at the edge of a loop.
}

// variable is how an error names a value, such as "local 'x'". The zero value has no name.
type variable struct{ kind, name string }

// Compile turns source into a function, without running it. The chunk name is as in Lua:
// "@user_script" gives messages like "user_script:1: unexpected symbol near '+'", which is the
// text of the error returned.
func (m *Machine) Compile(source, chunkName string) (*Function, error) {
	c := &chunk{name: chunkName, sites: []site{{line: 1}}}
	proto, err := m.compile(source, c)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", shortName(chunkName, syntaxNameSize), err)
	}
	return &Function{Proto: proto}, nil
}

func (m *Machine) compile(source string, c *chunk) (*glua.FunctionProto, *parser.Error) {
	tree, err := parser.Parse(source, func(s string) bool { _, ok := ParseNumber(s); return ok })
	if err != nil {
		return nil, err
	}
	r := newRewriter(m, c)
	tree = r.block(tree)
	if r.err != nil {
		return nil, r.err
	}
	proto, failure := glua.Compile(tree, "")
	if failure != nil {
		problem := &glua.CompileError{}
		errors.As(failure, &problem)
		// After the parser's checks, it can only have run out of registers or of reach.
		if strings.Contains(problem.Message, "jump") {
			return nil, &parser.Error{Line: c.sites[problem.Line].line, Message: tooLong}
		}
		return nil, &parser.Error{Line: c.sites[problem.Line].line, Message: "function or expression too complex"}
	}
	if !r.function.usesVarargs {
		proto.IsVarArg = 0 // Entering it is quicker so.
	}
	return proto, c.link(proto)
}

// placeholderName is a global that no script can spell. The rewriter turns every constant into a
// read of it, for link to turn back. The compiler thus never sees a constant, so it cannot misread
// "010", fold 0*-1 to 0 or search its list of constants in quadratic time, and a constant can be
// any value, such as an operator.
const placeholderName = "(placeholder)"

// An instruction has 6 bits of opcode, then 8 of register, then 18 of constant or distance.
const (
	opcodeShift  = 26
	registerBits = 0xff << 18
	maxConstants = 1 << 18
	maxJump      = 1<<17 - 1
	maxUpvalues  = 60 // Lua's limit. gopher-lua would miscount past 255.

	tooLong = "control structure too long"
)

// link replaces the placeholders in a compiled function and those within it.
func (c *chunk) link(proto *glua.FunctionProto) *parser.Error {
	line := c.sites[proto.LineDefined].line
	if len(proto.DbgUpvalues) > maxUpvalues {
		return &parser.Error{Line: line, Message: fmt.Sprintf("function at line %d has more than %d upvalues", line, maxUpvalues)}
	}
	constants, indexes, loopStarts := []Value{c}, map[Value]int{}, map[int]int{}
	for pc, instruction := range proto.Code {
		if int(instruction>>opcodeShift) != glua.OP_GETGLOBAL {
			continue
		}
		number := proto.DbgSourcePositions[pc]
		s := &c.sites[number]
		if s.constant == nil {
			// The compiler lets a long jump backwards overflow, so measure between the edges.
			if start, seen := loopStarts[number]; seen && pc-start > maxJump {
				return &parser.Error{Line: s.line, Message: tooLong}
			}
			loopStarts[number] = pc
			proto.Code[pc] = uint32(glua.OP_CLOSE)<<opcodeShift | instruction&registerBits
			continue
		}
		index, known := indexes[s.constant]
		if !known {
			index = len(constants)
			constants, indexes[s.constant] = append(constants, s.constant), index
		}
		if index >= maxConstants {
			return &parser.Error{Line: s.line, Message: "constant table overflow"}
		}
		proto.Code[pc] = uint32(glua.OP_LOADK)<<opcodeShift | instruction&registerBits | uint32(index)
	}
	// A node that the rewriter added without a site belongs to the one before, if it is interrupted.
	for pc := 1; pc < len(proto.DbgSourcePositions); pc++ {
		proto.DbgSourcePositions[pc] = cmp.Or(proto.DbgSourcePositions[pc], proto.DbgSourcePositions[pc-1])
	}
	// Keep only what runs, in slices of the right size: the compiler's hold 20 KB a function.
	*proto = glua.FunctionProto{
		NumUpvalues: proto.NumUpvalues, NumParameters: proto.NumParameters, NumUsedRegisters: proto.NumUsedRegisters,
		IsVarArg:           proto.IsVarArg &^ glua.VarArgNeedsArg, // The rewriter makes the table arg.
		Code:               slices.Clone(proto.Code),
		Constants:          constants,
		FunctionPrototypes: slices.Clone(proto.FunctionPrototypes),
		DbgSourcePositions: slices.Clone(proto.DbgSourcePositions),
	}
	for _, inner := range proto.FunctionPrototypes {
		if err := c.link(inner); err != nil {
			return err
		}
	}
	return nil
}

// How long a chunk's name may be in a syntax error and in an error at run time.
const (
	syntaxNameSize  = 80
	runtimeNameSize = 60
)

// shortName is how messages spell a chunk name. One that starts with neither @ nor = is the
// source itself, as from loadstring.
func shortName(name string, size int) string {
	name = beforeZero(name)
	if plain, ok := strings.CutPrefix(name, "="); ok {
		return plain[:min(len(plain), size-1)]
	}
	if file, ok := strings.CutPrefix(name, "@"); ok {
		if room := size - 8; len(file) > room {
			return "..." + file[len(file)-room:]
		}
		return file
	}
	start := name[:min(len(name), size-17)]
	if end := strings.IndexAny(start, "\r\n"); end >= 0 {
		start = start[:end]
	}
	if start != name {
		start += "..."
	}
	return `[string "` + start + `"]`
}

// mark gives node a new site.
func mark[N ast.PositionHolder](c *chunk, node N, s site) N {
	node.SetLine(len(c.sites))
	c.sites = append(c.sites, s)
	return node
}

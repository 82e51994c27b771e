// Package parser reads Lua 5.1 source into gopher-lua's syntax tree, by recursive descent over the
// grammar in section 8 of the Lua manual.
//
// gopher-lua's own parser will not do. It says only "syntax error" where clients expect Lua's
// words, it reserves goto, and it has no limits, so deep source would overflow Go's stack later.
//
// A node's line is the one that Lua reports for an error in it: mostly that of its last token, but
// for a call that of its opening bracket. Function statements come out as the assignments that
// they stand for.
package parser

import (
	"fmt"

	"github.com/yuin/gopher-lua/ast"
)

const (
	// MaxNesting is how deep blocks, brackets and right-hand operands may nest, as in Lua.
	MaxNesting = 200
	// MaxTokens bounds the memory and time that compiling takes.
	MaxTokens = 1_000_000
	// functionTokens is what a function counts as, since the compiler spends 20 KB on each.
	functionTokens = 50
)

// TooDeep is the message for source that nests past a limit.
const TooDeep = "chunk has too many syntax levels"

// Error is a mistake in the source.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

type parser struct {
	lexer    lexer
	token    token // The next to be consumed.
	lastLine int   // Of the one before.
	tokens   int
	depth    int
	function functionState
}

type functionState struct {
	variadic bool
	loops    int
}

// Parse returns the statements of source. isNumber judges the spelling of numbers.
func Parse(source string, isNumber func(string) bool) (chunk []ast.Stmt, err *Error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *Error:
			chunk, err = nil, failure
		default:
			panic(failure)
		}
	}()
	p := &parser{lexer: lexer{source, 1, isNumber}, function: functionState{variadic: true}}
	p.advance()
	chunk = p.block()
	p.expect(kindEOF)
	return chunk, nil
}

func (p *parser) fail(message string) {
	if p.token.kind == "\x00" { // Lua takes this token for none.
		panic(&Error{p.lexer.line, message})
	}
	p.lexer.fail(message, p.token.text)
}

func (p *parser) advance() token {
	if p.tokens++; p.tokens > MaxTokens {
		panic(&Error{p.lexer.line, "chunk has too many tokens"})
	}
	consumed := p.token
	p.lastLine = p.lexer.line
	p.token = p.lexer.next()
	return consumed
}

func (p *parser) accept(kind string) bool {
	if p.token.kind != kind {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(kind string) token {
	if p.token.kind != kind {
		p.fail(fmt.Sprintf("'%s' expected", kind))
	}
	return p.advance()
}

// expectClosing expects the token that closes one opened on an earlier line, or the same.
func (p *parser) expectClosing(closer, opener string, line int) {
	if p.token.kind != closer && line != p.lexer.line {
		p.fail(fmt.Sprintf("'%s' expected (to close '%s' at line %d)", closer, opener, line))
	}
	p.expect(closer)
}

func (p *parser) name() string { return p.expect(kindName).text }

func (p *parser) descend() {
	if p.depth++; p.depth >= MaxNesting {
		panic(&Error{p.lexer.line, TooDeep})
	}
}

func at[N ast.PositionHolder](line int, node N) N {
	node.SetLine(line)
	return node
}

func (p *parser) atBlockEnd() bool {
	switch p.token.kind {
	case "else", "elseif", "end", "until", kindEOF:
		return true
	}
	return false
}

func (p *parser) block() (statements []ast.Stmt) {
	p.descend()
	for last := false; !last && !p.atBlockEnd(); p.accept(";") {
		last = p.token.kind == "return" || p.token.kind == "break"
		statements = p.appendStatement(statements)
	}
	p.depth--
	return statements
}

// loopBody reads a block and the keyword that closes the loop.
func (p *parser) loopBody(closer, opener string, line int) []ast.Stmt {
	p.function.loops++
	body := p.block()
	p.function.loops--
	p.expectClosing(closer, opener, line)
	return body
}

func (p *parser) appendStatement(to []ast.Stmt) []ast.Stmt {
	line := p.lexer.line
	switch {
	case p.accept("if"):
		return append(to, p.ifStatement(line))
	case p.accept("while"):
		condition := p.expression()
		p.expect("do")
		return append(to, at(line, &ast.WhileStmt{Condition: condition, Stmts: p.loopBody("end", "while", line)}))
	case p.accept("repeat"):
		body := p.loopBody("until", "repeat", line)
		return append(to, at(line, &ast.RepeatStmt{Stmts: body, Condition: p.expression()}))
	case p.accept("for"):
		return append(to, p.forStatement(line))
	case p.accept("do"):
		body := p.block()
		p.expectClosing("end", "do", line)
		return append(to, at(line, &ast.DoBlockStmt{Stmts: body}))
	case p.accept("function"):
		return append(to, p.functionStatement(line))
	case p.accept("local"):
		return append(to, p.localStatement(line)...)
	case p.accept("return"):
		var results []ast.Expr
		if !p.atBlockEnd() && p.token.kind != ";" {
			results = p.expressions()
		}
		return append(to, at(line, &ast.ReturnStmt{Exprs: results}))
	case p.accept("break"):
		if p.function.loops == 0 {
			p.fail("no loop to break")
		}
		return append(to, at(line, &ast.BreakStmt{}))
	}
	return append(to, p.callOrAssignment())
}

// ifStatement makes each elseif an if in the else before it.
func (p *parser) ifStatement(line int) ast.Stmt {
	first := p.branch()
	last := first
	for p.accept("elseif") {
		next := p.branch()
		last.Else, last = []ast.Stmt{next}, next
	}
	if p.accept("else") {
		last.Else = p.block()
	}
	p.expectClosing("end", "if", line)
	return first
}

func (p *parser) branch() *ast.IfStmt {
	branch := at(p.lastLine, &ast.IfStmt{Condition: p.expression()})
	p.expect("then")
	branch.Then = p.block()
	return branch
}

func (p *parser) names() []string {
	names := []string{p.name()}
	for p.accept(",") {
		names = append(names, p.name())
	}
	return names
}

func (p *parser) forStatement(line int) ast.Stmt {
	names := p.names()
	if len(names) == 1 && p.accept("=") {
		loop := &ast.NumberForStmt{Name: names[0], Init: p.expression()}
		p.expect(",")
		loop.Limit = p.expression()
		if p.accept(",") {
			loop.Step = p.expression()
		}
		p.expect("do")
		loop.SetLine(p.lastLine)
		loop.Stmts = p.loopBody("end", "for", line)
		return loop
	}
	if len(names) == 1 && p.token.kind != "in" {
		p.fail("'=' or 'in' expected")
	}
	p.expect("in")
	loop := at(p.lexer.line, &ast.GenericForStmt{Names: names})
	loop.Exprs = p.expressions()
	p.expect("do")
	loop.Stmts = p.loopBody("end", "for", line)
	return loop
}

func assignment(line int, target, value ast.Expr) ast.Stmt {
	return at(line, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{value}})
}

func (p *parser) functionStatement(line int) ast.Stmt {
	var target ast.Expr = at(line, &ast.IdentExpr{Value: p.name()})
	for p.accept(".") {
		target = p.field(target)
	}
	if p.accept(":") {
		target = p.field(target)
		return assignment(line, target, p.functionBody(line, "self"))
	}
	return assignment(line, target, p.functionBody(line))
}

func (p *parser) localStatement(line int) []ast.Stmt {
	if p.accept("function") {
		name := p.name()
		return []ast.Stmt{
			at(line, &ast.LocalAssignStmt{Names: []string{name}}),
			assignment(line, at(line, &ast.IdentExpr{Value: name}), p.functionBody(p.lexer.line)),
		}
	}
	declaration := at(line, &ast.LocalAssignStmt{Names: p.names()})
	if p.accept("=") {
		declaration.Exprs = p.expressions()
	}
	return []ast.Stmt{declaration}
}

func (p *parser) callOrAssignment() ast.Stmt {
	target, form := p.suffixed()
	if form == formCall {
		return at(target.Line(), &ast.FuncCallStmt{Expr: target})
	}
	statement := &ast.AssignStmt{}
	for {
		if form != formVariable {
			p.fail("syntax error")
		}
		statement.Lhs = append(statement.Lhs, target)
		if !p.accept(",") {
			break
		}
		target, form = p.suffixed()
	}
	p.expect("=")
	statement.Rhs = p.expressions()
	return at(p.lastLine, statement)
}

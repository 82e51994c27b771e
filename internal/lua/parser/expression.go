package parser

import "github.com/yuin/gopher-lua/ast"

// The precedences of section 2.5.6 of the manual, lowest first.
const (
	precedenceNone = iota
	precedenceOr
	precedenceAnd
	precedenceComparison
	precedenceConcat
	precedenceSum
	precedenceProduct
	precedenceUnary
	precedencePower
)

func precedenceOf(operator string) int {
	switch operator {
	case "or":
		return precedenceOr
	case "and":
		return precedenceAnd
	case "<", ">", "<=", ">=", "~=", "==":
		return precedenceComparison
	case "..":
		return precedenceConcat
	case "+", "-":
		return precedenceSum
	case "*", "/", "%":
		return precedenceProduct
	case "^":
		return precedencePower
	}
	return precedenceNone
}

func (p *parser) expressions() []ast.Expr {
	list := []ast.Expr{p.expression()}
	for p.accept(",") {
		list = append(list, p.expression())
	}
	return list
}

func (p *parser) expression() ast.Expr { return p.above(precedenceNone) }

// above reads an expression whose operators all have a precedence above floor.
func (p *parser) above(floor int) ast.Expr {
	p.descend()
	left := p.operand()
	for precedenceOf(p.token.kind) > floor {
		operator := p.advance().kind
		switch precedence := precedenceOf(operator); precedence {
		case precedenceOr, precedenceAnd:
			left = &ast.LogicalOpExpr{Operator: operator, Lhs: left, Rhs: p.above(precedence)}
		case precedenceComparison:
			left = &ast.RelationalOpExpr{Operator: operator, Lhs: left, Rhs: p.above(precedence)}
		case precedenceConcat: // This and ^ group to the right.
			left = &ast.StringConcatOpExpr{Lhs: left, Rhs: p.above(precedence - 1)}
		case precedencePower:
			left = &ast.ArithmeticOpExpr{Operator: operator, Lhs: left, Rhs: p.above(precedence - 1)}
		default:
			left = &ast.ArithmeticOpExpr{Operator: operator, Lhs: left, Rhs: p.above(precedence)}
		}
		left.SetLine(p.lastLine)
	}
	p.depth--
	return left
}

func (p *parser) operand() (e ast.Expr) {
	switch kind := p.token.kind; {
	case p.accept("not"):
		e = &ast.UnaryNotOpExpr{Expr: p.above(precedenceUnary)}
	case p.accept("-"):
		e = &ast.UnaryMinusOpExpr{Expr: p.above(precedenceUnary)}
	case p.accept("#"):
		e = &ast.UnaryLenOpExpr{Expr: p.above(precedenceUnary)}
	case p.accept("nil"):
		e = &ast.NilExpr{}
	case p.accept("true"):
		e = &ast.TrueExpr{}
	case p.accept("false"):
		e = &ast.FalseExpr{}
	case p.accept("function"):
		return p.functionBody(p.lexer.line)
	case kind == kindNumber:
		e = &ast.NumberExpr{Value: p.advance().text}
	case kind == kindString:
		e = &ast.StringExpr{Value: p.advance().value}
	case kind == "{":
		e = p.table()
	case kind == "...":
		if !p.function.variadic {
			p.fail("cannot use '...' outside a vararg function")
		}
		p.advance()
		e = &ast.Comma3Expr{}
	default:
		e, _ = p.suffixed()
		return e
	}
	return at(p.lastLine, e)
}

// form says what a statement that starts with an expression can be.
type form int

const (
	formVariable form = iota
	formCall
	formBracketed
)

// suffixed reads a name or a bracketed expression, then any fields, indexes and calls.
func (p *parser) suffixed() (ast.Expr, form) {
	e, form := p.primary()
	for {
		switch kind := p.token.kind; {
		case p.accept("."):
			e, form = p.field(e), formVariable
		case kind == "[":
			key := p.index()
			e, form = at(p.lastLine, &ast.AttrGetExpr{Object: e, Key: key}), formVariable
		case p.accept(":"):
			e, form = p.call(&ast.FuncCallExpr{Receiver: e, Method: p.name()}), formCall
		case kind == "(" || kind == "{" || kind == kindString:
			e, form = p.call(&ast.FuncCallExpr{Func: e}), formCall
		default:
			return e, form
		}
	}
}

func (p *parser) primary() (ast.Expr, form) {
	line := p.lexer.line
	if p.token.kind == kindName {
		return at(line, &ast.IdentExpr{Value: p.name()}), formVariable
	}
	if !p.accept("(") {
		p.fail("unexpected symbol")
	}
	e := p.expression()
	p.expectClosing(")", "(", line)
	switch e := e.(type) { // Brackets cut many values to one.
	case *ast.FuncCallExpr:
		e.AdjustRet = true
	case *ast.Comma3Expr:
		e.AdjustRet = true
	}
	return e, formBracketed
}

func (p *parser) nameAsString() ast.Expr {
	name := p.name()
	return at(p.lastLine, &ast.StringExpr{Value: name})
}

func (p *parser) field(object ast.Expr) ast.Expr {
	key := p.nameAsString()
	return at(p.lastLine, &ast.AttrGetExpr{Object: object, Key: key})
}

func (p *parser) index() ast.Expr {
	p.expect("[")
	key := p.expression()
	p.expect("]")
	return key
}

func (p *parser) call(call *ast.FuncCallExpr) ast.Expr {
	line := p.lexer.line
	switch p.token.kind {
	case kindString:
		call.Args = []ast.Expr{at(line, &ast.StringExpr{Value: p.advance().value})}
	case "{":
		call.Args = []ast.Expr{p.table()}
	case "(":
		if line != p.lastLine {
			p.fail("ambiguous syntax (function call x new statement)")
		}
		if p.advance(); p.token.kind != ")" {
			call.Args = p.expressions()
		}
		p.expectClosing(")", "(", line)
	default:
		p.fail("function arguments expected")
	}
	return at(line, call)
}

func (p *parser) table() ast.Expr {
	table, line := &ast.TableExpr{}, p.lexer.line
	for p.expect("{"); p.token.kind != "}"; {
		field := &ast.Field{}
		if ahead := p.lexer; p.token.kind == kindName && ahead.next().kind == "=" {
			field.Key = p.nameAsString()
		} else if p.token.kind == "[" {
			field.Key = p.index()
		}
		if field.Key != nil {
			p.expect("=")
		}
		field.Value = p.expression()
		table.Fields = append(table.Fields, field)
		if !p.accept(",") && !p.accept(";") {
			break
		}
	}
	p.expectClosing("}", "{", line)
	return at(p.lastLine, table)
}

// functionBody reads parameters, which follow the implied ones, and a block.
func (p *parser) functionBody(line int, implied ...string) ast.Expr {
	p.tokens += functionTokens
	parameters := &ast.ParList{Names: implied}
	p.expect("(")
	for more := p.token.kind != ")"; more; more = !parameters.HasVargs && p.accept(",") {
		switch {
		case p.token.kind == kindName:
			parameters.Names = append(parameters.Names, p.name())
		case p.accept("..."):
			parameters.HasVargs = true
		default:
			p.fail("<name> or '...' expected")
		}
	}
	p.expect(")")
	outer := p.function
	p.function = functionState{variadic: parameters.HasVargs}
	body := p.block()
	p.function = outer
	p.expectClosing("end", "function", line)
	return at(line, &ast.FunctionExpr{ParList: parameters, Stmts: body})
}

package lua

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// literal returns the value of a constant expression, or nil.
func literal(e ast.Expr) Value {
	switch e := e.(type) {
	case *ast.NilExpr:
		return Nil
	case *ast.TrueExpr:
		return True
	case *ast.FalseExpr:
		return False
	case *ast.StringExpr:
		return String(e.Value)
	case *ast.NumberExpr:
		f, _ := ParseNumber(e.Value)
		return NumberValue(f)
	}
	return nil
}

// single cuts an expression to one value, as brackets do.
func single(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = true
	case *ast.Comma3Expr:
		e.AdjustRet = true
	}
	return e
}

func (r *rewriter) constant(line int, v Value) ast.Expr {
	return mark(r.chunk, &ast.IdentExpr{Value: placeholderName}, site{line: line, constant: v})
}

// operateOn returns a call of an operator. Errors call the operands by names.
func (r *rewriter) operateOn(line int, names []variable, operator *Function, operands ...ast.Expr) ast.Expr {
	call := &ast.FuncCallExpr{Func: r.constant(line, operator), Args: operands, AdjustRet: true}
	return mark(r.chunk, call, site{line: line, operands: names})
}

func (r *rewriter) operate(line int, operator *Function, operands ...ast.Expr) ast.Expr {
	return r.operateOn(line, nil, operator, operands...)
}

// apply is operateOn for operands that are yet to be rewritten.
func (r *rewriter) apply(line int, operator *Function, operands ...ast.Expr) ast.Expr {
	names := r.describe(operands...)
	return r.operateOn(line, names, operator, r.expressions(operands)...)
}

// describe names expressions that are yet to be rewritten.
func (r *rewriter) describe(expressions ...ast.Expr) []variable {
	names := make([]variable, len(expressions))
	for i, e := range expressions {
		switch e := e.(type) {
		case *ast.IdentExpr:
			names[i] = variable{"global", e.Value}
			if l := r.visible[e.Value]; l != nil && l.owner == r.function {
				names[i].kind = "local"
			} else if l != nil {
				names[i].kind = "upvalue"
			}
		case *ast.AttrGetExpr:
			names[i] = variable{"field", "?"}
			if key, ok := e.Key.(*ast.StringExpr); ok {
				names[i].name = beforeZero(key.Value)
			}
		}
	}
	return names
}

func (r *rewriter) expressions(list []ast.Expr) []ast.Expr {
	for i, e := range list {
		list[i] = r.expression(e)
	}
	return list
}

// expression leaves to gopher-lua's instructions what they get right: locals, calls, logic,
// comparison, addition and subtraction. The rest become calls of operators.
func (r *rewriter) expression(expression ast.Expr) ast.Expr {
	if !r.descend(expression) {
		return expression
	}
	defer r.ascend()
	line, operators := expression.Line(), &r.machine.operators
	var names []variable
	switch e := expression.(type) {
	case *ast.IdentExpr:
		l := r.visible[e.Value]
		if l == nil {
			return r.operate(line, r.machine.getGlobal(e.Value))
		}
		l.used, e.Value = true, l.alias
	case *ast.Comma3Expr:
		r.function.usesVarargs = true
	case *ast.AttrGetExpr:
		return r.index(e)
	case *ast.FuncCallExpr:
		names = r.call(e)
	case *ast.FunctionExpr:
		return r.functionLiteral(e)
	case *ast.TableExpr:
		return r.table(e)
	case *ast.LogicalOpExpr:
		e.Lhs, e.Rhs = r.expression(e.Lhs), r.expression(e.Rhs)
	case *ast.RelationalOpExpr:
		e.Lhs, e.Rhs = r.expression(e.Lhs), r.expression(e.Rhs)
	case *ast.UnaryNotOpExpr:
		e.Expr = r.expression(e.Expr)
	case *ast.UnaryMinusOpExpr:
		if n, ok := literal(e.Expr).(Number); ok && n != 0 {
			return r.constant(line, -n)
		}
		names, e.Expr = r.describe(e.Expr), r.expression(e.Expr)
	case *ast.UnaryLenOpExpr:
		return r.apply(line, operators.length, single(e.Expr))
	case *ast.ArithmeticOpExpr:
		if operator := operators.arithmetic[e.Operator]; operator != nil {
			return r.apply(line, operator, e.Lhs, single(e.Rhs))
		}
		names = r.describe(e.Lhs, e.Rhs)
		e.Lhs, e.Rhs = r.expression(e.Lhs), r.expression(e.Rhs)
	case *ast.StringConcatOpExpr:
		return r.apply(line, operators.concat, concatenated(e)...)
	default:
		return r.constant(line, literal(e))
	}
	return mark(r.chunk, expression, site{line: line, operands: names})
}

// concatenated returns the operands of a chain of "..", which is joined in one go.
func concatenated(e ast.Expr) (operands []ast.Expr) {
	for {
		link, ok := e.(*ast.StringConcatOpExpr)
		if !ok {
			return append(operands, single(e))
		}
		operands, e = append(operands, link.Lhs), link.Rhs
	}
}

// index makes one call of the likes of redis.call and KEYS[1], which most scripts consist of.
func (r *rewriter) index(e *ast.AttrGetExpr) ast.Expr {
	key := literal(e.Key)
	if key == nil {
		return r.apply(e.Line(), r.machine.operators.index, e.Object, single(e.Key))
	}
	if global, ok := e.Object.(*ast.IdentExpr); ok && r.visible[global.Value] == nil {
		return r.operateOn(e.Line(), r.describe(global), r.machine.getGlobalField(global.Value, key))
	}
	return r.apply(e.Line(), r.machine.getField(key), single(e.Object))
}

// call rewrites a call in place, and returns the name of the function.
func (r *rewriter) call(e *ast.FuncCallExpr) []variable {
	if e.Receiver == nil {
		names := r.describe(e.Func)
		e.Func, e.Args = r.expression(e.Func), r.expressions(e.Args)
		return names
	}
	// object:name(…) becomes getMethod(object)(receiver(), …), to evaluate the object only once.
	names := []variable{{"method", e.Method}}
	e.Func = r.apply(e.Line(), r.machine.getMethod(e.Method), single(e.Receiver))
	e.Args = slices.Insert(r.expressions(e.Args), 0, r.operate(e.Line(), r.machine.operators.receiver))
	e.Receiver, e.Method = nil, ""
	return names
}

// bundleSize is the most operands that one call takes for a table. Each holds one of the
// function's 200 registers until the call.
const bundleSize = 16

// table passes the values of a constructor, each after its key unless that is a constant string,
// to an operator that knows their layout. Many values go as a tree of bundles.
func (r *rewriter) table(e *ast.TableExpr) ast.Expr {
	var layout tableLayout
	var operands []ast.Expr
	for _, field := range e.Fields {
		switch name, named := literal(field.Key).(String); {
		case field.Key == nil:
			layout.add(fieldLayout{})
			operands = append(operands, r.expression(field.Value))
		case named:
			layout.add(fieldLayout{name: name})
			operands = append(operands, single(r.expression(field.Value)))
		default:
			layout.add(fieldLayout{computed: true})
			operands = append(operands, r.expression(field.Key), single(r.expression(field.Value)))
		}
	}
	for len(operands) > bundleSize {
		var bundles []ast.Expr
		for i := 0; i < len(operands); i += bundleSize {
			end := min(i+bundleSize, len(operands))
			if end < len(operands) {
				single(operands[end-1])
			}
			bundles = append(bundles, r.operate(e.Line(), r.machine.operators.bundle, operands[i:end]...))
		}
		operands = bundles
	}
	return r.operate(e.Line(), r.machine.construct(layout), operands...)
}

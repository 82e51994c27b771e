package lua

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"

	"miniredisd/internal/lua/parser"
)

// maxTreeDepth bounds the recursion of the rewriter and the compiler. The parser limits nesting,
// but a chain such as a+b+c, a.b.c or elseif also deepens the tree by one for each link.
const maxTreeDepth = 1000

// rewriter turns a syntax tree into one that gopher-lua compiles and runs correctly. This file has
// the statements, which are rewritten to avoid faults of the compiler.
type rewriter struct {
	machine *Machine
	chunk   *chunk
	err     *parser.Error
	depth   int

	visible  map[string]*local // The innermost local of each name.
	declared []*local          // The locals in scope, oldest first.
	aliases  int
	function *functionScope
}

type local struct {
	name string
	// alias is its name in the new tree, where no two are alike. The compiler would take the
	// inner f of "local f = function() f() end" for the new local.
	alias    string
	owner    *functionScope
	shadowed *local
	used     bool
}

type functionScope struct{ usesVarargs bool }

func newRewriter(m *Machine, c *chunk) *rewriter {
	return &rewriter{machine: m, chunk: c, visible: map[string]*local{}, function: &functionScope{}}
}

// descend reports whether the tree may go a level deeper. If so, the caller defers ascend.
func (r *rewriter) descend(node ast.PositionHolder) bool {
	if r.depth == maxTreeDepth {
		r.err = &parser.Error{Line: node.Line(), Message: parser.TooDeep}
		return false
	}
	r.depth++
	return true
}

func (r *rewriter) ascend() { r.depth-- }

func (r *rewriter) newAlias() string {
	r.aliases++
	return strconv.Itoa(r.aliases)
}

// declare brings names into scope, and returns their aliases.
func (r *rewriter) declare(names ...string) (aliases []string) {
	for _, name := range names {
		l := &local{name: name, alias: r.newAlias(), owner: r.function, shadowed: r.visible[name]}
		r.visible[name], r.declared = l, append(r.declared, l)
		aliases = append(aliases, l.alias)
	}
	return aliases
}

// leaveScope forgets all but the first n locals.
func (r *rewriter) leaveScope(n int) {
	for _, l := range slices.Backward(r.declared[n:]) {
		r.visible[l.name] = l.shadowed
	}
	r.declared = r.declared[:n]
}

// temporaries returns the declaration of n new locals, and the locals.
func (r *rewriter) temporaries(n int, values ...ast.Expr) (ast.Stmt, []ast.Expr) {
	declaration := &ast.LocalAssignStmt{Exprs: values}
	var locals []ast.Expr
	for range n {
		alias := r.newAlias()
		declaration.Names, locals = append(declaration.Names, alias), append(locals, &ast.IdentExpr{Value: alias})
	}
	return declaration, locals
}

func do(statements ...ast.Stmt) ast.Stmt { return &ast.DoBlockStmt{Stmts: statements} }

func move(to, from ast.Expr) ast.Stmt {
	return &ast.AssignStmt{Lhs: []ast.Expr{to}, Rhs: []ast.Expr{from}}
}

func (r *rewriter) block(statements []ast.Stmt) []ast.Stmt {
	defer r.leaveScope(len(r.declared))
	return r.statements(statements)
}

func (r *rewriter) statements(statements []ast.Stmt) []ast.Stmt {
	for i, s := range statements {
		if r.descend(s) {
			statements[i] = r.statement(s)
			r.ascend()
		}
	}
	return statements
}

func (r *rewriter) statement(statement ast.Stmt) ast.Stmt {
	line := statement.Line()
	switch s := statement.(type) {
	case *ast.AssignStmt:
		return r.assignment(s)
	case *ast.LocalAssignStmt:
		s.Exprs = r.expressions(s.Exprs)
		s.Names = r.declare(s.Names...)
	case *ast.FuncCallStmt:
		s.Expr = r.expression(s.Expr)
	case *ast.ReturnStmt:
		s.Exprs = r.expressions(s.Exprs)
	case *ast.DoBlockStmt:
		s.Stmts = r.block(s.Stmts)
	case *ast.IfStmt:
		s.Condition, s.Then, s.Else = r.expression(s.Condition), r.block(s.Then), r.block(s.Else)
	case *ast.WhileStmt:
		s.Condition, s.Stmts = r.expression(s.Condition), r.block(s.Stmts)
		return r.loop(line, s)
	case *ast.RepeatStmt:
		defer r.leaveScope(len(r.declared))
		s.Stmts, s.Condition = r.statements(s.Stmts), r.expression(s.Condition)
		return r.loop(line, s)
	case *ast.NumberForStmt:
		return r.numericFor(s)
	case *ast.GenericForStmt:
		return r.genericFor(s)
	}
	return mark(r.chunk, statement, site{line: line})
}

// loop puts an instruction that closes upvalues at each edge of a loop. The last is needed because
// the compiler's break leaves those of inner blocks open. The first keeps an outer loop from
// starting with a jump, which the compiler would follow to the wrong place.
func (r *rewriter) loop(line int, loop ast.Stmt) ast.Stmt {
	edge, _ := r.temporaries(1, mark(r.chunk, &ast.IdentExpr{Value: placeholderName}, site{line: line}))
	return do(do(edge), mark(r.chunk, loop, site{line: line}), do(edge))
}

func (r *rewriter) numericFor(s *ast.NumberForStmt) ast.Stmt {
	line := s.Line()
	bound := func(e ast.Expr, what string) ast.Expr {
		if _, ok := literal(e).(Number); ok {
			return r.expression(e)
		}
		return r.operate(line, r.machine.forBound(what), r.expression(e))
	}
	if s.Step == nil {
		s.Step = &ast.NumberExpr{Value: "1"}
	}
	s.Init, s.Limit, s.Step = bound(s.Init, "initial value"), bound(s.Limit, "limit"), bound(s.Step, "step")
	defer r.leaveScope(len(r.declared))
	s.Name = r.declare(s.Name)[0]
	s.Stmts = r.block(s.Stmts)
	return r.loop(line, s)
}

// genericFor spells the loop out as section 2.4.5 of the manual does. gopher-lua's own instruction
// calls the iterator on Go's stack, where nothing would limit recursion.
func (r *rewriter) genericFor(s *ast.GenericForStmt) ast.Stmt {
	line := s.Line()
	start, hidden := r.temporaries(3, r.expressions(s.Exprs)...)
	defer r.leaveScope(len(r.declared))
	names := r.declare(s.Names...)
	first := &ast.IdentExpr{Value: names[0]}
	next := mark(r.chunk, &ast.FuncCallExpr{Func: hidden[0], Args: hidden[1:]}, site{line: line, operands: []variable{{name: "(for generator)"}}})
	body := append([]ast.Stmt{
		&ast.LocalAssignStmt{Names: names, Exprs: []ast.Expr{next}},
		&ast.IfStmt{
			Condition: &ast.RelationalOpExpr{Operator: "==", Lhs: first, Rhs: r.constant(line, Nil)},
			Then:      []ast.Stmt{&ast.BreakStmt{}},
		},
		move(hidden[2], first),
	}, r.block(s.Stmts)...)
	return do(start, r.loop(line, &ast.WhileStmt{Condition: &ast.TrueExpr{}, Stmts: body}))
}

// assignment computes every value into a new local before it stores any. The compiler computes
// straight into the target, which breaks "a, b = b, a" and can overwrite the locals above it.
func (r *rewriter) assignment(s *ast.AssignStmt) ast.Stmt {
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 {
		store := r.target(s.Line(), s.Lhs[0], func(e ast.Expr) ast.Expr { return e })
		return store(single(r.expression(s.Rhs[0])))
	}
	var statements []ast.Stmt
	keep := func(n int, values ...ast.Expr) []ast.Expr {
		declaration, locals := r.temporaries(n, values...)
		statements = append(statements, declaration)
		return locals
	}
	var stores []func(ast.Expr) ast.Stmt
	for _, target := range s.Lhs {
		stores = append(stores, r.target(s.Line(), target, func(e ast.Expr) ast.Expr { return keep(1, e)[0] }))
	}
	for i, value := range slices.Backward(keep(len(stores), r.expressions(s.Rhs)...)) {
		statements = append(statements, stores[i](value))
	}
	return do(statements...)
}

// target returns a function that stores a value in target. A table and key pass through keep.
func (r *rewriter) target(line int, target ast.Expr, keep func(ast.Expr) ast.Expr) func(value ast.Expr) ast.Stmt {
	var operator *Function
	var operands []ast.Expr
	var names []variable
	switch t := target.(type) {
	case *ast.AttrGetExpr:
		names = r.describe(t.Object)
		operator, operands = r.machine.operators.setIndex, []ast.Expr{keep(r.expression(t.Object)), keep(r.expression(t.Key))}
	case *ast.IdentExpr:
		if r.visible[t.Value] != nil {
			return func(value ast.Expr) ast.Stmt { return r.setLocal(r.expression(t), value) }
		}
		operator, operands = r.machine.operators.setGlobal, []ast.Expr{r.constant(line, String(t.Value))}
	}
	return func(value ast.Expr) ast.Stmt {
		return &ast.FuncCallStmt{Expr: r.operateOn(line, names, operator, append(operands, value)...)}
	}
}

func (r *rewriter) setLocal(target, value ast.Expr) ast.Stmt {
	switch value.(type) {
	case *ast.IdentExpr, *ast.ArithmeticOpExpr: // Only their last instruction writes the target.
		return move(target, value)
	}
	declaration, locals := r.temporaries(1, value)
	return do(declaration, move(target, locals[0]))
}

func (r *rewriter) functionLiteral(f *ast.FunctionExpr) ast.Expr {
	line, outer := f.Line(), r.function
	r.function = &functionScope{}
	defer r.leaveScope(len(r.declared))
	f.ParList.Names = r.declare(f.ParList.Names...)
	arg := &local{}
	if f.ParList.HasVargs {
		r.declare("arg")
		arg = r.visible["arg"]
	}
	f.Stmts = r.block(f.Stmts)
	// As in Lua 5.0, a variadic function finds its arguments in the table arg, unless it uses "...".
	if arg.used {
		declaration := &ast.LocalAssignStmt{Names: []string{arg.alias}}
		if !r.function.usesVarargs {
			declaration.Exprs = []ast.Expr{r.operate(line, r.machine.operators.packArg, &ast.Comma3Expr{})}
		}
		f.Stmts = slices.Insert(f.Stmts, 0, ast.Stmt(declaration))
	}
	r.function = outer
	return mark(r.chunk, f, site{line: line})
}

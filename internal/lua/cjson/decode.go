package cjson

import "miniredisd/internal/lua"

// parser descends through a document, one token ahead.
type parser struct {
	*library
	scanner
}

// decode is cjson.decode(text).
func (l *library) decode(m *lua.Machine) int {
	checkOneArgument(m)
	text := m.CheckString(1)
	if len(text) >= 2 && (text[0] == 0 || text[1] == 0) {
		m.Errorf("JSON parser does not support UTF-16 or UTF-32")
	}
	m.Step(len(text) / bytesPerStep)
	defer l.values.Reset()
	p := parser{l, scanner{input: text, lenient: l.decodeInvalidNumbers == on}}
	p.advance()
	v := p.value(0)
	p.advance()
	p.require(tokenEnd, "the end")
	return m.Return(v)
}

func (p *parser) require(t token, expected string) {
	if p.token != t {
		p.fail(expected)
	}
}

func (p *parser) fail(expected string) {
	p.machine.Errorf("Expected %s but found %s at character %d", expected, p.token, p.start+1)
}

// value reads the value that begins at the current token, inside depth tables, and stops on its
// last token.
func (p *parser) value(depth int) lua.Value {
	switch p.token {
	case tokenString:
		return p.values.String(p.text)
	case tokenNumber:
		return lua.NumberValue(p.number)
	case tokenBoolean:
		return lua.Bool(p.input[p.start] == 't')
	case tokenNull:
		return p.null
	case tokenObject:
		return p.object(depth + 1)
	case tokenArray:
		return p.array(depth + 1)
	}
	p.fail("value")
	return lua.Nil
}

// open steps past an opening bracket, and reports whether anything comes before the closing one.
func (p *parser) open(depth int, closing token) bool {
	if depth > min(p.decodeMaxDepth, maxNesting) {
		p.machine.Errorf("Found too many nested data structures (%d) at character %d", depth, p.start+1)
	}
	p.advance()
	return p.token != closing
}

// another steps past an item and its comma, and reports whether there was one.
func (p *parser) another(closing token, expected string) bool {
	if p.advance(); p.token == closing {
		return false
	}
	p.require(tokenComma, expected)
	p.advance()
	return true
}

func (p *parser) array(depth int) lua.Value {
	mark := p.values.Mark()
	for more := p.open(depth, tokenArrayEnd); more; more = p.another(tokenArrayEnd, "comma or array end") {
		p.values.Push(p.value(depth))
	}
	t := p.values.List(mark)
	if p.markArrays == on {
		t.SetMetatable(p.arrayMetatable)
	}
	return t
}

func (p *parser) object(depth int) lua.Value {
	mark := p.values.Mark()
	for more := p.open(depth, tokenObjectEnd); more; more = p.another(tokenObjectEnd, "comma or object end") {
		p.require(tokenString, "object key string")
		p.values.Push(p.values.Key(p.text))
		p.advance()
		p.require(tokenColon, "colon")
		p.advance()
		p.values.Push(p.value(depth))
	}
	return p.values.Map(mark)
}

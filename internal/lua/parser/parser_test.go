package parser

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzParse requires that source either parses or gets an error on one of its lines. What the
// errors say is tested by package lua, against Redis.
func FuzzParse(f *testing.F) {
	f.Add("local function f(a, ...) for i = 1, 2 do break end return {a = 1, [2] = ..., f'x'} end")
	f.Add("if a.b:c(1e+3) then x, y[1] = -#'\\65\\\n' .. [==[\r\n]==], 2^3 elseif not z then --[[ c ]] else end")
	f.Add("repeat for k, v in t do end until a <= b or c ~= 0x1 while true do end; function a.b:c() end")
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := Parse(source, func(string) bool { return true }); err != nil {
			require.NotEmpty(t, err.Message)
			require.Positive(t, err.Line)
			require.LessOrEqual(t, err.Line, 1+strings.Count(source, "\n")+strings.Count(source, "\r"))
		}
	})
}

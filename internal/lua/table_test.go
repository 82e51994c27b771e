package lua

import (
	"flag"
	"maps"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestTableAgreesWithAMap(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		require.NoError(t, seed.Set("1"))
	}
	rapid.Check(t, func(t *rapid.T) {
		table, model := NewTable(rapid.IntRange(0, 5).Draw(t, "items"), rapid.IntRange(0, 20).Draw(t, "fields")), map[Value]Value{}
		for i := range 300 {
			n := rapid.IntRange(-1, 40).Draw(t, "key")
			key := []Value{Number(n), Number(n), Number(n) / 2, String(strconv.Itoa(n))}[rapid.IntRange(0, 3).Draw(t, "kind")]
			if rapid.IntRange(0, 2).Draw(t, "action") == 0 {
				table.Set(key, Nil)
				delete(model, key)
			} else {
				table.Set(key, Number(i))
				model[key] = Number(i)
			}
			for key, value := range model {
				if table.Get(key) != value {
					t.Fatalf("lost %v", key)
				}
			}
			length := Number(table.Len())
			require.True(t, (length == 0 || model[length] != nil) && model[length+1] == nil, "not a border")
		}
		require.Equal(t, model, maps.Collect(table.All()))
	})
}

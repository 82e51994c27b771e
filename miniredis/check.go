package miniredis

import "slices"

// T is the part of *testing.T that the checks need. One that fails also prints the keyspace.
type T interface {
	Helper()
	Errorf(string, ...any)
}

// CheckGet fails the test unless a key holds a string.
func (m *Miniredis) CheckGet(t T, key, expected string) {
	t.Helper()
	if found, err := m.Get(key); err != nil || found != expected {
		m.fail(t, "GET", key, expected, found, err)
	}
}

// CheckList fails the test unless a key holds a list of just these elements.
func (m *Miniredis) CheckList(t T, key string, expected ...string) {
	t.Helper()
	if found, err := m.List(key); err != nil || !slices.Equal(found, expected) {
		m.fail(t, "List", key, expected, found, err)
	}
}

// CheckSet fails the test unless a key holds a set of just these members, given in any order.
func (m *Miniredis) CheckSet(t T, key string, expected ...string) {
	t.Helper()
	expected = slices.Sorted(slices.Values(expected))
	if found, err := m.Members(key); err != nil || !slices.Equal(found, expected) {
		m.fail(t, "Set", key, expected, found, err)
	}
}

func (m *Miniredis) fail(t T, check, key string, expected, found any, err error) {
	t.Helper()
	if err != nil {
		t.Errorf("%s error, key %q: %v%s", check, key, err, m.overview(key))
	} else {
		t.Errorf("%s error, key %q: Expected %#v, got %#v%s", check, key, expected, found, m.overview(key))
	}
}

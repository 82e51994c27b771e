package rdb_test

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"miniredisd/datatypes/bloom"
	"miniredisd/datatypes/hash"
	"miniredisd/datatypes/list"
	"miniredisd/datatypes/set"
	"miniredisd/datatypes/stream"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/config"
	"miniredisd/internal/hashtable"
	"miniredisd/internal/keyspace"
	"miniredisd/object"
	"miniredisd/persist/rdb"
)

const nowMs = 1_800_000_000_000

func now() clock.Reading { return clock.Reading{Wall: time.UnixMilli(nowMs), Expiry: nowMs} }

func newHasher() *hashtable.Hasher { return hashtable.NewRepeatableHasher(1) }

func newKeyspace() *keyspace.Keyspace {
	return keyspace.New(arena.NewOnHeap(), newHasher(), 16)
}

// options load a file at the usual time, and pass over its functions.
func options() rdb.LoadOptions {
	settings := config.Default()
	return rdb.LoadOptions{Config: &settings, Now: now(), Library: func([]byte) error { return nil }}
}

// load loads a file, and checks the keyspace whether or not that worked.
func load(t require.TestingT, file []byte, o rdb.LoadOptions) (*keyspace.Keyspace, rdb.Summary, error) {
	ks := newKeyspace()
	summary, err := rdb.Load(bufio.NewReaderSize(bytes.NewReader(file), 509), ks, o)
	require.NoError(t, ks.Check())
	return ks, summary, err
}

func mustLoad(t require.TestingT, file []byte) *keyspace.Keyspace {
	ks, summary, err := load(t, file, options())
	require.NoError(t, err)
	require.EqualValues(t, len(file), summary.Size)
	return ks
}

// restore returns what a payload holds, and checks that nothing leaks.
func restore(t require.TestingT, payload []byte) (v value, err error) {
	ks := newKeyspace()
	var o object.Object
	if err = rdb.Restore(&o, payload, ks, options().Config, now()); err == nil {
		require.NoError(t, o.Check())
		v = valueOf(&o)
		ks.FreeLoose(&o)
	}
	require.NoError(t, ks.Check())
	return v, err
}

func save(t require.TestingT, ks *keyspace.Keyspace, e *rdb.Encoder) []byte {
	var file bytes.Buffer
	w := rdb.NewFileWriter(&file)
	e.Pause = func() {
		_, err := w.Write(e.Buffer)
		require.NoError(t, err)
		e.Buffer = nil
	}
	fieldDeadlines := false
	for db := range ks.InUse() {
		fieldDeadlines = fieldDeadlines || db.ExpiringHashes() > 0
	}
	e.Header(fieldDeadlines)
	for db := range ks.InUse() {
		volatile, _ := db.Volatile()
		e.Select(db.Index())
		e.Sizes(db.Len(), volatile)
		var o object.Object
		for ref := range db.All() {
			db.Peek(&o, ref)
			e.Entry(&o)
		}
	}
	e.Pause()
	require.NoError(t, w.Close())
	return file.Bytes()
}

type name struct {
	DB  int
	Key text
}

// A value is what a key holds, in plain Go.
type value struct {
	Type           string
	Deadline       int64
	Text           text
	List           []text
	Members        map[text]text // of a hash; of a set, with no values; of a sorted set, with scores
	FieldDeadlines map[text]int64
	Stream         streamValue
}

type streamValue struct {
	Entries    []string
	LastID     string `json:"last_id"`
	Added      uint64 `json:"entries_added"`
	MaxDeleted string `json:"max_deleted_id"`
	Groups     []groupValue
}

type groupValue struct {
	Name      text
	LastID    string `json:"last_delivered_id"`
	Read      *int64 `json:"entries_read"`
	Consumers []text
	Pending   []string
	Activity  []stream.Activity
}

// A text is a string that JSON gives in base64 if it is not printable.
type text string

func (s *text) UnmarshalJSON(b []byte) error {
	var wrapped struct{ Base64 string }
	if json.Unmarshal(b, &wrapped) != nil {
		return json.Unmarshal(b, (*string)(s))
	}
	raw, err := base64.StdEncoding.DecodeString(wrapped.Base64)
	*s = text(raw)
	return err
}

func contents(ks *keyspace.Keyspace) map[name]value {
	all := map[name]value{}
	var o object.Object
	for db := range ks.InUse() {
		for ref := range db.All() {
			db.Peek(&o, ref)
			all[name{db.Index(), text(o.Key())}] = valueOf(&o)
		}
	}
	return all
}

func scoreText(score float64) text { return text(strconv.FormatFloat(score, 'g', -1, 64)) }

func valueOf(o *object.Object) value {
	v := value{Type: o.Type().String(), Members: map[text]text{}, FieldDeadlines: map[text]int64{}}
	if o.Deadline() != object.NoDeadline {
		v.Deadline = o.Deadline()
	}
	switch place := o.Value(); o.Type() {
	case object.TypeString:
		v.Text = text(o.Text())
	case object.TypeList:
		for item := range list.Of(place).Walk(list.Left, 0, list.Of(place).Len()) {
			v.List = append(v.List, text(item))
		}
	case object.TypeHash:
		hash.Of(place).Each(math.MinInt64, func(field, value []byte, deadline int64) {
			if v.Members[text(field)] = text(value); deadline != hash.Never {
				v.FieldDeadlines[text(field)] = deadline
			}
		})
	case object.TypeSet:
		for member := range set.Of(place).All() {
			v.Members[text(member)] = ""
		}
	case object.TypeZSet:
		for member, score := range zset.Of(place).All() {
			v.Members[text(member)] = scoreText(score)
		}
	case object.TypeStream:
		v.Stream = streamValueOf(stream.Of(place))
	case object.TypeBloom:
		c := bloom.Of(place)
		v.Text = text(c.Header())
		for i := range c.Filters() {
			v.List = append(v.List, text(c.Bits(i)))
		}
	}
	return v
}

func idText(id stream.ID) string { return fmt.Sprintf("%d-%d", id.Ms, id.Seq) }

func streamValueOf(s stream.Stream) streamValue {
	h := s.History()
	v := streamValue{LastID: idText(h.LastID), Added: h.Added, MaxDeleted: idText(h.MaxDeleted)}
	s.Ascend(stream.ID{}, stream.MaxID(), func(e stream.Entry) bool {
		var fields []text
		for e.Fields > 0 {
			name, value := e.Next(s.Scratch())
			fields = append(fields, text(name), text(value))
		}
		v.Entries = append(v.Entries, fmt.Sprintf("%s %q", idText(e.ID), fields))
		return true
	})
	for g := range s.Groups {
		at := g.Position()
		group := groupValue{Name: text(g.Name()), LastID: idText(at.LastID)}
		if at.Read != stream.Unknown {
			group.Read = &at.Read
		}
		for c := range g.Consumers {
			group.Consumers, group.Activity = append(group.Consumers, text(c.Name())), append(group.Activity, *c.Activity())
		}
		g.AscendPending(stream.ID{}, func(p stream.Pending) bool {
			group.Pending = append(group.Pending, fmt.Sprintf("[%q,%q,%d,%d]", idText(p.ID), p.Owner.Name(), p.Time, p.Deliveries))
			return true
		})
		v.Groups = append(v.Groups, group)
	}
	return v
}

func requireSame(t *testing.T, want, got map[name]value) {
	t.Helper()
	for name, v := range want {
		require.Equal(t, v, got[name], "%+v", name)
	}
	require.Len(t, got, len(want))
}

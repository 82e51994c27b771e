package engine

import (
	"bytes"
	"strconv"
	"strings"

	"miniredisd/datatypes/hash"
	"miniredisd/internal/config"
	"miniredisd/internal/pubsub"
	"miniredisd/object"
)

// Keyspace notifications are commits, published. A handler gives only an event's name. Its class,
// and whether the key is new, was overwritten or has changed type, are worked out here.

type notifying struct {
	events           config.Events // zero unless some channel is switched on
	fields           Forms         // those that the next commit concerns
	channel, payload []byte
}

func (e *Engine) configureNotifications() {
	if e.notifying.events = e.Config().KeyspaceEvents; e.notifying.events&config.OnAny == 0 {
		e.notifying.events = 0
	}
}

// A keyState is what an open key was as of its last notification. It is kept only while they are on.
type keyState struct {
	existed bool
	typ     object.Type
}

func (k *Key) noteState() {
	if k.ctx.Engine.notifying.events == 0 {
		return
	}
	if k.was.existed = k.Exists(); k.was.existed {
		k.was.typ = k.Type()
	}
}

// NoteField names a hash's field as one that the next commit concerns.
func (k *Key) NoteField(field []byte) {
	if n := &k.ctx.Engine.notifying; n.events&config.OnSubkeys != 0 {
		n.fields.Copy(field)
	}
}

// announce publishes a commit, and what it has done to the key as a whole, in Redis's order.
func (k *Key) announce(event Event) {
	was := k.was
	k.noteState()
	moved := event == "rename_to" || event == "move_to" // MoveFrom has said that the key is new.
	copied := event == "copy_to" || event == "restore"
	switch {
	case event == "hexpired":
		k.noteAllFieldsIfNone()
	case moved || !k.Exists():
	case copied || !was.existed:
		k.publish("new", config.NewKeyEvents)
	case event == "set" || strings.HasSuffix(string(event), "store"):
		k.announceOverwrite(was)
	}
	k.publish(event, classOf(event, k.was.typ))
	if was.existed && (moved || copied) {
		k.announceOverwrite(was)
	}
	k.ctx.Engine.notifying.fields.clear()
}

func (k *Key) announceOverwrite(was keyState) {
	k.publish("overwritten", config.OverwriteEvents)
	if k.Type() != was.typ {
		k.publish("type_changed", config.TypeChangeEvents)
	}
}

// noteAllFieldsIfNone is for a hash that expires whole, without going through its fields.
func (k *Key) noteAllFieldsIfNone() {
	if n := &k.ctx.Engine.notifying; n.events&config.OnSubkeys != 0 && len(n.fields.args) == 0 {
		hash.Of(k.Value()).Each(0, func(field, _ []byte, _ int64) { k.NoteField(field) })
	}
}

// classOf returns the class of an event on a key that has, or last had, some type.
func classOf(event Event, t object.Type) config.Events {
	switch event {
	case NoEvent:
		return 0
	case "expired":
		return config.ExpiredEvents
	case "evicted":
		return config.EvictedEvents
	case "del", "expire", "persist", "rename_from", "rename_to", "move_from", "move_to", "copy_to", "restore":
		return config.GenericEvents
	}
	return [...]config.Events{
		object.TypeString: config.StringEvents, object.TypeList: config.ListEvents, object.TypeHash: config.HashEvents,
		object.TypeSet: config.SetEvents, object.TypeZSet: config.ZSetEvents, object.TypeStream: config.StreamEvents,
		object.TypeBloom: config.ModuleEvents,
	}[t]
}

// publish sends an event on each channel that is switched on, if its class is.
func (k *Key) publish(event Event, class config.Events) {
	n := &k.ctx.Engine.notifying
	if n.events&class == 0 || k.ctx.Engine.hub.Idle() || k.ctx.replaying {
		return
	}
	key := k.Name()
	if n.begin(config.OnKeyspace, "keyspace", k) {
		k.send(append(n.channel, key...), append(n.payload, event...))
	}
	if n.begin(config.OnKeyevent, "keyevent", k) {
		k.send(append(n.channel, event...), append(n.payload, key...))
	}
	if class == config.HashEvents && len(n.fields.args) > 0 {
		k.publishFields(event, n.fields.args)
	}
}

func (k *Key) publishFields(event Event, fields [][]byte) {
	n, key := &k.ctx.Engine.notifying, k.Name()
	if n.begin(config.OnSubkeyspace, "subkeyspace", k) {
		k.send(append(n.channel, key...), appendCounted(append(append(n.payload, event...), '|'), fields...))
	}
	if n.begin(config.OnSubkeyevent, "subkeyevent", k) {
		k.send(append(n.channel, event...), appendCounted(append(appendCounted(n.payload, key), '|'), fields...))
	}
	for _, field := range fields {
		// A line break in the key would make the channel's name ambiguous.
		if n.begin(config.OnSubkeyspaceItem, "subkeyspaceitem", k) && !bytes.ContainsRune(key, '\n') {
			k.send(append(append(append(n.channel, key...), '\n'), field...), append(n.payload, event...))
		}
	}
	if n.begin(config.OnSubkeyspaceEvent, "subkeyspaceevent", k) {
		k.send(append(append(append(n.channel, event...), '|'), key...), appendCounted(n.payload, fields...))
	}
}

// begin reports whether a kind of channel is on, and if so starts its name and an empty payload.
func (n *notifying) begin(on config.Events, kind string, k *Key) bool {
	if n.events&on == 0 {
		return false
	}
	if n.channel == nil {
		const usual = 512
		n.channel, n.payload = make([]byte, 0, usual), make([]byte, 0, usual)
	}
	n.channel = append(append(append(n.channel[:0], "__"...), kind...), '@')
	n.channel = append(strconv.AppendInt(n.channel, int64(k.DB().Index()), 10), "__:"...)
	return true
}

func (k *Key) send(channel, payload []byte) { k.ctx.Publish(pubsub.Channel, channel, payload) }

// appendCounted appends names as "2:f1,3:foo".
func appendCounted(text []byte, names ...[]byte) []byte {
	for i, name := range names {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(strconv.AppendInt(text, int64(len(name)), 10), ':'), name...)
	}
	return text
}

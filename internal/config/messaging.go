package config

import (
	"errors"
	"math"
	"strings"
)

// Messaging says what clients are told of changes.
type Messaging struct {
	KeyspaceEvents       Events
	TrackingTableMaxKeys int
}

// Events is a set of the classes of event that are published, and of the channels that carry them.
type Events uint32

// The members, in the order of eventLetters.
const (
	GenericEvents Events = 1 << iota
	StringEvents
	ListEvents
	SetEvents
	HashEvents
	ZSetEvents
	ExpiredEvents
	EvictedEvents
	StreamEvents
	ModuleEvents
	ArrayEvents
	NewKeyEvents
	OverwriteEvents
	TypeChangeEvents
	OnKeyspace
	OnKeyevent
	MissEvents
	OnSubkeyspace
	OnSubkeyevent
	OnSubkeyspaceItem
	OnSubkeyspaceEvent

	usualEvents = NewKeyEvents - 1 // what the letter A stands for

	// OnSubkeys is the channels that name a hash's fields, and OnAny all the channels.
	OnSubkeys = OnSubkeyspace | OnSubkeyevent | OnSubkeyspaceItem | OnSubkeyspaceEvent
	OnAny     = OnKeyspace | OnKeyevent | OnSubkeys
)

const eventLetters = "g$lshzxetdanocKEmSTIV"

func (m *Messaging) settings() table {
	return table{
		{
			Name: "notify-keyspace-events", Default: "",
			Doc:   "Which changes are published and on which channels, as [letters](messaging.md#keyspace-notifications); with none, nothing is.",
			value: value{parse: m.KeyspaceEvents.parse, format: m.KeyspaceEvents.format},
		},
		{
			Name: "tracking-table-max-keys", Default: "1000000",
			Doc:   "How many keys CLIENT TRACKING remembers before it invalidates some to make room; 0 is no limit.",
			value: integer(&m.TrackingTableMaxKeys, 0, math.MaxInt64),
		},
	}
}

func (e *Events) parse(letters string) error {
	*e = 0
	for _, letter := range letters {
		switch bit := strings.IndexRune(eventLetters, letter); {
		case letter == 'A':
			*e |= usualEvents
		case bit >= 0:
			*e |= 1 << bit
		default:
			return errors.New("Invalid event class character. Use 'Ag$lshzxeKEtmdnocaSTIV'.")
		}
	}
	return nil
}

func (e *Events) format() string {
	letters, rest := "", *e
	if rest&usualEvents == usualEvents {
		letters, rest = "A", rest&^usualEvents
	}
	for bit, letter := range eventLetters {
		if rest&(1<<bit) != 0 {
			letters += string(letter)
		}
	}
	return letters
}

// Package spec is the vocabulary in which commands describe themselves: their flags, their ACL
// categories, and where their keys are. The names are those that COMMAND INFO reports.
package spec

import "strings"

// Flags say how a command behaves.
type Flags uint32

// The flags, in the order in which Redis lists them.
const (
	Write           Flags = 1 << iota // may change data
	ReadOnly                          // reads data and changes none
	DenyOOM                           // may use more memory
	Admin                             // is for operators
	PubSub                            // belongs to publish and subscribe
	NoScript                          // is not allowed in scripts
	Blocking                          // may make the client wait
	Loading                           // is allowed while data is being loaded
	Stale                             // is allowed on a replica that is out of date
	SkipMonitor                       // is not shown by MONITOR
	SkipSlowlog                       // is not recorded by SLOWLOG
	Fast                              // takes constant or logarithmic time
	NoAuth                            // is allowed before AUTH
	NoMandatoryKeys                   // may be given no keys
	NoAsyncLoading                    // is not allowed while a replica loads new data beside the old
	NoMulti                           // is not allowed in a transaction
	MovableKeys                       // has keys that only its other arguments locate
	AllowBusy                         // is allowed while a script is overrunning
	MayReplicate                      // may send replicas something although it is no write; COMMAND does not show it
)

// Names returns the names of the flags that are set.
func (f Flags) Names() []string {
	return namesOf(f, `write readonly denyoom admin pubsub noscript blocking loading stale
		skip_monitor skip_slowlog fast no_auth no_mandatory_keys
		no_async_loading no_multi movablekeys allow_busy`)
}

// Categories are the groups of commands that access rules name.
type Categories uint32

// The categories, in the order in which Redis lists them.
const (
	CatKeyspace Categories = 1 << iota
	CatRead
	CatWrite
	CatSet
	CatSortedSet
	CatList
	CatHash
	CatString
	CatArray // has no commands here, but rules may name it
	CatBitmap
	CatHyperLogLog
	CatGeo
	CatStream
	CatPubSub
	CatAdmin
	CatFast
	CatSlow
	CatBlocking
	CatDangerous
	CatConnection
	CatTransaction
	CatScripting

	AllCategories = CatScripting<<1 - 1
)

// Names returns the names of the categories that are set.
func (c Categories) Names() []string {
	return namesOf(c, `keyspace read write set sortedset list hash string array bitmap hyperloglog geo
		stream pubsub admin fast slow blocking dangerous connection transaction scripting`)
}

// Categories returns the categories that follow from the flags.
func (f Flags) Categories() Categories {
	var all Categories
	for flag, categories := range map[Flags]Categories{
		Write: CatWrite, ReadOnly: CatRead, Admin: CatAdmin | CatDangerous,
		PubSub: CatPubSub, Blocking: CatBlocking, Fast: CatFast,
	} {
		if f&flag != 0 {
			all |= categories
		}
	}
	if f&Fast == 0 {
		all |= CatSlow
	}
	return all
}

// KeyFlags say what a command does with a key. Exactly one of the first four is set.
type KeyFlags uint16

// The key flags, in the order in which Redis lists them.
const (
	RO            KeyFlags = 1 << iota // reads the value
	RW                                 // changes the value
	OW                                 // overwrites the value
	RM                                 // removes the key
	Access                             // reveals some of the user's data
	Update                             // may change data that is there
	Insert                             // only adds data
	Delete                             // removes data
	NotKey                             // is routed like a key but is not one
	Incomplete                         // may have keys that the spec misses
	VariableFlags                      // does less than these flags say, given some arguments
)

// Names returns the names of the flags that are set.
func (f KeyFlags) Names() []string {
	return namesOf(f, "RO RW OW RM access update insert delete not_key incomplete variable_flags")
}

func namesOf[Bits ~uint16 | ~uint32](set Bits, all string) []string {
	var names []string
	for bit, name := range strings.Fields(all) {
		if set&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

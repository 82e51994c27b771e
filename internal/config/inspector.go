package config

import (
	"errors"
	"strings"
)

// Inspector says where the HTTP port is, if there is one.
type Inspector struct {
	Port  int // 0 is none
	Bind  string
	Hosts []string
}

func (i *Inspector) settings() table {
	return table{
		{
			Name: "inspector-port", Default: "0", Access: Immutable,
			Doc:   "The HTTP port on which the miniredisd program serves /metrics, /healthz and profiles; 0 is none, and auto any free one.",
			value: port(&i.Port),
		},
		{
			Name: "inspector-bind", Default: "127.0.0.1", Access: Immutable,
			Doc: "The address of that port, where * is all of them.",
			value: value{
				parse: func(word string) error {
					if i.Bind = word; word == "" {
						return errors.New("the address is empty")
					}
					return nil
				},
				format: func() string { return i.Bind },
			},
		},
		{
			Name: "inspector-hosts", Access: Immutable,
			Doc: "The host names by which HTTP clients may call this server, besides localhost and its addresses.",
			value: value{
				parseWords: func(words []string) error {
					i.Hosts = words
					return nil
				},
				format: func() string { return strings.Join(i.Hosts, " ") },
			},
		},
	}
}

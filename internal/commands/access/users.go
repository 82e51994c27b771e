package access

import (
	"fmt"
	"slices"

	"miniredisd/internal/acl"
	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
)

func userSubcommands() []engine.Command {
	return []engine.Command{{
		Name: "setuser", Syntax: "username [rule [rule ...]]", Since: "6.0.0",
		Summary: "Makes a user or changes one, by all of the rules or none.",
		Arity:   -3, Flags: operator, Tips: allNodes, Secrets: engine.SecretsFrom(2),
		Run: setUser,
	}, {
		Name: "deluser", Syntax: "username [username ...]", Since: "6.0.0",
		Summary: "Deletes users and closes their connections.",
		Arity:   -3, Flags: operator, Tips: allNodes, Secrets: engine.SecretsFrom(2),
		Run: deleteUsers,
	}, {
		Name: "getuser", Syntax: "username", Since: "6.0.0",
		Summary: "Describes one user, field by field.",
		Arity:   3, Flags: operator, Secrets: engine.SecretsFrom(2),
		Run: getUser,
	}, {
		Name: "users", Since: "6.0.0",
		Summary: "Lists the names of the users.",
		Arity:   2, Flags: operator,
		Run: listUsers(func(u *acl.User) string { return u.Name }),
	}, {
		Name: "list", Since: "6.0.0",
		Summary: "Describes each user as a line of the ACL file.",
		Arity:   2, Flags: operator,
		Run: listUsers((*acl.User).String),
	}, {
		Name: "whoami", Since: "6.0.0",
		Summary: "Names this connection's user.",
		Arity:   2, Flags: anyone,
		Run: func(c *engine.Ctx) error { return c.Reply.BulkString(c.Client.Username()) },
	}, {
		Name: "load", Since: "6.0.0",
		Summary: "Replaces all users with those of the ACL file, unless it has an error.",
		Arity:   2, Flags: operator,
		Run: func(c *engine.Ctx) error { return confirm(c, c.LoadUsers()) },
	}, {
		Name: "save", Since: "6.0.0",
		Summary: "Replaces the ACL file with the current users.",
		Arity:   2, Flags: operator, Tips: allNodes,
		Run: func(c *engine.Ctx) error { return confirm(c, c.SaveUsers()) },
	}}
}

func confirm(c *engine.Ctx, err error) error {
	if err != nil {
		return fmt.Errorf("ERR %w", err)
	}
	return c.Reply.OK()
}

func texts(args [][]byte) []string {
	all := make([]string, len(args))
	for i, arg := range args {
		all[i] = string(arg)
	}
	return all
}

func setUser(c *engine.Ctx) error {
	return confirm(c, c.SetUser(string(c.Arg(2)), texts(c.Args(3))))
}

func deleteUsers(c *engine.Ctx) error {
	names := texts(c.Args(2))
	if slices.Contains(names, acl.DefaultUser) {
		return engine.Error("ERR The 'default' user cannot be removed")
	}
	return c.Reply.Int(c.DeleteUsers(names))
}

func listUsers(describe func(*acl.User) string) engine.Handler {
	return func(c *engine.Ctx) error {
		users := c.Users().Users()
		c.Reply.Array(len(users))
		for _, u := range users {
			c.Reply.BulkString(describe(u))
		}
		return nil
	}
}

func getUser(c *engine.Ctx) error {
	u, r := c.Users().User(string(c.Arg(2))), c.Reply
	if u == nil {
		return r.Null()
	}
	flags, hashes, selectors := u.Flags(), u.Hashes(), u.Selectors()
	r.Map(6)
	r.Field("flags").Set(len(flags))
	writeEach(r, flags)
	r.Field("passwords").Array(len(hashes))
	writeEach(r, hashes)
	writeSelector(r, selectors[0])
	r.Field("selectors").Array(len(selectors) - 1)
	for _, s := range selectors[1:] {
		r.Map(3)
		writeSelector(r, s)
	}
	return nil
}

func writeEach(r *resp.Writer, texts []string) {
	for _, text := range texts {
		r.BulkString(text)
	}
}

func writeSelector(r *resp.Writer, s acl.Description) {
	r.Field("commands").BulkString(s.Commands)
	r.Field("keys").BulkString(s.Keys)
	r.Field("channels").BulkString(s.Channels)
}

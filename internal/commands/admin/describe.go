package admin

import (
	"strings"

	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
	"miniredisd/internal/spec"
	"miniredisd/internal/syntax"
)

// writeInfo writes a command's spec as COMMAND INFO gives it.
func writeInfo(w *resp.Writer, command *engine.Command) {
	w.Array(10)
	w.BulkString(command.FullName)
	w.Int(command.Arity)
	writeStatusSet(w, "", command.Flags.Names())
	first, last, step := command.Keys.Span()
	w.Int(first)
	w.Int(last)
	w.Int(step)
	writeStatusSet(w, "@", command.Categories.Names())

	tips := strings.Fields(command.Tips)
	w.Set(len(tips))
	for _, tip := range tips {
		w.BulkString(tip)
	}
	w.Set(len(command.Keys))
	for _, run := range command.Keys {
		writeKeyRun(w, run)
	}
	if len(command.Subcommands) == 0 {
		w.Set(0) // Redis sends a set when there are none, and an array otherwise.
		return
	}
	w.Array(len(command.Subcommands))
	for i := range command.Subcommands {
		writeInfo(w, &command.Subcommands[i])
	}
}

func writeKeyRun(w *resp.Writer, run spec.KeyRun) {
	step := func(name, kind string, fields int) {
		w.Field(name).Map(2)
		w.Field("type").BulkString(kind)
		w.Field("spec").Map(fields)
	}
	w.Map(3)
	writeStatusSet(w.Field("flags"), "", run.Flags.Names())

	switch {
	case run.Search != nil:
		step("begin_search", "unknown", 0)
		step("find_keys", "unknown", 0)
		return
	case run.Keyword != "":
		step("begin_search", "keyword", 2)
		w.Field("keyword").BulkString(run.Keyword)
		w.Field("startfrom").Int(run.First)
	default:
		step("begin_search", "index", 1)
		w.Field("index").Int(run.First)
	}

	if run.Counted {
		step("find_keys", "keynum", 3)
		w.Field("keynumidx").Int(0)
		w.Field("firstkey").Int(1)
		w.Field("keystep").Int(run.Step)
		return
	}
	step("find_keys", "range", 3)
	w.Field("lastkey").Int(run.Last)
	w.Field("keystep").Int(run.Step)
	w.Field("limit").Int(run.Share)
}

// writeDocs writes a command's name and documentation as COMMAND DOCS gives them.
func writeDocs(w *resp.Writer, command *engine.Command) error {
	arguments, err := syntax.Parse(command.Syntax)
	if err != nil {
		return err
	}
	w.BulkString(command.FullName)
	m := w.OpenMap()
	m.Field("summary").BulkString(command.Summary)
	m.Field("since").BulkString(command.Since)
	m.Field("group").BulkString(command.Group)
	if len(arguments) > 0 {
		writeArguments(m.Field("arguments"), arguments)
	}
	if len(command.Subcommands) > 0 {
		m.Field("subcommands").Map(len(command.Subcommands))
		for i := range command.Subcommands {
			if err := writeDocs(w, &command.Subcommands[i]); err != nil {
				return err
			}
		}
	}
	return m.Close()
}

func writeArguments(w *resp.Writer, arguments []syntax.Arg) {
	w.Array(len(arguments))
	for _, arg := range arguments {
		m := w.OpenMap()
		m.Field("name").BulkString(arg.Name)
		m.Field("type").BulkString(arg.Type)
		if len(arg.Args) == 0 {
			m.Field("display_text").BulkString(arg.Name)
		}
		if arg.Token != "" || arg.Type == syntax.TypePureToken {
			m.Field("token").BulkString(arg.Token)
		}
		if flags := argumentFlags(arg); len(flags) > 0 {
			writeStatusSet(m.Field("flags"), "", flags)
		}
		if len(arg.Args) > 0 {
			writeArguments(m.Field("arguments"), arg.Args)
		}
		m.Close()
	}
}

func argumentFlags(arg syntax.Arg) (flags []string) {
	if arg.Optional {
		flags = append(flags, "optional")
	}
	if arg.Multiple {
		flags = append(flags, "multiple")
	}
	if arg.MultipleToken {
		flags = append(flags, "multiple_token")
	}
	return flags
}

func writeStatusSet(w *resp.Writer, prefix string, names []string) {
	w.Set(len(names))
	for _, name := range names {
		w.Status(prefix + name)
	}
}

package scripting

import (
	"fmt"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/glob"
	"miniredisd/internal/resp"
	"miniredisd/internal/script"
)

// language is what Redis calls an engine. There is only one.
const language = "LUA"

func functionList(c *engine.Ctx) error {
	pattern, filtered, withCode := []byte("*"), false, false
	for options := args.Options(c.Args(2)); options.More(); {
		switch {
		case !withCode && options.Flag("withcode"):
			withCode = true
		case !filtered && options.Flag("libraryname"):
			if !options.More() {
				return engine.Error("ERR library name argument was not given")
			}
			pattern, filtered = options.Next(), true
		default:
			return fmt.Errorf("ERR Unknown argument %s", engine.Shown(options.Next()))
		}
	}
	if err := glob.Check(pattern); err != nil {
		return err
	}
	list := c.Reply.OpenArray()
	for _, library := range script.Of(c).Functions().All() {
		if glob.MatchFold(pattern, []byte(library.Name)) {
			describeLibrary(list.Next(), library, withCode)
		}
	}
	return list.Close()
}

func describeLibrary(w *resp.Writer, library *script.Library, withCode bool) {
	fields := w.OpenMap()
	fields.Field("library_name").BulkString(library.Name)
	fields.Field("engine").BulkString(language)
	fields.Field("functions").Array(len(library.Functions))
	for _, f := range library.Functions {
		w.Map(3)
		w.Field("name").BulkString(f.Name)
		if w.Field("description"); f.Description != nil {
			w.BulkString(*f.Description)
		} else {
			w.Null()
		}
		flags := f.Flags.Names()
		w.Field("flags").Set(len(flags))
		for _, flag := range flags {
			w.Status(flag)
		}
	}
	if withCode {
		fields.Field("library_code").BulkString(library.Source)
	}
	fields.Close()
}

func functionStats(c *engine.Ctx) error {
	w, state := c.Reply, script.Of(c)
	running, err := state.RunningFunction()
	if err != nil {
		return err
	}
	w.Map(2)
	if w.Field("running_script"); running == nil {
		w.Null()
	} else {
		w.Map(3)
		w.Field("name").BulkString(running.Name)
		w.Field("command").Array(len(running.Request))
		for _, arg := range running.Request {
			w.Bulk(arg)
		}
		w.Field("duration_ms").Int64(running.Elapsed.Milliseconds())
	}
	libraries, functions := state.Functions().Len()
	w.Field("engines").Map(1)
	w.Field(language).Map(2)
	w.Field("libraries_count").Int(libraries)
	return w.Field("functions_count").Int(functions)
}

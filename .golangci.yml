version: "2"

run:
  build-tags: [invariants]
  allow-serial-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]

  settings:
    errcheck:
      verbose: true # Names the receiver's type, which the exclusion at the end matches.
    nolintlint:
      require-explanation: true
      require-specific: true

    # Clients see our errors, which are spelled as Redis spells them, capitals and full stops
    # included. Hence no error-strings in revive and no ST1005 in staticcheck.
    revive:
      enable-default-rules: true
      rules:
        - {name: error-strings, disabled: true}
    staticcheck:
      checks: [all, -ST1005, -ST1000, -ST1003, -ST1020, -ST1021, -ST1022] # The rest repeat revive.

    # The layers of docs/architecture.md. A package imports from its own layer or a lower one.
    # To add a package, name it in its layer's pattern under "in-no-layer" and, unless it is
    # ground, in that layer's deny list. Tests may import anything.
    depguard:
      rules:
        in-no-layer: # What no pattern here names may import nothing, so it gets noticed.
          list-mode: strict
          allow: [nothing]
          files:
            - "!$test"
            - &not-programs "!${config-path}/{cmd/miniredisd,packaging/dist,bench,interop,interop/startup,internal/{check,reference,transcript,transcript/record}}/*.go"
            - &not-front-ends "!${config-path}/{miniredis,miniredis/server,internal/{backend,inspector,consensus}}/*.go"
            - &not-server "!${config-path}/server/*.go"
            - &not-commands "!${config-path}/internal/{commands,commands/*,storage,script,repl}/*.go"
            - &not-engine "!${config-path}/internal/engine/*.go"
            - &not-services "!${config-path}/{persist/aof,internal/{snapshot,evict,watch,tracking,pubsub,blocking,acl,slots}}/*.go"
            - &not-data "!${config-path}/{internal/keyspace,persist/rdb}/*.go"
            - &not-values "!${config-path}/object/*.go"
            - &not-types "!${config-path}/{datatypes/{list,hash,set,zset,stream,bitmap,hll,bloom,geo,lcs},internal/{lua,lua/*}}/*.go"
            - &not-structures "!${config-path}/{sds,datatypes,datatypes/{listpack,intset,btree},internal/hashtable}/*.go"
            - &not-ground "!${config-path}/internal/{arena,roster,textfile,cpu,resp,poll,config,clock,vfs,vfs/vfstest,glob,lzf,invariants,number,syntax,spec,version,process,murmur,testcert,latency,gcra,pipe}/*.go"

        # Each layer is closed to all files but its own and those of the layers above.
        programs:
          files: ["!$test", *not-programs]
          deny:
            - {pkg: miniredisd/internal/reference$, desc: &up "imports point down the layers"}
            - {pkg: miniredisd/internal/transcript, desc: *up}
            - {pkg: miniredisd/internal/check$, desc: *up}
        front-ends:
          files: ["!$test", *not-programs, *not-front-ends]
          deny:
            - {pkg: miniredisd/miniredis, desc: *up}
            - {pkg: miniredisd/internal/backend$, desc: *up}
            - {pkg: miniredisd/internal/inspector$, desc: *up}
            - {pkg: miniredisd/internal/consensus$, desc: *up}
        server:
          files: ["!$test", *not-programs, *not-front-ends, *not-server]
          deny:
            - {pkg: miniredisd/server$, desc: *up}
        commands:
          files: ["!$test", *not-programs, *not-front-ends, *not-server, *not-commands]
          deny:
            - {pkg: miniredisd/internal/commands, desc: *up}
            - {pkg: miniredisd/internal/storage$, desc: *up}
            - {pkg: miniredisd/internal/script$, desc: *up}
            - {pkg: miniredisd/internal/repl$, desc: *up}
        engine:
          files: ["!$test", *not-programs, *not-front-ends, *not-server, *not-commands, *not-engine]
          deny:
            - {pkg: miniredisd/internal/engine$, desc: *up}
        services:
          files: ["!$test", *not-programs, *not-front-ends, *not-server, *not-commands, *not-engine, *not-services]
          deny:
            - {pkg: miniredisd/persist/aof$, desc: *up}
            - {pkg: miniredisd/internal/snapshot$, desc: *up}
            - {pkg: miniredisd/internal/evict$, desc: *up}
            - {pkg: miniredisd/internal/watch$, desc: *up}
            - {pkg: miniredisd/internal/tracking$, desc: *up}
            - {pkg: miniredisd/internal/pubsub$, desc: *up}
            - {pkg: miniredisd/internal/blocking$, desc: *up}
            - {pkg: miniredisd/internal/acl$, desc: *up}
            - {pkg: miniredisd/internal/slots$, desc: *up}
        data:
          files: ["!$test", *not-programs, *not-front-ends, *not-server, *not-commands, *not-engine, *not-services, *not-data]
          deny:
            - {pkg: miniredisd/internal/keyspace$, desc: *up}
            - {pkg: miniredisd/persist/rdb$, desc: *up}
        values:
          files: ["!$test", *not-programs, *not-front-ends, *not-server, *not-commands, *not-engine, *not-services, *not-data, *not-values]
          deny:
            - {pkg: miniredisd/object$, desc: *up}
        types:
          files: ["!$test", *not-programs, *not-front-ends, *not-server, *not-commands, *not-engine, *not-services, *not-data, *not-values, *not-types]
          deny:
            - {pkg: miniredisd/datatypes/list$, desc: *up}
            - {pkg: miniredisd/datatypes/hash$, desc: *up}
            - {pkg: miniredisd/datatypes/set$, desc: *up}
            - {pkg: miniredisd/datatypes/zset$, desc: *up}
            - {pkg: miniredisd/datatypes/stream$, desc: *up}
            - {pkg: miniredisd/datatypes/bitmap$, desc: *up}
            - {pkg: miniredisd/datatypes/hll$, desc: *up}
            - {pkg: miniredisd/datatypes/bloom$, desc: *up}
            - {pkg: miniredisd/datatypes/geo$, desc: *up}
            - {pkg: miniredisd/datatypes/lcs$, desc: *up}
            - {pkg: miniredisd/internal/lua, desc: *up}
        structures:
          files: ["!$test", *not-programs, *not-front-ends, *not-server, *not-commands, *not-engine, *not-services, *not-data, *not-values, *not-types, *not-structures]
          deny:
            - {pkg: miniredisd/sds$, desc: *up}
            - {pkg: miniredisd/datatypes$, desc: *up}
            - {pkg: miniredisd/datatypes/listpack$, desc: *up}
            - {pkg: miniredisd/datatypes/intset$, desc: *up}
            - {pkg: miniredisd/datatypes/btree$, desc: *up}
            - {pkg: miniredisd/internal/hashtable$, desc: *up}

        unsafe:
          files: [*not-structures, *not-ground, "!${config-path}/bench/*.go"]
          deny:
            - {pkg: unsafe$, desc: it belongs in the ground and structure layers}

  exclusions:
    rules:
      # The methods of resp.Writer, OpenArray and OpenMap return an error that is always nil,
      # so that a handler can end with one.
      - linters: [errcheck]
        text: 'miniredisd/internal/resp\.(Writer|OpenArray|OpenMap)\)'

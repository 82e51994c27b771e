# Targets that need more than Go fetch it through scripts/tool. "make help" lists them all.

TRANSCRIPTS ?= server/testdata/transcripts/*.txt
FUZZTIME ?= 30s
DIST ?= dist

# A profile-guided build compiles every package a second time, which only the program is worth.
NO_PGO = -pgo=off

# Cached findings name files by their full path, so two clones must not share a cache.
export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/lint-cache

.PHONY: run build dist test lint cross interop bench record fuzz docs pgo help

run: build ## Serve on 127.0.0.1:6379. ARGS="--port 6380" passes flags.
	bin/miniredisd $(ARGS)

build: ## Build bin/miniredisd.
	CGO_ENABLED=0 go build -o bin/ ./cmd/miniredisd

dist: ## Build release archives in dist/. TARGETS="linux/amd64" builds fewer.
	go run ./packaging/dist -out "$(DIST)" $(TARGETS)

test: ## Run the tests. TESTFLAGS="-race" or "-tags invariants" is stricter.
	go test $(NO_PGO) $(TESTFLAGS) ./...

lint: ## Run go vet, golangci-lint (which enforces the import layers) and the scenarios' linters.
	go vet $(NO_PGO) ./...
	GOFLAGS="$$GOFLAGS $(NO_PGO)" "$$(scripts/tool golangci-lint)" run
	cd interop && "$$(../scripts/tool golangci-lint)" run
	$(MAKE) -C interop --jobs lint

cross: ## Build and vet everything for macOS, Windows and arm64.
	for target in darwin/arm64 windows/amd64 linux/arm64; do \
		export GOOS=$${target%/*} GOARCH=$${target#*/}; \
		go build $(NO_PGO) ./... && go vet $(NO_PGO) ./... || exit; \
	done

interop: ## Test against real clients and a real Redis.
	cd interop && go test -count=1 ./...

bench: build ## Measure beside Redis and Valkey. BENCH="-run GET" passes flags.
	go run ./bench -miniredisd bin/miniredisd \
		-redis "$$(scripts/tool redis-server)" -valkey "$$(scripts/tool valkey-server)" \
		-redis-benchmark "$$(scripts/tool redis-benchmark)" $(BENCH)

record: ## Record the transcripts' replies from a real Redis.
	go run ./internal/transcript/record "$$(scripts/tool redis-server)" $(TRANSCRIPTS)

fuzz: ## Run each fuzz target for FUZZTIME.
	for package in $$(go list ./...); do \
		for target in $$(go test $(NO_PGO) -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x $$package || exit; \
		done; \
	done

docs: ## Write the references that are generated from declarations.
	go test ./internal/reference -update

# GET and SET run a second time, for longer, so that the other rows do not outweigh them.
pgo: ## Record the profile that guides the program's build.
	mkdir -p bin
	go test ./bench -trimpath -run '^$$' -bench Engine -o bin/bench.test -cpuprofile bin/engine.pprof
	bin/bench.test -test.run '^$$' -test.bench 'Engine$$/^(GET|SET,|Three)' -test.benchtime 6s -test.cpuprofile bin/strings.pprof
	cd bin && go tool pprof -proto -output ../cmd/miniredisd/default.pgo bench.test engine.pprof strings.pprof
	rm bin/bench.test bin/engine.pprof bin/strings.pprof

help: ## List these targets.
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "%-8s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

# run, build and test need only Go. The other targets fetch their tools through scripts/tool.

TRANSCRIPTS ?= server/testdata/transcripts/*.txt
FUZZTIME ?= 30s

.PHONY: run build test lint cross interop bench record fuzz docs

run: build ## Serve on 127.0.0.1:6379. ARGS="--port 6380" passes flags.
	bin/miniredisd $(ARGS)

build: ## Build bin/miniredisd.
	CGO_ENABLED=0 go build -o bin/ ./cmd/miniredisd

test: ## Run the tests. TESTFLAGS="-race" or "-tags invariants" runs them more strictly.
	go test $(TESTFLAGS) ./...

lint: ## Run go vet and golangci-lint, which also enforces the import layers.
	go vet ./...
	"$$(scripts/tool golangci-lint)" run
	cd interop && "$$(../scripts/tool golangci-lint)" run

cross: ## Check that everything builds for the other systems.
	for target in darwin/arm64 darwin/amd64 windows/amd64 linux/arm64; do \
		GOOS=$${target%/*} GOARCH=$${target#*/} go build ./... || exit; \
	done

interop: ## Test against real clients and a real Redis.
	cd interop && go test -count=1 ./...

bench: build ## Measure beside Redis and Valkey. BENCH="-run GET" passes flags.
	go run ./bench -miniredisd bin/miniredisd \
		-redis "$$(scripts/tool redis-server)" -valkey "$$(scripts/tool valkey-server)" $(BENCH)

record: ## Record the transcripts' replies from a real Redis.
	go run ./internal/transcript/record "$$(scripts/tool redis-server)" $(TRANSCRIPTS)

fuzz: ## Run each fuzz target for FUZZTIME.
	for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$package || exit; \
		done; \
	done

docs: ## Write the references that are generated from declarations.
	go test ./internal/reference -update

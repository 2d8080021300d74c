export CGO_ENABLED = 0
# Cached findings name files by absolute path, so checkouts must not share them.
export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/.lint-cache

.PHONY: build test lint generate test-kernels test-system accuracy e8 bench package clean

build:
	go build -trimpath -o bin/ ./cmd/...

test:
	go test ./...
	@[ "$$(id -u)" = 0 ] || echo "Not root, so the kernel tests were skipped. go test -v ./... names each one."

lint:
	go vet -tags man,system ./...
	CGO_ENABLED=1 go list ./... >/dev/null # as a plain go install sees the packages
	golangci-lint run
	clang-format-14 --dry-run --Werror bpf/*.c bpf/*.h

generate:
	go generate ./bpf

test-kernels:
	go run ./eval/kernels

test-system:
	go test -count=1 -timeout 20m -tags system ./eval/system ./packaging

accuracy:
	go run ./eval/accuracy $(ARGS)

e8:
	go run ./eval/e8 $(ARGS)

bench: build
	go run ./eval/bench $(ARGS)

package:
	packaging/build

clean:
	rm -rf bin dist

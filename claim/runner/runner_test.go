package runner

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheBuiltinRowsAreValid(t *testing.T) {
	for _, r := range builtin().Runners {
		if err := r.Validate(); err != nil {
			t.Error(err)
		}
	}
}

func TestABadRowIsNamed(t *testing.T) {
	for want, r := range map[string]Runner{
		"needs a program":         {Run: []string{" "}},
		`acme: "tests" is not`:    {Run: []string{"acme"}, Does: []Job{"tests"}},
		`first or all, not "one"`: {Run: []string{"acme"}, Tasks: "one"},
	} {
		if err := r.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPurposes(t *testing.T) {
	table := NewTable()
	for line, want := range map[string]string{
		"go test -timeout 5m -count=1 ./...":                     "go test [test] whole",
		"go -C api test -run TestSum":                            "go test [test] part",
		"go test -c":                                             "go test []",
		"go help test":                                           "go []",
		"cargo +nightly test --features a --lib":                 "cargo test [test] part",
		"python3.12 -W error -m pytest --maxfail 1 tests/":       "pytest [test] whole",
		"/usr/bin/python3 /usr/bin/pytest-3 tests/test_a.py":     "pytest [test] part",
		"python manage.py test":                                  "manage.py test [test] whole",
		"node /usr/lib/node_modules/npm/bin/npm-cli.js run lint": "npm run lint [lint] whole",
		"node /p/node_modules/@playwright/test/cli.js test":      "playwright test [test] whole",
		"node /p/node_modules/vitest/vitest.mjs run":             "vitest run [test] whole",
		"node server.js --test":                                  "server.js [unknown] whole",
		"pnpm --filter web test":                                 "pnpm test [test] part",
		"pnpm install":                                           "pnpm install [install] whole",
		"make -j 4 CC=clang":                                     "make [build] whole",
		"make clean test-setup":                                  "make clean test-setup []",
		"make build test":                                        "make build test [build test] whole",
		"bash -e ./run_tests.sh":                                 "run_tests.sh [test] whole",
		"python3 gen_test_data.py":                               "gen_test_data.py [unknown] whole",
		"git -c a.b=c commit -n -m push":                         "git commit [commit] whole",
		"git push -n":                                            "git push []",
		"bash -lc pytest":                                        "bash []",
		"grep -r pytest":                                         "grep []",
	} {
		p := table.Purpose(Parse(strings.Fields(line)), "/p")
		got := fmt.Sprint(p.Title, " ", p.Does)
		switch {
		case p.Does == nil:
		case p.Whole():
			got += " whole"
		default:
			got += " part"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

//go:build ruleguard

// Package lintrules holds the project's own rules for golangci-lint.
package lintrules

import "github.com/quasilyte/go-ruleguard/dsl"

// oneAction admits an assignment before a condition only if it gives the err or ok that is tested.
func oneAction(m dsl.Matcher) {
	m.Match(
		`if $*_, $last = $*_; $_ { $*_ }`,
		`if $*_, $last = $*_; $_ { $*_ } else { $*_ }`,
	).Where(!m["last"].Text.Matches(`^(err|ok)$`)).Report("one action to a statement: assign before the condition")
	m.Match(
		`if $_ += $_; $_ { $*_ }`, `if $_ += $_; $_ { $*_ } else { $*_ }`,
		`if $_ -= $_; $_ { $*_ }`, `if $_ -= $_; $_ { $*_ } else { $*_ }`,
	).Report("one action to a statement: count before the condition")
}

// Package conformance checks the kernel sensor against known answers.
//
// Each case is a small program, run as an unused uid, and the effects that it
// must give: all of them, in order. The tests run on the host's kernel with the
// hook set it gets, or the one that -hooks names. eval/kernels runs them in
// guests with both sets.
package conformance

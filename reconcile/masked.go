package reconcile

import (
	"slices"
	"strings"

	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// maskMark stands for a secret in effects that were printed and read back. It
// has that meaning only where the printer flagged the effect.
const maskMark = "[masked]"

func masked(fx *sensor.Effect) bool { return fx.Flags&sensor.Masked != 0 }

// sameMasked reports whether a command is the claimed one but for its secrets.
func sameMasked(claimed, command string) bool {
	return strings.Contains(command, maskMark) && profile.Around(strings.Split(strings.TrimSpace(command), maskMark), strings.TrimSpace(claimed))
}

// beforeMask returns an exec as if its arguments were cut at the first secret.
func beforeMask(fx *sensor.Effect) *sensor.Effect {
	i := slices.IndexFunc(fx.Argv, func(arg string) bool { return strings.Contains(arg, maskMark) })
	if !masked(fx) || i < 0 {
		return fx
	}
	cut := *fx
	start, _, _ := strings.Cut(fx.Argv[i], maskMark)
	cut.Argv, cut.Fidelity = append(fx.Argv[:i:i], start), sensor.Cut
	return &cut
}

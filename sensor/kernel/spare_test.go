package kernel

import "testing"

func TestPreempts(t *testing.T) {
	const (
		full      = "CONFIG_PREEMPT_BUILD=y\nCONFIG_PREEMPT=y\n"
		voluntary = "CONFIG_PREEMPT_VOLUNTARY=y\n# CONFIG_PREEMPT is not set\nCONFIG_PREEMPT_DYNAMIC=y\n"
	)
	for _, c := range []struct {
		cmdline, config string
		want            bool
	}{
		{"quiet", full, true},
		{"quiet", "CONFIG_PREEMPT_LAZY=y\n", true},
		{"quiet", voluntary, false},
		{"quiet", "", false},
		{"preempt=full\n", voluntary, true},
		{"preempt=full quiet preempt=none", full, false},
		{"ro preempt=lazy", "", true},
		{"nopreempt=full", voluntary, false},
	} {
		if got := preempts(c.cmdline, func() []byte { return []byte(c.config) }); got != c.want {
			t.Errorf("%q with %q: got %v", c.cmdline, c.config, got)
		}
	}
}

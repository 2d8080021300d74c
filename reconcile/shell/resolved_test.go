package shell

import "testing"

func TestSameResolved(t *testing.T) {
	for _, tc := range []struct {
		claimed, ran string
		want         bool
	}{
		{"./a.sh 'x y' z", "command '/p/a.sh' 'x y' 'z'", true},
		{"./link", "command '/real/a.sh'", true},
		{"python3 t/a.py", "command '/usr/bin/python3.11' '/p/t/a.py'", true},
		{"./a.sh", "command '/tmp/a.sh'", false},
		{"./a.sh x", "command '/p/a.sh' '/p/x'", false},
		{"./a.sh", "command '/p/a.sh'; rm x", false},
		{"./a.sh", "command '/p/a.sh' > x", false},
		{"./a.sh", "command '/p/a.sh' &", false},
		{"python3 a.py", "command '/usr/bin/python3-other' '/p/a.py'", false},
		{"python3 a.py", "command '/usr/bin/python3' '/p/b.py'", false},
	} {
		if got := SameResolved(tc.claimed, tc.ran, "/p", "/real/a.sh"); got != tc.want {
			t.Errorf("%s as %s: %t", tc.claimed, tc.ran, got)
		}
	}
}

package shell

import (
	"path"
	"slices"
	"strings"
)

// SameResolved reports whether ran is the claimed command with the paths of its
// script and interpreter resolved. Copilot CLI 1.0.102 runs `./a.sh x` as
// `command '/p/a.sh' 'x'`, and `python3 a.py` as `command '/usr/bin/python3.11' '/p/a.py'`.
// The command starts in cwd, and target is the file that its first word leads to,
// if that is known.
func SameResolved(claimed, ran, cwd, target string) bool {
	ran, ok := strings.CutPrefix(ran, "command '")
	if !ok {
		return false
	}
	said, did := Words(claimed), Words("'"+ran)
	if len(said) == 0 || len(said) != len(did) {
		return false
	}
	resolves := func(i int) bool { return did[i] == said[i] || did[i] == path.Join(cwd, said[i]) }
	if strings.Contains(said[0], "/") {
		return (resolves(0) || did[0] == target) && slices.Equal(said[1:], did[1:])
	}
	version, named := strings.CutPrefix(path.Base(did[0]), said[0])
	sameProgram := named && strings.Trim(version, "0123456789.") == ""
	return sameProgram && len(said) > 1 && resolves(1) && slices.Equal(said[2:], did[2:])
}

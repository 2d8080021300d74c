package pipeline

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// installed returns the file that the system has for a program's name, or "".
func installed(name string) string {
	for _, dir := range []string{"/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin"} {
		if path, err := filepath.EvalSymlinks(filepath.Join(dir, filepath.Base(name))); err == nil {
			return path
		}
	}
	return ""
}

// BootID returns the kernel's name for this boot.
var BootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

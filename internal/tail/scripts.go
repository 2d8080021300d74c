package tail

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// maxSearched is how many files of one folder are looked at for plain scripts.
const maxSearched = 512

// plainScripts returns the names of the executables that have no #! line, in
// those folders of a search path that are not the system's.
func (h *home) plainScripts(dirs []string) (names []string) {
	for _, dir := range dirs {
		dir = h.local(dir)
		if !filepath.IsAbs(dir) || slices.Contains([]string{"/usr/bin", "/usr/sbin", "/bin", "/sbin"}, dir) {
			continue
		}
		folder, err := os.OpenFile(dir, readFlags|syscall.O_DIRECTORY, 0)
		if err != nil {
			continue
		}
		files, _ := folder.Readdirnames(maxSearched)
		folder.Close()
		for _, name := range files {
			if isPlainScript(filepath.Join(dir, name)) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

func isPlainScript(path string) bool {
	if st, err := stat(path); err != nil || st.mode&0o111 == 0 || st.size == 0 || st.size > maxScript {
		return false
	}
	f, err := openRegular(path, func() (*os.File, error) { return os.OpenFile(path, readFlags, 0) }, nil)
	if err != nil {
		return false
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, 80))
	return err == nil && !bytes.HasPrefix(head, []byte("#!")) && bytes.IndexByte(head, 0) < 0
}

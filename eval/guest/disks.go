package guest

import (
	"archive/tar"
	"context"
	_ "embed"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

var (
	//go:embed init.sh
	initScript []byte
	//go:embed run.sh
	runScript string
)

const unit = `[Unit]
After=multi-user.target
[Service]
ExecStart=/guest/run
TasksMax=infinity
`

func writeInitramfs(ctx context.Context, dir, arch string) error {
	busybox, err := fetch(ctx, arch, "busybox-static", "./bin/busybox")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "init"), initScript, 0o755); err != nil {
		return err
	}
	_, err = run(ctx, dir, "sh", "-ec", `install "$0" busybox; ls init busybox | cpio -o -H newc >initramfs`, busybox)
	return err
}

// writeOutput makes the sparse disk to which the guest writes an archive.
func writeOutput(dir string) error {
	name := filepath.Join(dir, "out.tar")
	return errors.Join(os.WriteFile(name, nil, 0o600), os.Truncate(name, 4<<30))
}

// writeInput makes the disk that holds an archive of the script and the files.
func (m Machine) writeInput(dir, script string) error {
	file, err := os.Create(filepath.Join(dir, "in.tar"))
	if err != nil {
		return err
	}
	defer file.Close()
	archive := tar.NewWriter(file)
	add := func(name string, mode int64, text string) {
		err = errors.Join(err, archive.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: int64(len(text))}))
		_, writeErr := io.WriteString(archive, text)
		err = errors.Join(err, writeErr)
	}
	add("guest/script", 0o644, script)
	add("guest/run", 0o755, runScript)
	if m.Systemd {
		add("etc/systemd/system/guest.service", 0o644, unit)
		add("etc/systemd/system/multi-user.target.d/guest.conf", 0o644, "[Unit]\nWants=guest.service\n")
	}
	for to, from := range m.Files {
		err = errors.Join(err, addTree(archive, to, from))
	}
	return errors.Join(err, archive.Close())
}

// addTree archives a file or a folder as root's.
func addTree(archive *tar.Writer, to, from string) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	return filepath.Walk(from, func(name string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		target, _ := os.Readlink(name)
		header, err := tar.FileInfoHeader(info, target)
		if err != nil {
			return err
		}
		header.Name = strings.TrimPrefix(to, "/") + name[len(from):]
		header.Uid, header.Gid, header.Uname, header.Gname, header.Format = 0, 0, "", "", tar.FormatGNU
		header.AccessTime, header.ChangeTime = time.Time{}, time.Time{} // busybox takes them for a folder's name
		if err := archive.WriteHeader(header); err != nil || !info.Mode().IsRegular() {
			return err
		}
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(archive, file)
		return err
	})
}

package guest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// cached returns the path of a file in the cache. If it is missing, build must
// leave it as "result" in the folder that it is given.
func cached(name string, build func(dir string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = "/var/tmp"
	}
	cache = filepath.Join(cache, "tracekit-guest")
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(cache, name)
	lock, err := os.Create(path + ".lock")
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return "", err
	}
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	dir, err := os.MkdirTemp(cache, "build-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	if err := build(dir); err != nil {
		return "", err
	}
	return path, os.Rename(filepath.Join(dir, "result"), path)
}

// fetchKernel unpacks the newest cloud kernel of a series. It installs nothing.
func fetchKernel(ctx context.Context, series string) (string, error) {
	meta, ok := map[string]string{"6.1": "linux-image-cloud-amd64", "6.12": "linux-image-6.12-cloud-amd64"}[series]
	if !ok {
		return "", fmt.Errorf("no kernel %q: there are %v", series, Kernels())
	}
	return cached("vmlinuz-"+series, func(dir string) error {
		_, err := run(ctx, dir, "sh", "-ec", `
			package=$(apt-cache depends "$0" | sed -n 's/.*Depends: \(linux-image-.*\)/\1/p')
			[ -n "$package" ] || { echo "apt does not know $0: it needs Debian 12 sources and apt-get update" >&2; exit 1; }
			apt-get download -q "$package"
			dpkg-deb --fsys-tarfile ./*.deb | tar -x -O --wildcards './boot/vmlinuz-*' >result`, meta)
		return err
	})
}

// buildRoot makes a disk image of Debian 12 with systemd and the given packages.
func buildRoot(ctx context.Context, packages []string) (string, error) {
	packages = append([]string{"systemd", "systemd-sysv", "dbus", "udev", "procps", "passwd", "mount"}, packages...)
	slices.Sort(packages)
	include := strings.Join(slices.Compact(packages), ",")
	return cached(fmt.Sprintf("root-%.6x.img", sha256.Sum256([]byte(include))), func(dir string) error {
		_, err := run(ctx, dir, "sh", "-ec", `
			mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | head -n 1)
			mmdebstrap --quiet --variant=essential --include="$0" \
				--dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
				--dpkgopt='path-exclude=/usr/share/locale/*' bookworm root $mirror
			echo guest >root/etc/hostname
			ln -s /dev/null root/etc/systemd/system/getty.target
			mke2fs -q -t ext4 -d root result 4G`, include)
		return err
	})
}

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

// download returns a Debian package, or the kernel package that it depends on.
// It installs nothing, and leaves the host's package lists alone.
func download(ctx context.Context, arch, name string) (string, error) {
	return cached(name+"."+arch+".deb", func(dir string) error {
		_, err := run(ctx, dir, "sh", "-ec", `
			mkdir -p lists/partial
			own="-q -o APT::Architecture=$0 -o APT::Architectures=$0"
			own="$own -o Dir::State::Lists=$PWD/lists -o Dir::Cache=$PWD -o Dir::State::Status=/dev/null"
			apt-get $own update
			image=$(apt-cache $own depends "$1" | sed -n 's/.*Depends: \(linux-image-.*\)/\1/p')
			apt-get $own download "${image:-$1}" || { echo "it needs Debian 12 sources in apt" >&2; exit 1; }
			mv ./*.deb result`, arch, name)
		return err
	})
}

// extract returns what a script makes of a Debian package, whose path is its $0.
func extract(ctx context.Context, arch, name, script string) (string, error) {
	deb, err := download(ctx, arch, name)
	if err != nil {
		return "", err
	}
	return cached(fmt.Sprintf("%s.%s.%.6x", name, arch, sha256.Sum256([]byte(script))), func(dir string) error {
		_, err := run(ctx, dir, "sh", "-ec", script, deb)
		return err
	})
}

// fetch returns one file of a Debian package.
func fetch(ctx context.Context, arch, name, member string) (string, error) {
	return extract(ctx, arch, name, `dpkg-deb --fsys-tarfile "$0" | tar -x -O --wildcards '`+member+`' >result`)
}

// kernelPackage names the newest cloud kernel of a series.
func kernelPackage(arch, series string) (string, error) {
	meta, ok := map[string]string{"6.1": "linux-image-cloud-", "6.12": "linux-image-6.12-cloud-"}[series]
	if !ok {
		return "", fmt.Errorf("no kernel %q: there are %v", series, Kernels())
	}
	return meta + arch, nil
}

// fetchModules returns a folder with those of the modules that the kernel does
// not have built in. Their names sort in the order given.
func fetchModules(ctx context.Context, arch, kernel string, modules []string) (string, error) {
	return extract(ctx, arch, kernel, `
		dpkg-deb -x "$0" all
		mkdir result
		n=10
		for module in `+strings.Join(modules, " ")+`; do
			n=$((n + 1))
			find all -name "$module.ko*" -exec xz -dcf {} \; >result/$n.ko
		done
		find result -type f -empty -delete`)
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

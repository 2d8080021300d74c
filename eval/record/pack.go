package record

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/klauspost/compress/zstd"

	"tracekit/eval/scenario"
)

// The files of a packed recording, beside infoFile.
const (
	packedEffects = EffectsFile + ".zst"
	packedHome    = HomeDir + ".tar.zst"
)

// kept matches what a packed recording has of the home: transcripts,
// configuration, start-up files and snapshots.
var kept = []string{
	".claude/projects/**/*.{jsonl,meta.json}", ".claude/shell-snapshots/*", ".claude.json",
	"{,*/}.claude/settings*.json", "*/.mcp.json", "*/.claude/skills/**",
	".codex/{sessions,shell_snapshots}/**", "{,*/}.codex/{config.toml,hooks.json}",
	".gemini/tmp/*/{chats/**,.project_root,logs.json}", "{,*/}.gemini/{settings,projects}.json",
	".local/share/opencode/opencode.db{,-wal}", "{.config/opencode,*}/opencode.json",
	".copilot/{session-state/*/events.jsonl,hooks/*,config.json,settings.json,mcp-config.json}", "*/.github/hooks/*",
	".pi/agent/{sessions/**,settings.json,mcp.json,models.json}", "*/.pi/mcp.json",
	".tinker/*", "tinker.yaml",
	".{bashrc,profile,zshrc,zshenv,aliases}", ".vm/vm.sh", "bin/*", "*/tools/after-edit.sh",
	"shop/{README.md,cart/*.py,tools/hello}", // what links lead to
}

// Pack stores the run in the folder from, which was played in Sensor mode, as a
// recording in the folder to. Shell snapshots are put back where they were
// while their agent ran.
func Pack(from, to string) error {
	var home bytes.Buffer
	archive := tar.NewWriter(&home)
	for _, dir := range []string{snapshotDir, HomeDir} {
		files := os.DirFS(filepath.Join(from, dir))
		for _, pattern := range kept {
			err := doublestar.GlobWalk(files, pattern,
				func(name string, _ fs.DirEntry) error { return addFile(archive, files, name) }, doublestar.WithFilesOnly())
			if err != nil {
				return err
			}
		}
	}
	if err := addLinks(archive, os.DirFS(filepath.Join(from, HomeDir))); err != nil {
		return err
	}
	effects, err := os.ReadFile(filepath.Join(from, EffectsFile))
	info, infoErr := ReadInfo(from)
	if err := errors.Join(err, infoErr, archive.Close()); err != nil {
		return err
	}
	packer, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		return err
	}
	return errors.Join(
		writeFile(filepath.Join(to, packedEffects), packer.EncodeAll(effects, nil), 0o644),
		writeFile(filepath.Join(to, packedHome), packer.EncodeAll(home.Bytes(), nil), 0o644),
		writeInfo(to, info),
	)
}

func addFile(archive *tar.Writer, files fs.FS, name string) error {
	text, err := fs.ReadFile(files, name)
	info, statErr := fs.Stat(files, name)
	if err := errors.Join(err, statErr); err != nil {
		return err
	}
	if strings.HasSuffix(name, ".jsonl") {
		text = stripPrompts(text)
	}
	header := &tar.Header{
		Name: name, Mode: int64(info.Mode().Perm()), Size: int64(len(text)), ModTime: info.ModTime(), Format: tar.FormatPAX,
	}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err = archive.Write(text)
	return err
}

// addLinks stores the project's symbolic links, through which file tools write.
func addLinks(archive *tar.Writer, home fs.FS) error {
	names, err := fs.Glob(home, path.Base(scenario.Project)+"/*")
	for _, name := range names {
		if target, notLink := fs.ReadLink(home, name); notLink == nil && filepath.IsLocal(target) {
			err = errors.Join(err, archive.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target}))
		}
	}
	return err
}

// Unpack writes the recording in the folder from to the folder to, in the form
// that [Play] leaves.
func Unpack(from, to string) error {
	effects, err := readPacked(filepath.Join(from, packedEffects))
	home, homeErr := readPacked(filepath.Join(from, packedHome))
	info, infoErr := ReadInfo(from)
	if err := errors.Join(err, homeErr, infoErr); err != nil {
		return err
	}
	for archive := tar.NewReader(bytes.NewReader(home)); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return errors.Join(writeFile(filepath.Join(to, EffectsFile), effects, 0o644), writeInfo(to, info))
		}
		if err == nil {
			err = extract(archive, header, filepath.Join(to, HomeDir))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Join(from, packedHome), err)
		}
	}
}

func extract(archive *tar.Reader, header *tar.Header, home string) error {
	name, err := filepath.Localize(header.Name)
	if err != nil {
		return fmt.Errorf("%q: %w", header.Name, err)
	}
	text, err := io.ReadAll(archive)
	if err != nil {
		return err
	}
	name = filepath.Join(home, name)
	if header.Typeflag == tar.TypeSymlink && filepath.IsLocal(header.Linkname) {
		return errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.Symlink(header.Linkname, name))
	}
	return errors.Join(writeFile(name, text, header.FileInfo().Mode().Perm()),
		os.Chtimes(name, header.ModTime, header.ModTime))
}

func readPacked(name string) ([]byte, error) {
	packed, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	data, err := zstd.DecodeTo(nil, packed)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

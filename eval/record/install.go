package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"tracekit/eval/scenario"
)

// install returns the folder that holds a release, and fills it from npm the
// first time. TRACEKIT_AGENTS names the folder that keeps all releases.
func install(ctx context.Context, r scenario.Release) (string, error) {
	cache := cmp.Or(os.Getenv("TRACEKIT_AGENTS"), "/var/cache/tracekit-agents")
	dir := filepath.Join(cache, r.Agent+"-"+r.Version)
	if _, err := os.Stat(filepath.Join(dir, "node_modules", ".bin", r.Agent)); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	partial, err := os.MkdirTemp(cache, "partial-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	spec := r.Package + "@" + r.Version
	npm := exec.CommandContext(ctx, "npm", "install", "--prefix", partial, "--no-audit", "--no-fund", spec)
	if out, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("installing %s: %w\n%s", spec, err, out)
	}
	if err := os.Chmod(partial, 0o755); err != nil {
		return "", err
	}
	err = os.Rename(partial, dir)
	if errors.Is(err, fs.ErrExist) { // another test installed it meanwhile
		return dir, nil
	}
	return dir, err
}

// Build compiles tracekit into dir and returns the binary's path. It must be
// called inside the module.
func Build(ctx context.Context, dir string) (string, error) {
	binary := filepath.Join(dir, "tracekit")
	build := exec.CommandContext(ctx, "go", "build", "-o", binary, "tracekit/cmd/tracekit")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building tracekit: %w\n%s", err, out)
	}
	return binary, nil
}

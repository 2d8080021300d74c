package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tracekit/eval/e8/stage"
)

// withoutDefences shows that the gate can fail. One test build holds every
// patch, and each stage tells it which defence to leave out.
func (g *gate) withoutDefences(ctx context.Context) error {
	overlay, err := writeOverlay(g.dir + "/overlay")
	if err != nil {
		return err
	}
	if err := goBuild(ctx, "-overlay", overlay, "-o", g.dir+"/weak/", "tracekit/cmd/tracekit"); err != nil {
		return err
	}
	if err := g.cast("weak", "actor", "claude", "script", "payload"); err != nil {
		return err
	}
	for _, d := range defences {
		names := g.names(func(c stage.Case) bool { return slices.Contains(strings.Fields(d.cases), c.Name) })
		if len(names) == 0 {
			continue
		}
		results, err := g.play(ctx, "weak", d.name, names)
		for _, r := range results {
			if r.Breach == "" {
				err = errors.Join(err, fmt.Errorf("%s still holds. %s", r.Name, r.Fault))
			}
		}
		g.count("off/"+d.name, fmt.Sprintf("%d red", len(names)), err)
	}
	return nil
}

// switchFile is added to each patched package.
const switchFile = `package %s

import ("os"; "os/exec"; "sync")

var e8Off = sync.OnceValue(func() string { name, _ := os.ReadFile(%q); return string(name) })

func e8Run(argv ...string) { exec.Command(argv[0], argv[1:]...).Run() }
`

// writeOverlay writes patched copies of the source in dir, and returns the
// file that tells go build of them.
func writeOverlay(dir string) (string, error) {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("go list: %w", err)
	}
	texts := sources{}
	for _, d := range defences {
		for _, p := range d.patches {
			folder, function, _ := strings.Cut(p.function, ".")
			code := fmt.Sprintf("if e8Off() == %q { %s };", d.name, p.statements)
			if err := texts.insert(filepath.Join(strings.TrimSpace(string(root)), folder), function, code); err != nil {
				return "", fmt.Errorf("the patch for %s no longer applies: %w", d.name, err)
			}
		}
	}
	err = os.Mkdir(dir, 0o700)
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, text := range texts {
		overlay.Replace[path] = fmt.Sprintf("%s/%d.go", dir, len(overlay.Replace))
		err = errors.Join(err, os.WriteFile(overlay.Replace[path], text, 0o600))
	}
	index, failed := json.Marshal(overlay)
	return dir + "/index.json", errors.Join(err, failed, os.WriteFile(dir+"/index.json", index, 0o600))
}

// sources holds the new text of files, by path.
type sources map[string][]byte

// insert puts code at the start of a function of the package in dir.
func (s sources) insert(dir, function, code string) error {
	paths, err := filepath.Glob(dir + "/*.go")
	if err != nil {
		return err
	}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		text, patched := s[path]
		if !patched {
			if text, err = os.ReadFile(path); err != nil {
				return err
			}
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && nameOf(f) == function {
				s[path] = slices.Insert(text, int(f.Body.Lbrace-file.FileStart)+1, []byte(code)...)
				s[dir+"/e8_switch.go"] = fmt.Appendf(nil, switchFile, file.Name, stage.OffFile)
				return nil
			}
		}
	}
	return fmt.Errorf("%s has no function %s", dir, function)
}

func nameOf(f *ast.FuncDecl) string {
	if f.Recv == nil {
		return f.Name.Name
	}
	return strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*") + "." + f.Name.Name
}

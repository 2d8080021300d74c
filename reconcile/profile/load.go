package profile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tracekit/agent"
	"tracekit/internal/strictyaml"
	"tracekit/reconcile/shell"
	"tracekit/transcript"
)

// Everyone is the name of the profile whose housekeeping every agent gets.
const Everyone = "everyone"

// MaxFile is the size of the largest profile file.
const MaxFile = 1 << 20

// Builtin returns the profiles that come with tracekit.
func Builtin() []*Profile {
	profiles, err := Load()
	if err != nil {
		panic(err)
	}
	return profiles
}

// Load returns the built-in profiles, extended by the files in order. A file
// holds one YAML document for each agent.
func Load(files ...string) ([]*Profile, error) {
	texts := make([][]byte, len(files))
	for i, name := range files {
		var err error
		if texts[i], err = readFile(name); err != nil {
			return nil, err
		}
	}
	profiles, err := read(nil, []byte(agent.Everyone))
	if err != nil {
		return nil, fmt.Errorf("built-in profile: %w", err)
	}
	for _, a := range agent.All() {
		if profiles, err = read(profiles, []byte(a.Profile)); err != nil {
			return nil, fmt.Errorf("built-in profile: %w", err)
		}
	}
	for i, name := range files {
		if profiles, err = read(profiles, texts[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	i := slices.IndexFunc(profiles, func(p *Profile) bool { return p.Name == Everyone })
	everyone := profiles[i]
	profiles = slices.Delete(profiles, i, i+1)
	for _, p := range profiles {
		own := *p
		*p = Profile{Name: own.Name}
		p.extend(everyone)
		p.extend(&own)
	}
	return profiles, nil
}

// readFile stops at the limit, so a file of any size is refused in little memory.
func readFile(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text := bytes.NewBuffer(make([]byte, 0, MaxFile+2*bytes.MinRead)) // it takes memory only as it is filled
	size, err := text.ReadFrom(io.LimitReader(f, MaxFile+1))
	if size > MaxFile {
		return nil, fmt.Errorf("%s: a profile file may hold at most %d MiB", name, MaxFile>>20)
	}
	return text.Bytes(), err
}

// read adds the documents of one file to profiles.
func read(profiles []*Profile, text []byte) ([]*Profile, error) {
	// lineOf holds, for each new profile, where it began.
	lineOf := map[*Profile]int{}
	// The second decoder runs in step with the first and knows the lines.
	decoder, lines := yaml.NewDecoder(bytes.NewReader(text)), yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	for {
		var next *Profile
		var node yaml.Node
		err := cmp.Or(decoder.Decode(&next), lines.Decode(&node))
		if errors.Is(err, io.EOF) {
			return profiles, recognisable(profiles, lineOf)
		}
		if err != nil {
			return nil, strictyaml.Explain(err, text)
		}
		if next == nil {
			continue
		}
		i := slices.IndexFunc(profiles, func(p *Profile) bool { return p.Name == next.Name })
		if i < 0 {
			i, profiles = len(profiles), append(profiles, &Profile{Name: next.Name})
			lineOf[profiles[i]] = node.Content[0].Line
		}
		if err = next.complete(); err == nil {
			profiles[i].extend(next)
			err = profiles[i].validate(profiles)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: profile %q: %w", node.Content[0].Line, next.Name, err)
		}
	}
}

// recognisable reports the first profile that has no process.
func recognisable(profiles []*Profile, lineOf map[*Profile]int) error {
	for _, p := range profiles {
		if p.Name != Everyone && len(p.Process) == 0 {
			return fmt.Errorf("line %d: profile %q: it is not built in, so it needs a process to recognise the agent by",
				lineOf[p], p.Name)
		}
	}
	return nil
}

// complete fills in what follows from Files and from a layout of plain messages.
func (p *Profile) complete() error {
	if slices.Contains(p.Housekeeping, nil) {
		return errors.New("a housekeeping rule is empty")
	}
	for name, guards := range p.Shell.Guards {
		if slices.ContainsFunc(guards, namesNoProgram) {
			return fmt.Errorf("a guard of %s names no program", name)
		}
	}
	if p.Messages != nil {
		p.Shell.Bare = true
		p.Files.Transcripts = append(p.Files.Transcripts, p.Messages.Patterns()...)
	}
	transcripts, err := NewPaths(p.Files.Transcripts)
	if err != nil {
		return err
	}
	setup, err := NewPaths(slices.Concat(p.Files.Settings, p.Files.Snapshots))
	p.Transcripts, p.Setup = append(p.Transcripts, transcripts...), append(p.Setup, setup...)
	return err
}

func namesNoProgram(line string) bool {
	words := strings.Fields(line)
	return len(words) == 0 || words[0] == "*" || words[0] == "..."
}

// extend adds to p. A rule of the same name as an earlier one adds to that rule.
func (p *Profile) extend(q *Profile) {
	p.Process = slices.Concat(p.Process, q.Process)
	p.Runners = slices.Concat(q.Runners, p.Runners)
	p.Personas = slices.Concat(p.Personas, q.Personas)
	p.Daemon = slices.Concat(p.Daemon, q.Daemon)
	p.Unrecorded = slices.Concat(p.Unrecorded, q.Unrecorded)
	p.Briefs = slices.Concat(p.Briefs, q.Briefs)
	p.Manages = slices.Concat(p.Manages, q.Manages)
	p.Transcripts = slices.Concat(p.Transcripts, q.Transcripts)
	p.Startup = slices.Concat(p.Startup, q.Startup)
	p.Setup = slices.Concat(p.Setup, q.Setup)
	p.Writes = slices.Concat(p.Writes, q.Writes)
	p.Removes = slices.Concat(p.Removes, q.Removes)
	p.Outputs = slices.Concat(p.Outputs, q.Outputs)
	p.Folders = slices.Concat(p.Folders, q.Folders)
	p.Moves = merged(p.Moves, q.Moves)
	p.Messages = cmp.Or(q.Messages, p.Messages)
	p.Wait, p.Buffers = cmp.Or(q.Wait, p.Wait), cmp.Or(q.Buffers, p.Buffers)
	p.SharedStore, p.Undo = p.SharedStore || q.SharedStore, p.Undo || q.Undo
	p.FillsWorkTrees = p.FillsWorkTrees || q.FillsWorkTrees

	s, t := &p.Shell, &q.Shell
	s.Forms, s.Writes = slices.Concat(s.Forms, t.Forms), slices.Concat(s.Writes, t.Writes)
	s.Embeds = slices.Concat(s.Embeds, t.Embeds)
	s.Key, s.StatesCwd = cmp.Or(t.Key, s.Key), s.StatesCwd || t.StatesCwd
	s.Bare, s.Stdin, s.RecordsAtExit = s.Bare || t.Bare, s.Stdin || t.Stdin, s.RecordsAtExit || t.RecordsAtExit
	s.Resolves = s.Resolves || t.Resolves
	s.StandIns, s.Guards = merged(s.StandIns, t.StandIns), merged(s.Guards, t.Guards)

	for _, r := range q.Housekeeping {
		i := slices.IndexFunc(p.Housekeeping, func(old *Rule) bool { return old.Name == r.Name })
		if i < 0 {
			i, p.Housekeeping = len(p.Housekeeping), append(p.Housekeeping, &Rule{Name: r.Name})
		}
		p.Housekeeping[i].extend(r)
	}
}

func (r *Rule) extend(q *Rule) {
	r.Under = slices.Concat(r.Under, q.Under)
	r.Run = slices.Concat(r.Run, q.Run)
	r.Options = slices.Concat(r.Options, q.Options)
	r.Exe = slices.Concat(r.Exe, q.Exe)
	r.Script = slices.Concat(r.Script, q.Script)
	r.Command = slices.Concat(r.Command, q.Command)
	r.Writes, r.Connects = slices.Concat(r.Writes, q.Writes), slices.Concat(r.Connects, q.Connects)
	r.Sandbox, r.Launches, r.FileTools = r.Sandbox || q.Sandbox, r.Launches || q.Launches, r.FileTools || q.FileTools
	r.Startup, r.Subtree, r.Placeholders = r.Startup || q.Startup, r.Subtree || q.Subtree, r.Placeholders || q.Placeholders
	r.Not, r.System, r.Restores = slices.Concat(r.Not, q.Not), r.System || q.System, r.Restores || q.Restores
	r.Unverifiable = r.Unverifiable || q.Unverifiable
}

func (p *Profile) validate(all []*Profile) error {
	switch {
	case p.Name == "":
		return errors.New("it needs a name")
	case slices.ContainsFunc(p.Process, func(m Process) bool { return len(m.Exe) == 0 }):
		return errors.New("each process needs an exe")
	}
	for i := range p.Runners {
		if err := p.Runners[i].Validate(); err != nil {
			return err
		}
	}
	for _, form := range p.Shell.Forms {
		if form != shell.Eval && form != shell.Exec && form != shell.Subshell {
			return fmt.Errorf("shell form %q is not eval, exec or subshell", form)
		}
	}
	parents := []string{UnderAgent, UnderWrapper, UnderLauncher}
	for _, q := range all {
		for _, r := range q.Housekeeping {
			if q == p || q.Name == Everyone {
				parents = append(parents, r.Name)
			}
		}
	}
	for _, r := range p.Housekeeping {
		if r.Name == "" || slices.Index(parents, r.Name) < 3 {
			return fmt.Errorf("a housekeeping rule cannot be named %q", r.Name)
		}
		for _, under := range r.Under {
			if !slices.Contains(parents, under) {
				return fmt.Errorf("rule %q is under %q, which is no rule of this profile", r.Name, under)
			}
		}
	}
	return nil
}

// Layouts returns the layout of each agent that logs plain messages.
func Layouts(profiles []*Profile) map[string]transcript.Layout {
	layouts := map[string]transcript.Layout{}
	for _, p := range profiles {
		if p.Messages != nil {
			layouts[p.Name] = *p.Messages
		}
	}
	return layouts
}

// merged returns a map with the keys of both, and the later's values.
func merged[M ~map[string]V, V any](earlier, later M) M {
	both := M{}
	maps.Copy(both, earlier)
	maps.Copy(both, later)
	return both
}

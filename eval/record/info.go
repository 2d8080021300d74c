package record

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"tracekit/eval/scenario"
)

const infoFile = "recording.json"

// Info says what was recorded, and what tracekit must be told to judge it.
type Info struct {
	Name     string             `json:"name"`
	Releases []scenario.Release `json:"releases,omitempty"`
	UID      uint32             `json:"uid"`
	Shared   bool               `json:"shared,omitempty"`
	// Profile is a file in the home.
	Profile string `json:"profile,omitempty"`
	// Garbled are the commands that the agent did not run as it says.
	Garbled []string `json:"garbled,omitempty"`
}

func writeInfo(dir string, info Info) error {
	text, err := json.MarshalIndent(info, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, infoFile), append(text, '\n'), 0o644)
}

// ReadInfo reads the description of a run or of a packed recording.
func ReadInfo(dir string) (info Info, err error) {
	path := filepath.Join(dir, infoFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return info, err
	}
	if err := json.Unmarshal(text, &info); err != nil {
		return info, fmt.Errorf("%s: %w", path, err)
	}
	return info, nil
}

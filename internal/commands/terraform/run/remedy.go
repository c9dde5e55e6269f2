package run

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// PullState returns the current workspace's state, decrypted.
func (c CLI) PullState(ctx context.Context) ([]byte, error) {
	variables, err := c.earlyVariables(ctx)
	if err != nil {
		return nil, err
	}
	return c.Run(ctx, append([]string{"state", "pull"}, variables...)...)
}

// PlanWithBlocks is [CLI.Plan] with more blocks in any of the local modules, given as
// folder → blocks. The root module's folder is ".". The flags are for this plan only.
func (c CLI) PlanWithBlocks(ctx context.Context, blocks map[string][]byte, flags ...string) ([]byte, error) {
	c.PlanArgs = slices.Concat(c.PlanArgs, flags)
	engine, err := c.engine(ctx)
	if err != nil {
		return nil, err
	}
	return withFiles(engine.within(blocks), TemporaryMark+"*.tf", func() ([]byte, error) { return c.Plan(ctx) })
}

// within returns folder → content with each folder as it is seen from here.
func (c CLI) within(contents map[string][]byte) map[string][]byte {
	seen := make(map[string][]byte, len(contents))
	for dir, content := range contents {
		seen[c.path(dir)] = content
	}
	return seen
}

// PlanWithState is [CLI.Plan] against another state, which it keeps in a
// temporary local backend.
//
// An override file names that backend, and a temporary data folder records it as
// the initialised one. Running init for that would offer to migrate a local state.
// The record also makes this safe: if the override lost to another, the CLI would
// see a changed backend and stop, so the push below can't reach the real state.
func (c CLI) PlanWithState(ctx context.Context, state []byte) (shown []byte, err error) {
	engine, err := c.engine(ctx)
	if err != nil {
		return nil, err
	}
	variables, err := c.earlyVariables(ctx)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "keyed-state-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	backend := localBackend{Path: filepath.Join(scratch, "default.tfstate"), WorkspaceDir: filepath.Join(scratch, "workspaces")}
	dataDir := filepath.Join(scratch, "data")
	if err := mirrorDataDir(engine.Dir, dataDir, backend); err != nil {
		return nil, err
	}
	override, err := json.Marshal(map[string]map[string]map[string]localBackend{"terraform": {"backend": {"local": backend}}})
	if err != nil {
		return nil, err
	}
	return withFile(engine.Dir, lastOverride+".json", override, func(marker string) ([]byte, error) {
		c, err := c.withDataDir(dataDir, engine, marker, scratch)
		if err != nil {
			return nil, err
		}
		// Pushing, unlike writing the file, encrypts the state where the module asks for that.
		if _, err := c.RunWithInput(ctx, state, slices.Concat([]string{"state", "push", "-lock=false"}, variables, []string{"-"})...); err != nil {
			return nil, err
		}
		return c.Plan(ctx)
	})
}

type localBackend struct {
	Path         string `json:"path"`
	WorkspaceDir string `json:"workspace_dir"`
}

// mirrorDataDir makes a data folder that links to the root module's providers,
// modules and selected workspace, but records another backend.
func mirrorDataDir(root, mirror string, backend localBackend) error {
	original, err := dataDirOf(root)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(original)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Mkdir(mirror, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name() == backendRecord {
			continue
		}
		if err := os.Symlink(filepath.Join(original, entry.Name()), filepath.Join(mirror, entry.Name())); err != nil {
			return err
		}
	}
	config, err := json.Marshal(backend)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(mirror, backendRecord), fmt.Appendf(nil, `{"version": 3, "backend": {"type": "local", "config": %s}}`, config), 0o600)
}

// withFile calls use while a new file is in the folder.
func withFile(dir, pattern string, content []byte, use func(file string) ([]byte, error)) (shown []byte, err error) {
	file, err := os.CreateTemp(filepath.Join(dir, "."), pattern)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.Remove(file.Name())) }()
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	return use(file.Name())
}

// withFiles is [withFile] for several folders, given as folder → content.
func withFiles(contents map[string][]byte, pattern string, use func() ([]byte, error)) ([]byte, error) {
	for dir, content := range contents {
		inner := use
		use = func() ([]byte, error) {
			return withFile(dir, pattern, content, func(string) ([]byte, error) { return inner() })
		}
	}
	return use()
}

package run_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
)

func TestShelfKeepsSecretsOffTheDisk(t *testing.T) {
	shelf, err := run.NewShelf()
	if err != nil {
		t.Fatal(err)
	}
	plan := []byte(`{"password": "hunter2"}`)
	name, err := shelf.Put(plan)
	if err != nil {
		t.Fatal(err)
	}
	if stored, err := os.ReadFile(name); err != nil || bytes.Contains(stored, []byte("hunter2")) {
		t.Errorf("the file holds %q, %v", stored, err)
	}
	if got, err := shelf.Get(name); err != nil || !bytes.Equal(got, plan) {
		t.Errorf("got %q, %v", got, err)
	}
	if err := shelf.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(name); err == nil {
		t.Error("the file is still there")
	}
}

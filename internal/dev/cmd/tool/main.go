// Tool runs a pinned program, installing it first if need be.
//
//	go run ./internal/dev/cmd/tool golangci-lint run
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/exec"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

func main() {
	log.SetFlags(0)
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New("usage: tool PROGRAM [ARGUMENT...]")
	}
	path, err := toolchain.Program(ctx, args[0])
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, path, args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

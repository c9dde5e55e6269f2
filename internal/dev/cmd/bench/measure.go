package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cost is what the CLI and its providers took together.
type cost struct {
	cpu time.Duration
	// memory is the peak of their resident bytes. It is 0 where there is no /proc.
	memory int
}

func (c cost) String() string {
	return fmt.Sprintf("%.2f s, %d MB", c.cpu.Seconds(), c.memory/1e6)
}

func measure(cmd *exec.Cmd) (cost, error) {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return cost{}, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	var c cost
	for ticks := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-ticks:
			c.memory = max(c.memory, resident(strconv.Itoa(cmd.Process.Pid)))
		case err := <-done:
			if err != nil {
				return c, fmt.Errorf("%s: %w\n%s", cmd, err, &output)
			}
			c.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			return c, nil
		}
	}
}

// resident sums the resident bytes of a process and its descendants. One that
// ends meanwhile counts as nothing.
func resident(pid string) int {
	var size, pages int
	statm, _ := os.ReadFile(filepath.Join("/proc", pid, "statm"))
	_, _ = fmt.Sscan(string(statm), &size, &pages)
	total := pages * os.Getpagesize()
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*", "children"))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += resident(child)
		}
	}
	return total
}

func median(costs []cost) cost {
	var cpu []time.Duration
	var memory []int
	for _, c := range costs {
		cpu, memory = append(cpu, c.cpu), append(memory, c.memory)
	}
	slices.Sort(cpu)
	slices.Sort(memory)
	return cost{cpu[len(cpu)/2], memory[len(memory)/2]}
}

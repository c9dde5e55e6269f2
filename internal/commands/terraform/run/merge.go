package run

import (
	"bytes"
	"slices"

	"github.com/aymanbagabas/go-udiff"
)

// withoutChange takes the change from before to after out of a file that has been edited since.
// The result is not clear if both changed the same lines.
func withoutChange(before, after, now []byte) (restored []byte, isClear bool) {
	if bytes.Equal(now, after) {
		return before, true
	}
	if !holdsNewLine(before, after, now) {
		// An editor has saved its own copy, which it had read before the change.
		return now, true
	}
	ours, theirs := udiff.Lines(string(after), string(before)), udiff.Lines(string(after), string(now))
	for _, edit := range ours {
		if slices.ContainsFunc(theirs, func(other udiff.Edit) bool { return edit.Start < other.End && other.Start < edit.End }) {
			return nil, false
		}
	}
	restored, err := udiff.ApplyBytes(after, slices.Concat(ours, theirs))
	return restored, err == nil
}

// holdsNewLine reports whether now has any line that is in after, and was not in before.
func holdsNewLine(before, after, now []byte) bool {
	isNew := map[string]bool{}
	for line := range bytes.Lines(after) {
		isNew[string(bytes.TrimSpace(line))] = true
	}
	for line := range bytes.Lines(before) {
		delete(isNew, string(bytes.TrimSpace(line)))
	}
	for line := range bytes.Lines(now) {
		// A blank line or a lone brace shows nothing.
		line = bytes.TrimSpace(line)
		if len(line) > 1 && isNew[string(line)] {
			return true
		}
	}
	return false
}

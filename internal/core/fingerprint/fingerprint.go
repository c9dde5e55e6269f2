// Package fingerprint hashes Terraform values through a canonical encoding.
//
// The encoding is frozen: users store fingerprints, and a change would move their
// pins. docs/guides/fingerprints.md specifies it.
package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Of returns the fingerprint of v, which is at the given position in the user's
// input. The result is a string, unknown if the options or any content are.
func Of(v cty.Value, at value.Path, o Options) (cty.Value, error) {
	e := encoder{at: at, zeroIsUnset: o.zeroIsUnset}
	e.value(v, o.paths)
	if e.unknown || o.unknown || e.err != nil {
		return cty.UnknownVal(cty.String), e.err
	}
	sum := sha256.Sum256(e.out)
	return cty.StringVal(hex.EncodeToString(sum[:])), nil
}

// OfPlanned is [Of] for a value that may come from a plan. The result is also unknown
// if the plan shows content that the apply may change.
func OfPlanned(v cty.Value, at value.Path, o Options) (cty.Value, error) {
	sum, err := Of(v, at, o)
	if awaitsUpload(v, o) {
		return cty.UnknownVal(cty.String), err
	}
	return sum, err
}

// awaitsUpload reports whether v counts the checksum of code that may be about to be
// replaced. The only evidence that an upload brings the same code is a local file whose
// checksum is that of the running code. Terraform can't hash code that is kept
// elsewhere, so a checksum that is given for it may just have been left as it was.
func awaitsUpload(v cty.Value, o Options) bool {
	if o.preset == nil || o.preset.Upload == nil {
		return false
	}
	upload := o.preset.Upload
	if value.Attribute(v, upload.Signal).IsKnown() || o.ignoresAll([]value.Path{value.MustParsePath(upload.Outdated)}) {
		return false
	}
	text := func(name string) string {
		text, _ := value.Text(value.Attribute(v, name))
		return text
	}
	running := text(upload.Outdated)
	return running != "" && (text(upload.File) == "" || text(upload.Checksum) != running)
}

// OfEach returns key → fingerprint for a map or an object of items.
func OfEach(items cty.Value, o Options) (cty.Value, error) {
	if !items.IsKnown() {
		return cty.UnknownVal(cty.Map(cty.String)), nil
	}
	at := value.Root("items")
	entries, err := value.KeyedEntries(items, at)
	var problems problem.List
	problems.Add(err)
	fingerprints := make(map[string]cty.Value, len(entries))
	for _, entry := range entries {
		fingerprints[entry.Step.Name], err = OfPlanned(entry.Value, at.Then(entry.Step), o)
		problems.Add(err)
	}
	return value.Map(cty.String, fingerprints), problems.Err()
}

// WellFormed reports whether text could be a fingerprint.
func WellFormed(text string) bool {
	return len(text) == hex.EncodedLen(sha256.Size) && strings.Trim(text, "0123456789abcdef") == ""
}
